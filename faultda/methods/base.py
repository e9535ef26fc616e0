"""What every method is: an estimator that fits two domains and names target windows."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

from numpy.typing import ArrayLike
from pydantic import Field

from faultda.errors import InputError
from faultda.methods.classifiers import CLASSIFIERS
from faultda.numerics import mean_and_spread
from faultda.pair import Array, DomainPair, Learner

Classifier = Annotated[
    Literal["softmax", "svm", "knn"], Field(description="The classifier on the embedding.")
]
Scaling = Annotated[
    Literal["none", "source", "domain"],
    Field(description="Z-score the embedding by the source, or each domain by itself."),
]
Components = Annotated[int, Field(ge=1, description="Dimensions of the embedding (k).")]
ClassComponents = Annotated[
    int | None,
    Field(ge=1, description="Dimensions of the embedding; null is one fewer than the classes."),
]
Ridge = Annotated[float, Field(gt=0, description="Weight of the norm penalty (λ, μ or σ).")]
Manifold = Annotated[float, Field(ge=0, description="Weight of the graph Laplacian (γ).")]
Neighbours = Annotated[int, Field(ge=1, description="Neighbours of a window in the graph.")]
Rounds = Annotated[int, Field(ge=1, le=1000, description="Solves, each refining the last.")]

Embed = Callable[[Array], Array]
Domain = Literal["source", "target"]


@dataclass(kw_only=True, eq=False)
class Method(Learner):
    """`fit(X_source, y_source, X_target)`, then `predict` or `transform` any target windows."""

    #: Steps used in place of the config's `preprocess`, unless the method's row names its own.
    preprocess: ClassVar[tuple[str, ...] | None] = None

    def _fit(self, pair: DomainPair) -> None:
        self.classes_ = pair.classes
        if len(self.classes_) < 2:
            raise InputError("the source holds one class; a classifier needs at least two.")
        self.check_size(*pair.X.shape)
        self._learn(pair)

    def check_size(self, windows: int, features: int) -> None:
        """Refuse a problem that would not fit in memory."""

    def predict(self, X: ArrayLike) -> Array:
        """The label of each of (n, d) target windows."""
        codes = self._classify(self.transform(X))
        return self.classes_[codes]

    def transform(self, X: ArrayLike, domain: Domain = "target") -> Array:
        """The (n, k) embedding of (n, d) windows from one domain."""
        return self._embed(self._features(X), domain)

    def _learn(self, pair: DomainPair) -> None:
        raise NotImplementedError

    def _embed(self, X: Array, domain: Domain) -> Array:
        raise NotImplementedError

    def _classify(self, embedded: Array) -> Array:
        raise NotImplementedError


@dataclass(kw_only=True, eq=False)
class Adapter(Method):
    """A method in three parts: a learned embedding, its scaling, and a classifier."""

    classifier: Classifier = "softmax"
    scaling: Scaling = "none"

    def _adapt(self, pair: DomainPair) -> Embed:
        raise NotImplementedError

    def _learn(self, pair: DomainPair) -> None:
        # Rows that differ only in classifier or scaling share one embedding.
        settings = self.get_params() | {"classifier": None, "scaling": None}
        self.embed_ = pair.shared((type(self), *settings.items()), lambda: self._adapt(pair))
        source = self.embed_(pair.source)
        self._warn_if_capped(source.shape[1])
        self.scales_ = {}
        if self.scaling != "none":
            own = self.scaling == "domain"
            target = self.embed_(pair.target) if own else source
            self.scales_ = {"source": mean_and_spread(source), "target": mean_and_spread(target)}
        self.classifier_ = CLASSIFIERS[self.classifier](self._scale(source, "source"), pair.codes)

    def _warn_if_capped(self, width: int) -> None:
        asked = getattr(self, "components", None)
        if asked is not None and width < asked:
            warnings.warn(
                f"components = {asked} is more than the rank of the data allows; "
                f"it is capped at {width}.",
                stacklevel=5,
            )

    def _scale(self, embedded: Array, domain: Domain) -> Array:
        mean, spread = self.scales_.get(domain, (0.0, 1.0))
        return (embedded - mean) / spread

    def _embed(self, X: Array, domain: Domain) -> Array:
        return self._scale(self.embed_(X), domain)

    def _classify(self, embedded: Array) -> Array:
        return self.classifier_.predict(embedded)
