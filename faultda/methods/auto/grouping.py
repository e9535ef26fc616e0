"""Finding the target's own groups: too many clusters first, then merged."""

import numpy as np

from faultda.core.numerics import Array, class_means, nonzero, renumbered, squared_distances
from faultda.methods.graph import nearest

_NEIGHBOURS = 6
#: Clusters stay apart beyond this, in squared distances between neighbouring source classes.
_MERGE_DISTANCE = 0.3
#: The same for the part of a difference along the class axes, and how chance raises that limit.
_MERGE_ALONG = 0.004
_MERGE_CHANCE = 0.08
#: This share of a cluster's neighbour links doubles the difference allowed.
_MERGE_LINKS = 0.15


def overcluster(Z: Array, classes: int) -> Array:
    """Ward's clusters, two for each class."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    count = min(2 * classes, len(Z) // 4)
    if count < 2:
        return np.zeros(len(Z), dtype=np.intp)
    distances = np.sqrt(squareform(squared_distances(Z, Z), checks=False))
    clusters = renumbered(fcluster(linkage(distances, "ward"), count, "maxclust"))
    return renumbered(squared_distances(Z, class_means(Z, clusters)).argmin(axis=1))


def class_axes(prototypes: Array) -> Array:
    """An orthonormal basis of the differences between classes, as columns."""
    centred = prototypes - prototypes.mean(axis=0)
    return np.linalg.svd(centred, full_matrices=False)[2][: len(prototypes) - 1].T


def contrast(centres: Array, prototypes: Array) -> float:
    """Noise flattens the target's features towards zero; this is the share that is left."""
    return min(1.0, float(np.sqrt(np.mean(centres**2) / nonzero(np.mean(prototypes**2)))))


def merge(Z: Array, groups: Array, prototypes: Array) -> Array:
    """Join clusters until the rest are far apart, differ as classes do and share few neighbours.

    Shaft phase and drift split a recording into clusters too, but not along the class axes.
    """
    if groups.max() == 0:
        return groups
    gaps = squared_distances(prototypes, prototypes) + np.diag(np.full(len(prototypes), np.inf))
    own_centres = class_means(Z, groups)[groups]
    shrunk = contrast(own_centres, prototypes) ** 2
    gap = max(float(np.median(gaps.min(axis=1))) * shrunk, 1e-12)
    axes = class_axes(prototypes)
    along_limit = _MERGE_ALONG + _MERGE_CHANCE * axes.shape[1] / Z.shape[1]
    noise = np.sum((Z - own_centres) ** 2) / (len(Z) - groups.max() - 1) / gap
    neighbours, _ = nearest(Z, _NEIGHBOURS)
    while groups.max() > 0:
        centres, sizes = class_means(Z, groups), np.bincount(groups)
        apart = squared_distances(centres, centres) / gap
        along = squared_distances(centres @ axes, centres @ axes) / gap
        distance = np.maximum(apart - noise * (1 / sizes + 1 / sizes[:, None]), 0) / _MERGE_DISTANCE
        class_like = along / np.sqrt(apart * along_limit + 1e-12)
        score = np.sqrt(distance * class_like) - _link_shares(groups, neighbours) / _MERGE_LINKS
        np.fill_diagonal(score, np.inf)
        if score.min() > 1:
            break
        first, second = np.unravel_index(score.argmin(), score.shape)
        groups = renumbered(np.where(groups == first, second, groups))
    return groups


def _link_shares(groups: Array, neighbours: Array) -> Array:
    """For two groups, the share of the smaller one's neighbour links that join them."""
    links = np.zeros((groups.max() + 1,) * 2)
    np.add.at(links, (groups[:, None], groups[neighbours]), 1)
    links += links.T
    degree = links.sum(axis=1)
    return links / np.minimum(degree, degree[:, None])
