from dataclasses import dataclass

from faultda.core.pair import DomainPair
from faultda.methods.adapter import Adapter, Embed, Scaling
from faultda.methods.base import Components, Ridge, Rounds
from faultda.methods.kernels import Kernelised, shared_factor
from faultda.methods.solver import solve


@dataclass(kw_only=True, eq=False)
class TJM(Kernelised, Adapter):
    """Transfer joint matching (Long et al. 2014): TCA with reweighted source windows."""

    scaling: Scaling = "domain"
    components: Components = 10
    ridge: Ridge = 1.0
    rounds: Rounds = 5

    def _adapt(self, pair: DomainPair) -> Embed:
        factor = shared_factor(pair, self.kernel)
        return factor.projection(solve(factor, self.components, self.ridge, rounds=self.rounds))
