from dataclasses import dataclass

from faultda.core.pair import DomainPair
from faultda.methods.adapter import Adapter, Embed
from faultda.methods.base import Components, Ridge
from faultda.methods.kernels import Kernelised, shared_factor
from faultda.methods.solver import solve


@dataclass(kw_only=True, eq=False)
class TCA(Kernelised, Adapter):
    """Transfer component analysis (Pan et al. 2011): the mean gap plus a ridge."""

    components: Components = 10
    ridge: Ridge = 1.0

    def _adapt(self, pair: DomainPair) -> Embed:
        factor = shared_factor(pair, self.kernel)
        return factor.projection(solve(factor, self.components, self.ridge))
