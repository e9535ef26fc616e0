"""The eigenproblem of TCA, TJM and MRMI, reduced from n × n to r × r.

With K = YYᵀ and w = YᵀA, the problem  Y·C·Yᵀ A = η (Y·P·Yᵀ + λG) A  is exactly

    C w = η (P + λS⁻¹) w,    S = YᵀG⁻¹Y,    A = G⁻¹YS⁻¹w.

For C = RRᵀ its η are the eigenvalues of Rᵀ(P + λS⁻¹)⁻¹R. Only S changes between rounds, so each
reduction picks one basis in which that matrix costs little more than S itself. Neither inverts S,
so both hold for rank-deficient data, and when reweighting drives rows of G⁻¹ to zero.
"""

from functools import cached_property

import numpy as np
from scipy.linalg import get_blas_funcs, solve_triangular

from faultda.core.numerics import Array
from faultda.methods.eigen import top_eigenvectors
from faultda.methods.kernels import KernelFactor
from faultda.methods.triangles import congruent, lower_root, plus_outer, quotient, squared


class Reduction:
    """P is the mean gap alone, vvᵀ. In the basis R it takes one rank off S."""

    def __init__(self, factor: KernelFactor, ridge: float) -> None:
        self._factor, self._ridge = factor, ridge
        self._basis = lower_root(factor.total_scatter.copy().T)

    def coefficients(self, weights: Array | None, count: int) -> Array:
        """The leading (n, k) columns of A, with wᵀCw = 1, given G⁻¹ of the source (or G = I)."""
        factor = self._factor
        if weights is None:
            gram = self._gram(factor.total_scatter, factor.mean, len(factor.Y))
        else:
            (source, target), add_gram = self._domains, get_blas_funcs("syrk", (weights,))
            gram = add_gram(1.0, source * np.sqrt(weights), beta=1.0, c=target, lower=True)
        A = factor.Y @ (self._basis @ self._leading(gram, count))
        if weights is not None:
            A[: factor.n_source] *= weights[:, None]
        return A

    def _gram(self, scatter: Array, mean: Array, rows: int) -> Array:
        return plus_outer(congruent(scatter, self._basis), mean @ self._basis, rows)

    @cached_property
    def _domains(self) -> tuple[Array, Array]:
        """In the basis: the source's rows as columns, and the target's share of S."""
        factor, product = self._factor, get_blas_funcs("trmm", (self._basis,))
        source = product(1.0, self._basis, factor.source.T, lower=True, trans_a=True)
        return source, self._gram(factor.scatters[1], factor.means[1], len(factor.target))

    def _leading(self, gram: Array, count: int) -> Array:
        """S⁻¹w in the basis, from the lower triangle of S, which it overwrites."""
        v = solve_triangular(self._basis, self._factor.mean_gap, lower=True, check_finite=False)
        pulled = get_blas_funcs("symv", (gram,))(1.0, gram, v, lower=True)
        share = 1 / (self._ridge + float(v @ pulled))
        values, x = top_eigenvectors(plus_outer(gram, pulled, -share), count)
        return (x - np.outer(share * v, pulled @ x)) / values


class PenalisedReduction(Reduction):
    """P has full rank. In the basis Q, for P = QQᵀ, (P + λS⁻¹)⁻¹ is I − λ(S + λI)⁻¹.

    Adding a multiple of C to P changes no eigenvector. That of a typical 1/η keeps the two terms
    of the difference at the size of the result, however small or singular P is. It overwrites
    `penalty`.
    """

    def __init__(self, factor: KernelFactor, ridge: float, penalty: Array) -> None:
        super().__init__(factor, ridge)
        P, C = plus_outer(penalty.T, factor.mean_gap), factor.total_scatter.T
        typical_ridge = ridge * len(P) ** 2 / (len(factor.Y) * factor.mean_square)
        P += (P.trace() + typical_ridge) / C.trace() * C
        root, self._basis = self._basis, lower_root(P)
        self._root = quotient(self._basis, root)
        self._unridged = squared(self._root)

    def _leading(self, gram: Array, count: int) -> Array:
        gram.flat[:: len(gram) + 1] += self._ridge
        root = lower_root(gram)
        half = quotient(root, self._root)
        reduced = squared(half)
        reduced *= -self._ridge
        reduced += self._unridged
        values, x = top_eigenvectors(reduced, count)
        return solve_triangular(root, half @ (x / values), lower=True, trans=1, check_finite=False)
