"""A method as an embedding, its scaling and a classifier."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from faultda.core.numerics import Array, mean_and_spread, unit_rows
from faultda.core.pair import DomainPair
from faultda.methods.base import Domain, Method
from faultda.methods.classifiers import CLASSIFIERS

Classifier = Annotated[
    Literal["softmax", "svm", "knn"], Field(description="The classifier on the embedding.")
]
Scaling = Annotated[
    Literal["none", "source", "domain", "whole", "window"],
    Field(
        description="Z-score each feature by the source or by its own domain; or centre each "
        "domain, and give the whole of it or each window unit variance."
    ),
]
Embed = Callable[[Array], Array]


@dataclass(kw_only=True, eq=False)
class Adapter(Method):
    """A method in three parts: a learned embedding, its scaling, and a classifier."""

    classifier: Classifier = "softmax"
    scaling: Scaling = "none"

    def _adapt(self, pair: DomainPair) -> Embed:
        raise NotImplementedError

    def _learn(self, pair: DomainPair) -> None:
        self.embed_ = pair.shared(self._embedding_key(), lambda: self._adapt(pair))
        source = self.embed_(pair.source)
        self._warn_if_capped(source.shape[1])
        self.scales_ = {}
        if self.scaling != "none":
            self.scales_ = dict.fromkeys(("source", "target"), self._scale_of(source))
        if self._scales_by_target():
            self.scales_["target"] = self._scale_of(self.embed_(pair.target))
        self.classifier_ = self._fit_classifier(self._scale(source, "source"), pair.codes)

    def _embedding_key(self, *ignored: str) -> object:
        """Rows that differ only in what follows the embedding, or in `ignored`, share one."""
        settings = self.get_params() | dict.fromkeys(("classifier", "scaling", "reject", *ignored))
        return type(self), settings

    def _fit_classifier(self, embedded: Array, codes: Array) -> Any:
        return CLASSIFIERS[self.classifier](embedded, codes)

    def _warn_if_capped(self, width: int) -> None:
        asked = getattr(self, "components", None)
        if asked is not None and width < asked:
            warnings.warn(
                f"components = {asked} is more than the rank of the data allows; "
                f"it is capped at {width}.",
                stacklevel=5,
            )

    def _scales_by_target(self) -> bool:
        return self.scaling not in ("none", "source")

    def _scale_of(self, embedded: Array) -> tuple[Array, Array]:
        if self.scaling in ("source", "domain"):
            return mean_and_spread(embedded)
        mean = embedded.mean(axis=0)
        spread = np.std(embedded - mean)
        return mean, np.where(spread > 1e-12 * np.abs(mean).max(), spread, 1.0)

    def _scale(self, embedded: Array, domain: Domain) -> Array:
        mean, spread = self.scales_.get(domain, (0.0, 1.0))
        scaled = (embedded - mean) / spread
        return unit_rows(scaled) * scaled.shape[1] ** 0.5 if self.scaling == "window" else scaled

    def _embed(self, X: Array, domain: Domain) -> Array:
        return self._scale(self.embed_(X), domain)

    def _classify(self, embedded: Array) -> Array:
        return self.classifier_.predict(embedded)
