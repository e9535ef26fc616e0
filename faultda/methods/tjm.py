from dataclasses import dataclass

from faultda.core.pair import DomainPair
from faultda.methods.base import Rounds
from faultda.methods.kernels import KernelFactor
from faultda.methods.matching import Matching
from faultda.methods.solver import Solution, solve


@dataclass(kw_only=True, eq=False)
class TJM(Matching):
    """Transfer joint matching (Long et al. 2014): TCA with reweighted source windows."""

    rounds: Rounds = 5

    def _solve(self, pair: DomainPair, factor: KernelFactor) -> Solution:
        return solve(factor, self.components, self.ridge, self.rounds)
