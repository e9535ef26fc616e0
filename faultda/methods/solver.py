"""The rounds that TCA, TJM and MRMI share, in single precision where that resolves them."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.linalg import LinAlgError
from scipy.sparse.linalg import ArpackError

from faultda.core.numerics import Array
from faultda.methods.kernels import KernelFactor
from faultda.methods.reductions import Reduction


@dataclass(frozen=True)
class Problem:
    components: int
    #: Columns of A at unit length (MRMI's equation 8), or else an embedding of unit scatter.
    unit: bool
    #: G starts as I, and each further round reweights its source rows (equation 24).
    rounds: int = 1
    #: Whether that reads the rows of A with its columns at unit length, or whitened.
    unit_reweighting: bool = False


def solve(
    factor: KernelFactor, problem: Problem, reduce: Callable[[KernelFactor], Reduction]
) -> Array:
    """The (r, k) directions W = YᵀA with the largest η."""
    count = problem.components
    if factor.suits_single and count < factor.Y.shape[1]:
        with suppress(LinAlgError, ArpackError):
            reduction = reduce(factor.single)
            directions, doubt = _reweighted(factor.single, problem, reduction, count)
            if directions.shape[1] == count and doubt < reduction.most_doubt:
                return directions
    count = min(count, factor.scatter_rank)
    return _reweighted(factor, problem, reduce(factor), count)[0]


def _reweighted(
    factor: KernelFactor, problem: Problem, reduction: Reduction, count: int
) -> tuple[Array, float]:
    """The directions, and how far their scatter is from what the reduction says, at worst."""
    # The two domains' shares of S are worth computing apart only if later rounds need them.
    ones = np.ones(factor.n_source, factor.Y.dtype)
    A = reduction.coefficients(ones if problem.rounds > 1 else None, count)
    for _ in range(problem.rounds - 1):
        source = A[: factor.n_source] / (_lengths(A) if problem.unit_reweighting else 1)
        A = reduction.coefficients(2 * _lengths(source.T), count)
    W = factor.Y.T @ A
    doubt = np.abs(np.vecdot(W.T, W.T @ factor.total_scatter) - 1).max(initial=0)
    return (W / _lengths(A) if problem.unit else W), doubt


def _lengths(columns: Array) -> Array:
    return np.sqrt(np.einsum("ij,ij->j", columns, columns))
