from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.linalg import cho_factor, cho_solve

from faultda.core.numerics import Array, one_hot
from faultda.core.pair import DomainPair
from faultda.methods.base import Domain, Manifold, Method, Neighbours, Ridge, Rounds
from faultda.methods.graph import manifold_scatter
from faultda.methods.kernels import KernelFactor, Kernelised, shared_factor
from faultda.methods.triangles import plus_outer

#: Up to this bound on the system's condition number, single precision keeps three digits.
_MOST_CONDITION_FOR_SINGLE = 2e5


@dataclass(kw_only=True, eq=False)
class ARTL(Kernelised, Method):
    """Adaptation regularisation, the least-squares form (Long et al. 2014).

    Solves ((E + λM + γL)K + σI) α = EY, where M is the marginal plus the pseudo-labelled
    conditional MMD at unit norm: `matching` is λ, `manifold` γ and `ridge` σ. The first round has
    no pseudo-labels yet. `transform` gives the class scores.
    """

    matching: Annotated[float, Field(ge=0, description="Weight of the joint MMD (λ).")] = 1.0
    manifold: Manifold = 1.0
    ridge: Ridge = 1.0
    neighbours: Neighbours = 5
    rounds: Rounds = 5

    def _learn(self, pair: DomainPair) -> None:
        factor = shared_factor(pair, self.kernel)
        largest = len(factor.Y) * factor.mean_square * (1 + self.manifold)
        in_single = factor.suits_single and largest < _MOST_CONDITION_FOR_SINGLE * self.ridge
        self.scores_ = factor.projection(self._solve(pair, factor.single if in_single else factor))

    def _solve(self, pair: DomainPair, factor: KernelFactor) -> Array:
        labels, dtype = one_hot(pair.codes, len(self.classes_)), factor.Y.dtype
        fixed = factor.scatters[0] + self.manifold * manifold_scatter(pair, factor, self.neighbours)
        fixed = plus_outer(fixed.T, factor.means[0], factor.n_source)
        fixed.flat[:: len(fixed) + 1] += max(self.ridge, 1e-12 * fixed.diagonal().max())
        inverse = cho_factor(fixed, lower=True, overwrite_a=True, check_finite=False)
        unmatched = cho_solve(inverse, factor.source.T @ labels.astype(dtype), check_finite=False)
        guesses = np.zeros((len(pair.target), len(self.classes_)))
        for _ in range(self.rounds):
            # M has one rank for each class and one more, so Woodbury's identity spares a solve.
            gaps = factor.Y.T @ (self.matching**0.5 * _mmd_root(labels, guesses)).astype(dtype)
            solved = cho_solve(inverse, gaps, check_finite=False)
            core = np.eye(gaps.shape[1], dtype=dtype) + gaps.T @ solved
            weights = unmatched - solved @ np.linalg.solve(core, gaps.T @ unmatched)
            before = guesses
            guesses = one_hot((factor.target @ weights).argmax(axis=1), len(self.classes_))
            if np.array_equal(guesses, before):
                break
        return weights

    def _embed(self, X: Array, domain: Domain) -> Array:
        return self.scores_(X)

    def _classify(self, embedded: Array) -> Array:
        return embedded.argmax(axis=1)


def _mmd_root(labels: Array, guesses: Array) -> Array:
    """E with M = EEᵀ: a column for the marginal gap, and one for each class in both domains."""
    both = guesses.any(axis=0)
    source = np.c_[np.ones(len(labels)), labels[:, both]]
    target = np.c_[np.ones(len(guesses)), guesses[:, both]]
    root = np.vstack([source / source.sum(axis=0), -target / target.sum(axis=0)])
    return root / np.sqrt(np.linalg.norm(root.T @ root))
