"""What TCA, TJM and MRMI have in common: kernel directions along which the domains match."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from faultda.core.numerics import Array
from faultda.core.pair import DomainPair
from faultda.methods.adapter import Adapter, Embed, Scaling
from faultda.methods.base import Components, Ridge
from faultda.methods.classifiers import fit_softmax
from faultda.methods.eigen import with_fixed_signs
from faultda.methods.kernels import KernelFactor, Kernelised, shared_factor
from faultda.methods.reductions import Reduction, reduced
from faultda.methods.solver import Problem, solve


@dataclass(kw_only=True, eq=False)
class Matching(Kernelised, Adapter):
    """Unit-length directions keep their natural weights; whitening would raise noise to theirs."""

    scaling: Scaling = "window"
    directions: Annotated[
        Literal["unit", "whitened"],
        Field(description="Coefficients of unit length, or an embedding of unit scatter."),
    ] = "unit"
    components: Components = 10
    ridge: Ridge = 1.0

    def _problem(self) -> Problem:
        return Problem(self.components, self.directions == "unit")

    def _penalty(self, pair: DomainPair, factor: KernelFactor) -> Array | None:
        """What is minimised beside the mean gap and the ridge."""
        return None

    def _solve(self, factor: KernelFactor, pair: DomainPair) -> Array:
        def reduce(factor: KernelFactor) -> Reduction:
            key = "reduction", factor, self._embedding_key("components", "rounds", "directions")
            return pair.shared_unlabelled(
                key, lambda: reduced(factor, self.ridge, self._penalty(pair, factor))
            )

        return solve(factor, self._problem(), reduce)

    def _adapt(self, pair: DomainPair) -> Embed:
        factor = shared_factor(pair, self.kernel)
        return factor.projection(with_fixed_signs(self._solve(factor, pair)))

    def _fit_classifier(self, embedded: Array, codes: Array) -> Any:
        if self.classifier != "softmax":
            return super()._fit_classifier(embedded, codes)
        # Stopped any earlier, it turns the solver's rounding into other predictions.
        return fit_softmax(embedded, codes, tolerance=1e-7)
