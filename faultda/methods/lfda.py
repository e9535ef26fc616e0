from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.linalg import eigh

from faultda.core.pair import DomainPair
from faultda.methods.adapter import Adapter, Classifier, Embed
from faultda.methods.base import ClassComponents
from faultda.methods.eigen import with_fixed_signs
from faultda.methods.kernels import factor_kernel
from faultda.methods.scatter import local_scatters


@dataclass(kw_only=True, eq=False)
class LFDA(Adapter):
    """Local Fisher discriminant analysis (Sugiyama 2007). It learns from the source alone."""

    classifier: Classifier = "svm"
    components: ClassComponents = None
    shrinkage: Annotated[
        float, Field(gt=0, description="Ridge on the within-class scatter, relative to its mean.")
    ] = 0.1

    @property
    def needs_target(self) -> bool:
        return self._scales_by_target()

    def _adapt(self, pair: DomainPair) -> Embed:
        factor = factor_kernel(pair.source, pair.n_source, "linear")
        within, between = pair.shared("lfda", lambda: local_scatters(factor.Y, pair.codes))
        size = len(within)
        # Classes of one window have no scatter of their own to be measured against.
        typical = max(np.trace(within), 1e-9 * np.trace(between)) / pair.X.shape[1] or 1.0
        count = min(self.components or len(pair.classes) - 1, size)
        _, vectors = eigh(
            between,
            within + self.shrinkage * typical * np.eye(size),
            subset_by_index=(size - count, size - 1),
        )
        return factor.projection(with_fixed_signs(vectors[:, ::-1]))
