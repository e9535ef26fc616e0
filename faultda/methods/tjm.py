from dataclasses import dataclass

from faultda.methods.base import Adapter, Components, Embed, Ridge, Rounds, Scaling
from faultda.methods.kernels import Kernelised, shared_factor
from faultda.methods.solver import solve
from faultda.pair import DomainPair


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
