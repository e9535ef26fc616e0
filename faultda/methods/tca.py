from dataclasses import dataclass

from faultda.core.pair import DomainPair
from faultda.methods.kernels import KernelFactor
from faultda.methods.matching import Matching
from faultda.methods.solver import Solution, solve


@dataclass(kw_only=True, eq=False)
class TCA(Matching):
    """Transfer component analysis (Pan et al. 2011): the mean gap plus a ridge."""

    def _solve(self, pair: DomainPair, factor: KernelFactor) -> Solution:
        return solve(factor, self.components, self.ridge)
