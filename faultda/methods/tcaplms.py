from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from faultda.core.numerics import Array
from faultda.core.pair import DomainPair
from faultda.methods.adapter import Adapter, Classifier, Embed
from faultda.methods.base import ClassComponents, Ridge
from faultda.methods.eigen import leading_directions, with_fixed_signs
from faultda.methods.kernels import Kernelised, shared_factor
from faultda.methods.scatter import local_scatters, rival_neighbour_scatter


@dataclass(kw_only=True, eq=False)
class TCAPLMS(Kernelised, Adapter):
    """TCA preserving local manifold structure (Yu et al., Shock and Vibration, 2021).

    Minimises the mean gap + μ‖w‖² + a·(local within-class scatter) against (1 − a)·(total
    scatter) + a·(between-class scatter): `ridge` is μ and `locality` is a. The directions are
    scaled by the minimised matrix, not whitened.
    """

    classifier: Classifier = "svm"
    components: ClassComponents = None
    ridge: Ridge = 0.3
    locality: Annotated[
        float, Field(ge=0, le=1, description="Share of the labelled, local scatters (a).")
    ] = 0.5

    def _adapt(self, pair: DomainPair) -> Embed:
        factor = shared_factor(pair, self.kernel)

        def scatters() -> tuple[Array, Array]:
            within, between = local_scatters(factor.source, pair.codes)
            return within, between + rival_neighbour_scatter(factor.source, pair.codes)

        within, between = pair.shared(("tcaplms", self.kernel), scatters)
        _, directions = leading_directions(
            (1 - self.locality) * factor.total_scatter + self.locality * between,
            np.outer(factor.mean_gap, factor.mean_gap) + self.locality * within,
            self.ridge,
            min(self.components or len(pair.classes) - 1, factor.scatter_rank),
        )
        return factor.projection(with_fixed_signs(directions))
