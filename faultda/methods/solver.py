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
from faultda.methods.eigen import congruent, leading_directions, lifted_cholesky, with_fixed_signs
from faultda.methods.kernels import KernelFactor

#: Below this rank a solve takes milliseconds in either precision.
_LEAST_RANK_FOR_SINGLE = 128
#: The largest share of an eigenvalue that single precision may put in doubt.
_MOST_DOUBT = 0.01


@dataclass(frozen=True)
class Solution:
    #: (r, k) directions W, scaled so that the embedding YW has unit scatter.
    whitened: Array
    #: The length of each column of the A that gives them.
    lengths: Array
    #: About what share of an eigenvalue is rounding, at worst.
    doubt: float = 0.0

    def directions(self, unit: bool) -> Array:
        """W, whitened or for columns of A at unit length (MRMI's equation 8)."""
        W = self.whitened / self.lengths if unit else self.whitened
        return with_fixed_signs(W.astype(np.float64))


def solve(
    factor: KernelFactor,
    components: int,
    ridge: float,
    rounds: int = 1,
    penalty: Callable[[KernelFactor], Array | None] = lambda _: None,
) -> Solution:
    """The directions with the largest η, in single precision wherever that resolves them.

    C is the total scatter, and P the mean gap plus what `penalty` makes of the factor. G starts
    as I, and each further round reweights its source rows (MRMI's equation 24).
    """
    rank = factor.Y.shape[1]
    # The reduced matrices hold fourth powers of the features, which must stay in range.
    if rank >= max(_LEAST_RANK_FOR_SINGLE, components + 1) and 1e-3 < factor.mean_square < 1e3:
        with suppress(LinAlgError, ArpackError):
            quick = _reweighted(factor.single, components, ridge, rounds, penalty(factor.single))
            if len(quick.lengths) == components and quick.doubt < _MOST_DOUBT:
                return quick
    count = min(components, factor.scatter_rank)
    return _reweighted(factor, count, ridge, rounds, penalty(factor))


def _reweighted(
    factor: KernelFactor, count: int, ridge: float, rounds: int, penalty: Array | None
) -> Solution:
    source_gram, target_gram = factor.grams
    add_gram = get_blas_funcs("syrk", (target_gram,))
    gram, weights = (source_gram + target_gram).T, np.ones((factor.n_source, 1), factor.Y.dtype)
    for rounds_left in reversed(range(rounds)):
        root, lift = lifted_cholesky(gram)
        top = congruent(factor.total_scatter, root)
        reduced = None if penalty is None else congruent(penalty, root)
        values, u = leading_directions(top, factor.mean_gap @ root, reduced, ridge, count)
        u /= np.sqrt(values)
        z = solve_triangular(root, u, lower=True, trans="T", check_finite=False)
        source_rows = weights * (factor.source @ z)
        if rounds_left:
            weights = 2 * np.linalg.norm(source_rows, axis=1, keepdims=True)
            weighted = factor.source * np.sqrt(weights)
            gram = add_gram(1.0, weighted.T, beta=1.0, c=target_gram.T, lower=True)
    lengths = np.linalg.norm(np.vstack([source_rows, factor.target @ z]), axis=0)
    from_lift = (lift @ z**2 / np.sum(u**2, axis=0)).max(initial=0)
    from_spread = np.finfo(root.dtype).eps * (values[:1] / values[-1:]).max(initial=0)
    return Solution(root @ u, lengths, max(from_lift, from_spread))
