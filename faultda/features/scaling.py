"""Steps that put features on a common scale."""

from dataclasses import dataclass

import numpy as np

from faultda.core.numerics import Array, mean_and_spread, nonzero, unit_rows
from faultda.core.pair import DomainPair
from faultda.features.transformer import Transformer


@dataclass(kw_only=True, eq=False)
class L2Norm(Transformer):
    """Each feature to unit length over both domains, then each window (MRMI's equations 5, 6)."""

    learns_from = "both domains, without labels"

    @property
    def needs_target(self) -> bool:
        return True

    def _fit(self, pair: DomainPair) -> None:
        self.lengths_ = nonzero(np.sqrt(np.einsum("ij,ij->j", pair.X, pair.X)))

    def _transform(self, X: Array) -> Array:
        return unit_rows(X / self.lengths_)


@dataclass(kw_only=True, eq=False)
class MinMax(Transformer):
    """Each feature scaled so that the source spans 0 to 1."""

    learns_from = "the source"

    def _fit(self, pair: DomainPair) -> None:
        self.lowest_ = pair.source.min(axis=0)
        self.span_ = nonzero(np.ptp(pair.source, axis=0))

    def _transform(self, X: Array) -> Array:
        return (X - self.lowest_) / self.span_


@dataclass(kw_only=True, eq=False)
class Standardise(Transformer):
    """Each feature to the source's mean 0 and standard deviation 1."""

    learns_from = "the source"

    def _fit(self, pair: DomainPair) -> None:
        self.mean_, self.spread_ = mean_and_spread(pair.source)

    def _transform(self, X: Array) -> Array:
        return (X - self.mean_) / self.spread_
