from dataclasses import dataclass

import numpy as np

from faultda.methods.base import Adapter, Embed
from faultda.pair import DomainPair


@dataclass(kw_only=True, eq=False)
class NoAdaptation(Adapter):
    """The classifier on the features as they are.

    With `scaling="domain"` it is the "z-score only" baseline, which is itself an adaptation.
    """

    def _adapt(self, pair: DomainPair) -> Embed:
        return np.asarray
