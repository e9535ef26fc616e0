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


def believed_names(named: Named, prototypes: Prototypes, healthy: Array) -> Array:
    """The class of each group, or UNKNOWN, as it is for every group that no class is left for."""
    groups, means, has_name = named.groups, prototypes.means, named.names != UNKNOWN
    names = np.where(has_name, named.names, 0)

    # Each group is judged under the shift that the others show, or it would vouch for itself.
    white = prototypes.whiten(groups.centres)
    weights = trust(groups.sizes) * has_name * (1 - np.eye(len(names)))
    shifts = weights @ (white - means[names]) / (weights.sum(axis=1, keepdims=True) + 1)
    ratios = cost_ratios(prototypes.cost((white - shifts)[:, None] - means), names)
    # Finding a group for every class is evidence in itself, but not enough to call one healthy.
    complete = len(set(names[has_name])) == len(means)
    fits = ratios <= np.where(complete & ~healthy[names], 1, BELIEVED)
    return np.where((groups.given != UNKNOWN) | (fits & has_name), names, UNKNOWN)
