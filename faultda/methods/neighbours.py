"""Nearest neighbours: exact among some thousands of rows, and in near-linear time past that."""

from collections.abc import Iterator

import numpy as np

from faultda.core.numerics import Array, nonzero, row_blocks, unit_rows

#: Past `_TREES * _LEAF_ROWS` rows, a row is compared only with those that share one of its leaves.
_TREES = 4
_LEAF_ROWS = 2048
#: A split follows the main axis of about this many rows.
_SAMPLED_ROWS = 128


def nearest_by_cosine(X: Array, count: int) -> tuple[Array, Array]:
    """Each row's nearest other rows and their cosines, both of shape (n, count)."""
    unit = unit_rows(X)
    mean = unit.mean(axis=0)
    # Centred, since spectra point much the same way and single precision would blur them.
    unit -= mean
    along_mean = unit @ mean
    indices, scores = _best_matches(unit.astype(np.float32), along_mean.astype(np.float32), count)
    return indices, scores + (along_mean + mean @ mean)[:, None]


def nearest(X: Array, count: int) -> tuple[Array, Array]:
    """Each row's nearest other rows and their distances, both of shape (n, count)."""
    centred = X - X.mean(axis=0)
    half_squares = np.vecdot(centred, centred) / 2
    indices, scores = _best_matches(centred, -half_squares, count)
    return indices, np.sqrt(2 * np.maximum(half_squares[:, None] - scores, 0))


def _best_matches(points: Array, offsets: Array, count: int) -> tuple[Array, Array]:
    """For each row i, the other rows j with the highest pᵢ·pⱼ + offsetⱼ, and those scores."""
    count = min(count, len(points) - 1)
    leaf_rows = max(_LEAF_ROWS, 4 * count)
    if len(points) <= _TREES * leaf_rows:
        return _exact_matches(points, offsets, count)
    indices = np.empty((len(points), _TREES, count), np.intp)
    scores = np.empty(indices.shape, points.dtype)
    rng = np.random.default_rng(0)
    for tree in range(_TREES):
        for leaf in _leaves(points, np.arange(len(points)), leaf_rows, rng):
            found, scores[leaf, tree] = _exact_matches(points[leaf], offsets[leaf], count)
            indices[leaf, tree] = leaf[found]
    return _merged(indices.reshape(len(points), -1), scores.reshape(len(points), -1), count)


def _exact_matches(points: Array, offsets: Array, count: int) -> tuple[Array, Array]:
    indices = np.empty((len(points), count), np.intp)
    best = np.empty(indices.shape, points.dtype)
    for block in row_blocks(len(points), len(points), values=2**24):
        scores = points[block] @ points.T
        scores += offsets
        rows = np.arange(len(scores))
        scores[rows, rows + block.start] = -np.inf
        # A few vectorised passes of argmax are faster than one partial sort.
        for rank in range(count):
            found = indices[block, rank] = scores.argmax(axis=1)
            best[block, rank] = scores[rows, found]
            scores[rows, found] = -np.inf
    return indices, best


def _leaves(
    points: Array, rows: Array, leaf_rows: int, rng: np.random.Generator
) -> Iterator[Array]:
    """The rows in groups of near neighbours, by halving them again and again."""
    if len(rows) <= leaf_rows:
        yield rows
        return
    sample = points[rng.choice(rows, _SAMPLED_ROWS, replace=False)]
    sample -= sample.mean(axis=0)
    # Two steps of the power method favour the main axes, yet leave each tree its own.
    axis = sample[0]
    for _ in range(2):
        axis = sample.T @ (sample @ axis)
        axis /= nonzero(np.abs(axis).max())
    blocks = row_blocks(len(rows), points.shape[1], values=2**17)
    positions = np.concatenate([points[rows[block]] @ axis for block in blocks])
    for half in np.array_split(rows[np.argsort(positions)], 2):
        yield from _leaves(points, np.sort(half), leaf_rows, rng)


def _merged(indices: Array, scores: Array, count: int) -> tuple[Array, Array]:
    """The best `count` of each row's candidates, none of them twice."""
    order = np.argsort(indices, axis=1)
    indices, scores = (np.take_along_axis(array, order, axis=1) for array in (indices, scores))
    scores[:, 1:][indices[:, 1:] == indices[:, :-1]] = -np.inf
    best = np.argsort(-scores, axis=1)[:, :count]
    return np.take_along_axis(indices, best, axis=1), np.take_along_axis(scores, best, axis=1)
