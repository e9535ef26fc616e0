"""What every method is: an estimator that fits two domains and names target windows."""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

from numpy.typing import ArrayLike
from pydantic import Field

from faultda.core.errors import InputError
from faultda.core.numerics import Array
from faultda.core.pair import DomainPair, Learner

Components = Annotated[int, Field(ge=1, description="Dimensions of the embedding (k).")]
ClassComponents = Annotated[
    int | None,
    Field(ge=1, description="Dimensions of the embedding; null is one fewer than the classes."),
]
Ridge = Annotated[float, Field(gt=0, description="Weight of the norm penalty (λ, μ or σ).")]
Manifold = Annotated[float, Field(ge=0, description="Weight of the graph Laplacian (γ).")]
Neighbours = Annotated[int, Field(ge=1, description="Neighbours of a window in the graph.")]
Rounds = Annotated[int, Field(ge=1, le=1000, description="Solves, each refining the last.")]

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
