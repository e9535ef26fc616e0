from dataclasses import dataclass, replace

from faultda.methods.base import Rounds
from faultda.methods.matching import Matching
from faultda.methods.solver import Problem


@dataclass(kw_only=True, eq=False)
class TJM(Matching):
    """Transfer joint matching (Long et al. 2014): TCA with reweighted source windows."""

    rounds: Rounds = 5

    def _problem(self) -> Problem:
        return replace(super()._problem(), rounds=self.rounds)
