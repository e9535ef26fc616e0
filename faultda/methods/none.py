from dataclasses import dataclass

import numpy as np

from faultda.core.pair import DomainPair
from faultda.methods.adapter import Adapter, Embed


@dataclass(kw_only=True, eq=False)
class NoAdaptation(Adapter):
    """The classifier on the features as they are.

    With `scaling="domain"` it is the "z-score only" baseline, which is itself an adaptation.
    """

    @property
    def needs_target(self) -> bool:
        return self._scales_by_target()

    def _adapt(self, pair: DomainPair) -> Embed:
        return np.asarray
