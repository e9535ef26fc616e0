"""The eigenproblem of TCA, TJM and MRMI, reduced from n × n to r × r.

With K = YYᵀ and w = YᵀA, the problem  Y·C·Yᵀ A = η (Y·P·Yᵀ + λG) A  is exactly

    C w = η (P + λS⁻¹) w,    S = YᵀG⁻¹Y,    A = G⁻¹YS⁻¹w.

For C = RRᵀ its η are the eigenvalues of Rᵀ(P + λS⁻¹)⁻¹R. Only S changes between rounds, so a
reduction can pick one basis in which that matrix costs little more than S itself. None inverts S,
so all hold for rank-deficient data, and when reweighting drives rows of G⁻¹ to zero.
"""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np
from scipy.linalg import LinAlgError, get_blas_funcs, solve_triangular

from faultda.core.numerics import Array
from faultda.methods.eigen import leading_directions, top_eigenvectors
from faultda.methods.kernels import KernelFactor
from faultda.methods.triangles import congruent, lower_root, plus_outer, quotient, squared, times

#: The least share of its two terms that a difference may be, in single precision.
_LEAST_DIFFERENCE = 0.002


class Reduction(ABC):
    """The problem of one factor and ridge, in a lower triangular basis."""

    #: The share of a direction's scatter that rounding may change. At these, on CWRU and the
    #: gearboxes, an embedding in single precision is right to about three digits.
    most_doubt = 0.01

    def __init__(self, factor: KernelFactor, ridge: float, basis: Array) -> None:
        self._factor, self._ridge, self._basis = factor, ridge, basis

    def coefficients(self, weights: Array | None, count: int) -> Array:
        """The leading (n, k) columns of A, with wᵀCw = 1, given G⁻¹ of the source (or G = I)."""
        factor = self._factor
        if weights is None:
            gram = self._gram(factor.total_scatter, factor.mean, len(factor.Y))
        else:
            (source, target), add_gram = self._domains, get_blas_funcs("syrk", (weights,))
            gram = add_gram(1.0, source * np.sqrt(weights), beta=1.0, c=target, lower=True)
        A = factor.Y @ times(self._basis, self._leading(gram, count))
        if weights is not None:
            A[: factor.n_source] *= weights[:, None]
        return A

    def _gram(self, scatter: Array, mean: Array, rows: int) -> Array:
        return plus_outer(congruent(scatter, self._basis), mean @ self._basis, rows)

    @cached_property
    def _domains(self) -> tuple[Array, Array]:
        """In the basis: the source's rows as columns, and the target's share of S."""
        factor = self._factor
        source = times(self._basis, factor.source.T, transposed=True)
        return source, self._gram(factor.scatters[1], factor.means[1], len(factor.target))

    @abstractmethod
    def _leading(self, gram: Array, count: int) -> Array:
        """S⁻¹w in the basis, from the lower triangle of S, which it overwrites."""


def reduced(factor: KernelFactor, ridge: float, penalty: Array | None = None) -> Reduction:
    """For P = vvᵀ + `penalty`, where v is the mean gap."""
    if penalty is None:
        return _GapAlone(factor, ridge, lower_root(factor.total_scatter.copy().T))
    P = np.outer(factor.mean_gap, factor.mean_gap) + penalty
    return (_Quick if P.dtype == np.float32 else _Steady)(factor, ridge, P)


class _GapAlone(Reduction):
    """In the basis R, P = vvᵀ takes one rank off S."""

    def _leading(self, gram: Array, count: int) -> Array:
        v = solve_triangular(self._basis, self._factor.mean_gap, lower=True, check_finite=False)
        pulled = get_blas_funcs("symv", (gram,))(1.0, gram, v, lower=True)
        # A little of that rank stays, in case it is the only one.
        share = (1 - 8 * np.finfo(float).eps.item()) / (self._ridge + float(v @ pulled))
        values, x = top_eigenvectors(plus_outer(gram, pulled, -share), count)
        return (x - np.outer(share * v, pulled @ x)) / values


class _Steady(Reduction):
    """For S = LLᵀ and w = Lu, LᵀCL u = η (LᵀPL + λI) u. It subtracts nothing."""

    def __init__(self, factor: KernelFactor, ridge: float, P: Array) -> None:
        super().__init__(factor, ridge, np.eye(len(P)))
        self._sides = factor.total_scatter, P

    def _leading(self, gram: Array, count: int) -> Array:
        root = lower_root(gram)
        top, bottom = (congruent(side, root) for side in self._sides)
        values, u = leading_directions(top, bottom, self._ridge, count)
        return solve_triangular(root, u / np.sqrt(values), lower=True, trans=1, check_finite=False)


class _Quick(Reduction):
    """In the basis Q, for P = QQᵀ, (P + λS⁻¹)⁻¹ is I − λ(S + λI)⁻¹: half the work of `_Steady`.

    Adding αC to P changes no eigenvector, and turns η into η/(1 + αη). With α a typical 1/η, the
    difference stays near the size of its terms, however small or singular P is.
    """

    most_doubt = 0.002

    def __init__(self, factor: KernelFactor, ridge: float, P: Array) -> None:
        C, typical_ridge = factor.total_scatter, ridge * len(P) / len(factor.Y) / factor.mean_square
        self._alpha = float(P.trace() + len(P) * typical_ridge) / float(C.trace())
        super().__init__(factor, ridge, lower_root((P + self._alpha * C).T))
        self._root = quotient(self._basis, lower_root(C.copy().T))
        self._unridged = squared(self._root)

    def _leading(self, gram: Array, count: int) -> Array:
        gram.flat[:: len(gram) + 1] += self._ridge
        root = lower_root(gram)
        half = quotient(root, self._root)
        matrix = squared(half)
        matrix *= -self._ridge
        matrix += self._unridged
        values, x = top_eigenvectors(matrix, count)
        if np.any(np.abs(self._alpha * values - 0.5) > 0.5 - _LEAST_DIFFERENCE):
            raise LinAlgError("η is too far from 1/α")
        halfway = times(half, x / values)
        return solve_triangular(root, halfway, lower=True, trans=1, check_finite=False)
