"""LFDA's local scatter matrices (Sugiyama 2007), without an n × n affinity matrix."""

import numpy as np

from faultda.core.numerics import Array, nonzero, row_blocks, squared_distances
from faultda.methods.graph import symmetric_graph
from faultda.methods.neighbours import nearest

SCALING_NEIGHBOUR = 7


def local_scatters(Y: Array, codes: Array) -> tuple[Array, Array]:
    """The (r, r) local within-class and between-class scatters of labelled rows."""
    centred = Y - Y.mean(axis=0)
    within = np.zeros((Y.shape[1], Y.shape[1]))
    between = centred.T @ centred
    for code in np.unique(codes):
        members = Y[codes == code]
        if len(members) < 2:
            continue
        members = members - members.mean(axis=0)
        local = _affinity_scatter(members)
        within += local / len(members)
        # Pairs of one class trade their weight of 1/n in the total for A·(1/n − 1/n_c).
        between += local * (1 / len(Y) - 1 / len(members))
        between -= members.T @ members * (len(members) / len(Y))
    return within, between


def rival_neighbour_scatter(Y: Array, codes: Array) -> Array:
    """What TCAPLMS adds between classes: Aᵢⱼ/n for each pair of neighbours from two classes."""
    indices, distances = nearest(Y, SCALING_NEIGHBOUR)
    scale = distances[:, -1]
    affinity = np.exp(-(distances**2) / nonzero(scale[:, None] * scale[indices]))
    graph = symmetric_graph(indices, affinity * (codes[:, None] != codes[indices]))
    centred = Y - Y.mean(axis=0)
    return centred.T @ (graph.sum(axis=1)[:, None] * centred - graph @ centred) / len(Y)


def _affinity_scatter(members: Array) -> Array:
    """½ Σ Aᵢⱼ (yᵢ − yⱼ)(yᵢ − yⱼ)ᵀ over one class, with locally scaled affinities."""
    scale = nearest(members, SCALING_NEIGHBOUR)[1][:, -1]
    pulled = np.empty_like(members)
    for block in row_blocks(len(members), len(members)):
        distances = squared_distances(members[block], members)
        affinity = np.exp(-distances / nonzero(np.outer(scale[block], scale)))
        pulled[block] = affinity.sum(axis=1)[:, None] * members[block] - affinity @ members
    return members.T @ pulled
