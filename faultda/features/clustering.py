"""One-dimensional k-means and the adjusted Rand index, for every feature at once."""

import numpy as np

from faultda.core.numerics import Array, nonzero

_MOST_ROUNDS = 300


def cluster_columns(X: Array, centres: Array) -> Array:
    """Lloyd's k-means on each column of (n, d) from (k, d) starting centres; (d, n) clusters.

    On a line a cluster is a stretch of the sorted values. Laying the columns end to end lets
    one search find every boundary, and running sums give every mean.
    """
    n, d = X.shape
    lowest, span = X.min(axis=0), nonzero(np.ptp(X, axis=0))
    offsets = 2.0 * np.arange(d)[:, None]
    values = ((X - lowest) / span).T
    centres = np.sort(((centres - lowest) / span).T, axis=1)
    ordered = np.sort(values, axis=1)
    line = (ordered + offsets).ravel()
    sums = np.r_[0, np.cumsum(ordered)]
    edges = np.tile(n * np.arange(d)[:, None], centres.shape[1] + 1)
    edges[:, -1] += n
    for _ in range(_MOST_ROUNDS):
        boundaries = (centres[:, 1:] + centres[:, :-1]) / 2 + offsets
        inner = np.searchsorted(line, boundaries)
        if np.array_equal(inner, edges[:, 1:-1]):
            break
        edges[:, 1:-1] = inner
        sizes = np.diff(edges)
        centres = np.where(sizes > 0, np.diff(sums[edges]) / np.maximum(sizes, 1), centres)
    passed = np.searchsorted(boundaries.ravel(), values + offsets, side="right")
    return passed - boundaries.shape[1] * np.arange(d)[:, None]


def adjusted_rand(clusters: Array, codes: Array) -> Array:
    """The adjusted Rand index of each row of (d, n) clusters against (n,) class codes."""
    d, n = clusters.shape
    k = max(clusters.max(), codes.max()) + 1
    cells = (np.arange(d)[:, None] * k + clusters) * k + codes
    table = np.bincount(cells.ravel(), minlength=d * k * k).reshape(d, k, k)

    def pairs(counts: Array) -> Array:
        return (counts * (counts - 1) / 2).reshape(d, -1).sum(axis=1)

    together, by_cluster, by_class = pairs(table), pairs(table.sum(2)), pairs(table.sum(1))
    by_chance = by_cluster * by_class / max(n * (n - 1) / 2, 1)
    return (together - by_chance) / nonzero((by_cluster + by_class) / 2 - by_chance)
