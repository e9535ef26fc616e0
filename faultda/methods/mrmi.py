from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from scipy.linalg import eigh

from faultda.core.numerics import Array
from faultda.core.pair import DomainPair
from faultda.methods.adapter import Adapter, Embed, Scaling
from faultda.methods.base import Components, Manifold, Neighbours, Ridge, Rounds
from faultda.methods.graph import manifold_scatter
from faultda.methods.kernels import (
    KernelFactor,
    Kernelised,
    require_square_matrices,
    shared_factor,
)
from faultda.methods.mrmi_printed import solve_as_printed
from faultda.methods.solver import solve


@dataclass(kw_only=True, eq=False)
class MRMI(Kernelised, Adapter):
    """Manifold regularisation-based joint matching (Sensors 21(10):3382, 2021).

    Solves (KMK + ν·n·Y|Δ|Yᵀ + γKLK + λG) A = KHK A Φ for the k smallest Φ, in place of the
    paper's equation 23: `components` is k, `ridge` λ, `manifold` γ and `variance` ν.
    """

    scaling: Scaling = "domain"
    components: Components = 50
    ridge: Ridge = 1.0
    manifold: Manifold = 10.0
    variance: Annotated[float, Field(ge=0, description="Weight of the variance gap (ν).")] = 13.0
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

    def _adapt(self, pair: DomainPair) -> Embed:
        factor = shared_factor(pair, self.kernel)
        terms = []
        if self.manifold:
            terms.append(self.manifold * manifold_scatter(pair, self.kernel, self.neighbours))
        if self.variance and self.discrepancy == "bounded":
            gap = pair.shared(("variance gap", self.kernel), lambda: variance_gap(factor))
            terms.append(self.variance * len(pair.X) * gap)
        penalty = sum(terms[1:], terms[0]) if terms else None
        if self.discrepancy == "printed":
            directions = solve_as_printed(
                pair, self.kernel, self.components, self.ridge, penalty, self.rounds
            )
        else:
            directions = solve(factor, self.components, self.ridge, penalty, rounds=self.rounds)
        return factor.projection(directions)


def variance_gap(factor: KernelFactor) -> Array:
    """|Δ| for Δ = Cov(Yₛ) − Cov(Yₜ): wᵀ|Δ|w bounds the difference of the variances along w."""
    source, target = (
        gram / len(rows) - np.outer(rows.mean(axis=0), rows.mean(axis=0))
        for gram, rows in zip(factor.grams, (factor.source, factor.target), strict=True)
    )
    values, vectors = eigh((source - target).T, driver="evd", overwrite_a=True, check_finite=False)
    vectors *= np.sqrt(np.abs(values))
    return vectors @ vectors.T
