from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from scipy.linalg import eigh

from faultda.core.numerics import Array
from faultda.core.pair import DomainPair
from faultda.methods.base import Components, Manifold, Neighbours, Rounds
from faultda.methods.graph import manifold_scatter
from faultda.methods.kernels import KernelFactor, require_square_matrices
from faultda.methods.matching import Matching
from faultda.methods.mrmi_printed import solve_as_printed
from faultda.methods.solver import Problem


@dataclass(kw_only=True, eq=False)
class MRMI(Matching):
    """Manifold regularisation-based joint matching (Sensors 21(10):3382, 2021).

    Solves (KMK + ν·n·Y|Δ|Yᵀ + γKLK + λG) A = KHK A Φ for the k smallest Φ, in place of the
    paper's equation 23: `components` is k, `ridge` λ, `manifold` γ and `variance` ν.
    """

    components: Components = 50
    manifold: Manifold = 10.0
    variance: Annotated[float, Field(ge=0, description="Weight of the variance gap (ν).")] = 3.0
    neighbours: Neighbours = 5
    rounds: Rounds = 5
    discrepancy: Annotated[
        Literal["bounded", "printed"],
        Field(description="The bound on the variance gap, or equation 23 as printed."),
    ] = "bounded"

    def check_size(self, windows: int, features: int) -> None:
        super().check_size(windows, features)
        if self.discrepancy == "printed":
            work = f"the printed equation on {windows:,} windows"
            require_square_matrices(windows, work, "Use discrepancy: bounded, or fewer windows.")

    def _problem(self) -> Problem:
        problem = super()._problem()
        return replace(problem, rounds=self.rounds, unit_reweighting=problem.unit)

    def _solve(self, factor: KernelFactor, pair: DomainPair) -> Array:
        if self.discrepancy == "printed":
            penalty = self._penalty(pair, factor)
            return solve_as_printed(pair, self.kernel, self._problem(), self.ridge, penalty)
        return super()._solve(factor, pair)

    def _penalty(self, pair: DomainPair, factor: KernelFactor) -> Array | None:
        terms = []
        if self.manifold:
            terms.append(self.manifold * manifold_scatter(pair, factor, self.neighbours))
        if self.variance and self.discrepancy == "bounded":
            gap = pair.shared_unlabelled(("variance gap", factor), lambda: variance_gap(factor))
            terms.append(self.variance * len(pair.X) * gap)
        return sum(terms[1:], terms[0]) if terms else None


def variance_gap(factor: KernelFactor) -> Array:
    """|Δ| for Δ = Cov(Yₛ) − Cov(Yₜ): wᵀ|Δ|w bounds the difference of the variances along w."""
    gap = factor.scatters[0] / len(factor.source) - factor.scatters[1] / len(factor.target)
    values, vectors = eigh(gap.T, lower=False, driver="evd", check_finite=False)
    vectors *= np.sqrt(np.abs(values))
    return vectors @ vectors.T
