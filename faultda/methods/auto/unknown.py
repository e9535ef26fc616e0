"""With `reject`: which of the target's groups belong to no class of the source."""

import numpy as np

from faultda.core.context import UNKNOWN
from faultda.core.numerics import Array, renumbered
from faultda.methods.auto.gaps import Gaps
from faultda.methods.auto.naming import Named
from faultda.methods.auto.prototypes import BELIEVED, Prototypes, cost_ratios, group_means, trust
from faultda.methods.auto.whitening import Mahalanobis, spread


def kinds(source: Array, codes: Array, domains: Array, blocks: Array) -> Array:
    """The classes cut at their clear gaps, as between three bearings that share a label.

    The target may then show as many groups for the class without one of them being unknown.
    """
    cells = renumbered(codes * (domains.max() + 1) + domains)
    residuals = source - group_means(source, cells)[cells]
    white = Mahalanobis(residuals, spread(residuals, blocks))(residuals)
    return Gaps(white, np.full(len(codes), UNKNOWN)).cut_where_clear(codes)


def believed_names(named: Named, prototypes: Prototypes) -> Array:
    """The class of each group, or UNKNOWN."""
    groups, means, has_name = named.groups, prototypes.means, named.names != UNKNOWN
    names = np.where(has_name, named.names, named.costs.argmin(axis=1))

    # Each group is judged under the shift that the others show, or it would vouch for itself.
    white = prototypes.whiten(groups.centres)
    weights = trust(groups.sizes) * has_name * (1 - np.eye(len(names)))
    shifts = weights @ (white - means[names]) / (weights.sum(axis=1, keepdims=True) + 1)
    ratios = cost_ratios(prototypes.cost((white - shifts)[:, None] - means), names)
    # Finding a group for every class is evidence in itself.
    complete = len(set(names[has_name])) == len(means)
    believed = (groups.given != UNKNOWN) | (ratios <= (1 if complete else BELIEVED))

    if not has_name.all():
        # A group left over is the same fault at another load if it is near the class's own group:
        # less than half way to the next class.
        holders = np.flatnonzero(has_name)[np.argsort(names[has_name])][names]
        to_next_class = np.sort(prototypes.cost(means[:, None] - means), axis=1)[names, 1]
        believed = believed[holders] & (
            prototypes.cost(white - white[holders]) <= to_next_class / 2
        )
    return np.where(believed, names, UNKNOWN)
