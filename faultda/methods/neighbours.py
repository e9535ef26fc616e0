"""Nearest neighbours, without comparing rows that lie in distant clusters.

MRMI's predictions move with a thousandth of its graph's edges, so no fixed shortcut will do. A
sample of rows is searched in full, and the others look twice as far as any of those had to.
"""

import numpy as np
from scipy import sparse

from faultda.core.numerics import Array, nonzero, renumbered, row_blocks

#: Up to this many rows, comparing every pair costs less than clustering them.
_FEW_ROWS = 8192
_SAMPLED_ROWS = 1024
_MARGIN = 2
_CELL_ROWS = 512
_LLOYD_ROUNDS = 4
_TILE_ROWS = 1500  # not near a power of two, whose transposes would thrash the cache


def nearest_by_cosine(X: Array, count: int) -> tuple[Array, Array]:
    """Each row's nearest other rows and their cosines, both of shape (n, count)."""
    shrink = 1 / nonzero(np.sqrt(np.vecdot(X, X)))
    mean = shrink @ X / len(X)
    # Centred, since spectra point much the same way and single precision would blur them.
    centred = np.empty(X.shape, np.float32)
    for rows in row_blocks(len(X), X.shape[1], values=2**16):
        centred[rows] = X[rows] * shrink[rows, None] - mean
    along_mean = X @ mean * shrink - mean @ mean
    indices, scores = _best_matches(centred, along_mean.astype(np.float32), count)
    return indices, scores + (along_mean + mean @ mean)[:, None]


def nearest(X: Array, count: int) -> tuple[Array, Array]:
    """Each row's nearest other rows and their distances, both of shape (n, count)."""
    centred = X - X.mean(axis=0)
    half_squares = np.vecdot(centred, centred) / 2
    indices, scores = _best_matches(centred, -half_squares, count)
    return indices, np.sqrt(2 * np.maximum(half_squares[:, None] - scores, 0))


class _Matches:
    """For each row i, the other rows j with the highest pᵢ·pⱼ + offsetⱼ so far, in no order."""

    def __init__(self, points: Array, offsets: Array, count: int) -> None:
        self.points, self._offsets = points, offsets
        self.indices = np.zeros((len(points), count), np.intp)
        self.scores = np.full(self.indices.shape, -np.inf, points.dtype)

    def exchange(self, first: Array, second: Array) -> None:
        """Let two sets of rows search each other, or one itself, by one product for each pair."""
        tiles = [first[block] for block in row_blocks(len(first), 1, _TILE_ROWS)]
        others = [second[block] for block in row_blocks(len(second), 1, _TILE_ROWS)]
        for place, tile in enumerate(tiles):
            points = self.points[tile]
            if second is first:
                self._offer(tile, tile, points @ points.T)
            for other in others[place + 1 if second is first else 0 :]:
                products = points @ self.points[other].T
                self._offer(other, tile, products.T.copy())
                self._offer(tile, other, products)

    def compare(self, rows: Array, members: Array) -> None:
        candidates = self.points[members].T
        for block in row_blocks(len(rows), len(members), _TILE_ROWS**2):
            self._offer(rows[block], members, self.points[rows[block]] @ candidates)

    def _offer(self, rows: Array, members: Array, products: Array) -> None:
        """Let ascending `members` displace each row's worst matches. Overwrites `products`."""
        scores = np.add(products, self._offsets[members], out=products)
        own = np.minimum(np.searchsorted(members, rows), len(members) - 1)
        at_home = np.flatnonzero(members[own] == rows)
        scores[at_home, own[at_home]] = -np.inf
        # A few vectorised passes of argmax are faster than one partial sort.
        for _ in range(self.scores.shape[1]):
            found = np.arange(len(rows)), scores.argmax(axis=1)
            highest, worst = scores[found], self.scores[rows].argmin(axis=1)
            better = highest > self.scores[rows, worst]
            slots = rows[better], worst[better]
            self.indices[slots], self.scores[slots] = members[found[1][better]], highest[better]
            scores[found] = -np.inf
            if 2 * better.sum() < len(rows):
                rows, scores = rows[better], scores[better]


def _best_matches(points: Array, offsets: Array, count: int) -> tuple[Array, Array]:
    count, rows = min(count, len(points) - 1), np.arange(len(points))
    matches = _Matches(points, offsets, count)
    if len(points) <= _FEW_ROWS or not _search_by_cells(matches, _Matches(points, offsets, count)):
        matches.exchange(rows, rows)
    order = np.argsort(-matches.scores, axis=1, kind="stable")
    return np.take_along_axis(matches.indices, order, 1), np.take_along_axis(
        matches.scores, order, 1
    )


def _search_by_cells(matches: _Matches, trial: _Matches) -> bool:
    """Gives False, and searches nothing, if skipping the distant clusters would save little."""
    cells, visits = _cell_visits(trial)
    sizes = [len(members) for members in cells]
    visits[visits @ sizes <= matches.indices.shape[1]] = True  # too few to choose from
    if 2 * visits.mean(axis=0) @ sizes > len(visits):
        return False
    shares = np.array([visits[members].mean(axis=0) for members in cells])
    # One product serves both ways, so it pays where the two cells' visitors add up to a whole.
    for first, second in np.argwhere(np.triu(shares + shares.T > 1)):
        matches.exchange(cells[first], cells[second])
        visits[cells[first], second] = visits[cells[second], first] = False
    for members, visitors in zip(cells, visits.T, strict=True):
        matches.compare(np.flatnonzero(visitors), members)
    return True


def _cell_visits(trial: _Matches) -> tuple[list[Array], Array]:
    """Each cluster's members, and whether each row is to search each cluster."""
    points, rng = trial.points, np.random.default_rng(0)
    closeness = _closeness(points, _centres(points, rng))
    used, home = np.unique(closeness.argmax(axis=1), return_inverse=True)
    cells = [np.flatnonzero(home == cell) for cell in range(len(used))]
    further = closeness.max(axis=1, keepdims=True) - closeness[:, used]

    sample = rng.choice(len(points), _SAMPLED_ROWS, replace=False)
    for members in cells:
        trial.compare(sample, members)
    return cells, further <= _MARGIN * further[sample[:, None], home[trial.indices[sample]]].max()


def _centres(points: Array, rng: np.random.Generator) -> Array:
    """A few rounds of k-means from random rows."""
    n = len(points)
    centres = points[rng.choice(n, n // _CELL_ROWS, replace=False)]
    for _ in range(_LLOYD_ROUNDS):
        home = renumbered(_closeness(points, centres).argmax(axis=1))
        shares = (1 / np.bincount(home)[home]).astype(points.dtype)
        centres = sparse.csr_array((shares, (home, np.arange(n)))) @ points
    return centres


def _closeness(points: Array, centres: Array) -> Array:
    return points @ centres.T - np.vecdot(centres, centres) / 2
