"""How clearly groups of windows lie apart, and where one group would best be cut."""

import numpy as np

from faultda.core.context import UNKNOWN
from faultda.core.numerics import Array, nonzero, one_hot, squared_distances
from faultda.methods.auto.prototypes import FEW_WINDOWS, group_means, trust

#: A gap this wide is more than shaft phase leaves within one recording.
_CLEAR_GAP = 5.0
_POWER_STEPS = 10


class Gaps:
    """Measures within the windows `X`, which are white within classes.

    No cut parts the windows whose class is `given`.
    """

    def __init__(self, X: Array, given: Array) -> None:
        self._X, self._labelled = X, given != UNKNOWN

    def between(self, groups: Array, rows: Array | slice = slice(None)) -> Array:
        """For each two groups, their gap in standard deviations along the line between them.

        That of a small group is discounted, since a few windows can stand apart by chance.
        """
        X, sizes = self._X[rows], np.bincount(groups)
        distances = squared_distances(X, group_means(X, groups))
        # A centre is too near the windows that it was made from, and too far from all others.
        members = one_hot(groups, len(sizes))
        distances *= sizes / np.where(members, np.maximum(sizes - 1, 1), sizes + 1)
        margins = distances - distances[np.arange(len(X)), groups][:, None]
        mean = group_means(margins, groups)
        squares = members.T @ (margins - mean[groups]) ** 2
        spread = np.sqrt((squares + squares.T) / (sizes + sizes[:, None]) + 1e-9)
        return (mean + mean.T) / spread * trust(np.minimum(sizes, sizes[:, None]))

    def cut_where_clear(self, groups: Array) -> Array:
        while (cut := self.widest_cut(groups))[0] > _CLEAR_GAP:
            groups = cut[1]
        return groups

    def widest_cut(self, groups: Array) -> tuple[float, Array]:
        """The widest gap within any group, and the groups once they are cut there."""
        widest, finer = 0.0, groups
        for group in np.flatnonzero(np.bincount(groups) >= 2 * FEW_WINDOWS):
            rows = np.flatnonzero(groups == group)
            half = self._half(rows)
            if not half.any() or len(set(half[self._labelled[rows]])) > 1:
                continue
            if (gap := self.between(half.astype(np.intp), rows)[0, 1]) > widest:
                widest, finer = gap, groups.copy()
                finer[rows[half]] = groups.max() + 1
        return widest, finer

    def _half(self, rows: Array) -> Array:
        """One side of the best cut across the direction in which these windows spread most."""
        X = self._X[rows]
        X -= X.mean(axis=0)
        places = X @ X[np.vecdot(X, X).argmax()]
        for _ in range(_POWER_STEPS):
            places = X @ (places / nonzero(np.abs(places).max()) @ X)
        ordered, left = np.sort(places), np.arange(1, len(X))
        explained = np.cumsum(ordered)[:-1] ** 2 / (left * (len(X) - left))
        return places > ordered[explained.argmax()]
