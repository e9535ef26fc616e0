"""Small array operations that steps and methods have in common."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def nonzero(scale: Array) -> Array:
    """A divisor that leaves constant features and empty windows as they are."""
    return np.where(scale > 0, scale, 1.0)


def unit_rows(X: Array) -> Array:
    return X / nonzero(np.sqrt(np.einsum("ij,ij->i", X, X)))[:, None]


def mean_and_spread(X: Array) -> tuple[Array, Array]:
    """Each column's mean and standard deviation; 1 where it varies by rounding alone."""
    mean, spread = X.mean(axis=0), X.std(axis=0)
    return mean, np.where(spread > 1e-12 * np.abs(mean), spread, 1.0)


def to_unit_range(values: Array) -> Array:
    return (values - values.min()) / nonzero(np.ptp(values))


def softmax(scores: Array) -> Array:
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def one_hot(codes: Array, count: int) -> Array:
    return (codes[:, None] == np.arange(count)).astype(np.float64)


def squared_distances(A: Array, B: Array) -> Array:
    distances = A @ B.T
    distances *= -2
    distances += np.einsum("ij,ij->i", A, A)[:, None]
    distances += np.einsum("ij,ij->i", B, B)
    return np.maximum(distances, 0, out=distances)


def row_blocks(rows: int, width: int, values: int = 2**23) -> list[slice]:
    """Slices that cut a (rows, width) matrix into blocks of about `values` entries."""
    step = max(1, values // max(width, 1))
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]


def class_means(X: Array, codes: Array) -> Array:
    """The mean row for each code from 0 up; none may be unused."""
    members = one_hot(codes, codes.max() + 1)
    return members.T @ X / members.sum(axis=0)[:, None]


def renumbered(codes: Array) -> Array:
    return np.unique(codes, return_inverse=True)[1]
