"""The eigenproblem that TCA, TJM and MRMI share, reduced from n × n to r × r.

With K = YYᵀ and w = YᵀA, the problem  Y·C·Yᵀ A = η (Y·P·Yᵀ + λG) A  is exactly

    C w = η (P + λS⁻¹) w,    S = YᵀG⁻¹Y.

Writing S = LLᵀ and w = Lu gives  LᵀCL u = η (LᵀPL + λI) u,  which inverts nothing. It therefore
holds for rank-deficient data, and when reweighting drives rows of G⁻¹ to zero. The coefficients
come back as A = G⁻¹YL⁻ᵀu.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.linalg import LinAlgError
from scipy.linalg import get_blas_funcs, solve_triangular
from scipy.sparse.linalg import ArpackError

from faultda.core.numerics import Array
from faultda.methods.eigen import congruent, leading_directions, lifted_cholesky
from faultda.methods.kernels import KernelFactor

#: Below this rank a solve takes milliseconds in either precision.
_LEAST_RANK_FOR_SINGLE = 128
#: The largest share of an eigenvalue that single precision may put in doubt.
_MOST_DOUBT = 0.01


@dataclass(frozen=True)
class Problem:
    """C is the factor's total scatter, and P its mean gap plus what `penalty` makes of it."""

    components: int
    ridge: float
    #: Columns of A at unit length (MRMI's equation 8), or else an embedding of unit scatter.
    unit: bool
    #: G starts as I, and each further round reweights its source rows (equation 24).
    rounds: int = 1
    #: Whether that reads the rows of A with its columns at unit length, or whitened.
    unit_reweighting: bool = False
    penalty: Callable[[KernelFactor], Array | None] = lambda _: None


def solve(factor: KernelFactor, problem: Problem) -> Array:
    """The (r, k) directions W with the largest η, in single precision where that resolves them."""
    rank, count = factor.Y.shape[1], problem.components
    # The reduced matrices hold fourth powers of the features, which must stay in range.
    if rank >= max(_LEAST_RANK_FOR_SINGLE, count + 1) and 1e-3 < factor.mean_square < 1e3:
        with suppress(LinAlgError, ArpackError):
            directions, doubt = _reweighted(factor.single, problem, count)
            if directions.shape[1] == count and doubt < _MOST_DOUBT:
                return directions
    return _reweighted(factor, problem, min(count, factor.scatter_rank))[0]


def _reweighted(factor: KernelFactor, problem: Problem, count: int) -> tuple[Array, float]:
    """The directions, and about what share of an eigenvalue is rounding, at worst."""
    penalty, (source_gram, target_gram) = problem.penalty(factor), factor.grams
    add_gram = get_blas_funcs("syrk", (target_gram,))
    gram, weights = (source_gram + target_gram).T, np.ones((factor.n_source, 1), factor.Y.dtype)
    for rounds_left in reversed(range(problem.rounds)):
        root, lift = lifted_cholesky(gram)
        top, gap = congruent(factor.total_scatter, root), factor.mean_gap @ root
        reduced = None if penalty is None else congruent(penalty, root)
        values, u = leading_directions(top, gap, reduced, problem.ridge, count)
        z = solve_triangular(root, u, lower=True, trans="T", check_finite=False)
        A = factor.Y @ z
        A[: factor.n_source] *= weights
        lengths = {True: np.sqrt(np.einsum("ij,ij->j", A, A)), False: np.sqrt(values)}
        if rounds_left:
            source_rows = A[: factor.n_source] / lengths[problem.unit_reweighting]
            weights = 2 * np.linalg.norm(source_rows, axis=1, keepdims=True)
            weighted = factor.source * np.sqrt(weights)
            gram = add_gram(1.0, weighted.T, beta=1.0, c=target_gram.T, lower=True)
    from_lift = (lift @ z**2 / np.sum(u**2, axis=0)).max(initial=0)
    from_spread = np.finfo(root.dtype).eps * (values[:1] / values[-1:]).max(initial=0)
    return root @ (u / lengths[problem.unit]), max(from_lift, from_spread)
