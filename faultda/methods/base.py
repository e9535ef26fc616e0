"""What every method is: an estimator that fits two domains and names target windows."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from faultda.core.context import UNKNOWN
from faultda.core.errors import InputError
from faultda.core.learner import Learner
from faultda.core.names import find_name
from faultda.core.numerics import Array
from faultda.core.pair import DomainPair
from faultda.methods.reach import Reach, Rejection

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

    #: With `reject`, how far towards its nearest neighbour a class claims windows; see `Reach`.
    _reach_share: ClassVar[float] = 0.25

    reject: Annotated[
        bool, Field(description="true lets it answer unknown for a window unlike every class.")
    ] = False

    def _fit(self, pair: DomainPair) -> None:
        self.classes_ = pair.classes
        if len(self.classes_) < 2:
            raise InputError("the source holds one class; a classifier needs at least two.")
        if self.reject and UNKNOWN in self.classes_.tolist():
            raise InputError(
                f"with reject, {UNKNOWN} means unknown; give that class another label."
            )
        self.check_size(len(pair.X), pair.X[0].size)
        self._learn(pair)
        self.rejection_ = self._rejection(pair) if self.reject else None

    def check_size(self, windows: int, features: int) -> None:
        """Refuse a problem that would not fit in memory."""

    def predict(self, X: ArrayLike) -> Array:
        """The label of each of (n, d) target windows, or −1 for unknown."""
        evidence = self._evidence(self._features(X))
        codes = self._classify(evidence)
        if self.rejection_ is not None:
            codes = np.where(self.rejection_.covers(evidence, codes), codes, UNKNOWN)
        if UNKNOWN not in codes:
            return self.classes_[codes]
        numbers = self.classes_.dtype.kind in "iuf"
        return np.append(self.classes_ if numbers else self.classes_.astype(object), UNKNOWN)[codes]

    def transform(self, X: ArrayLike, domain: Domain = "target") -> Array:
        """The (n, k) embedding of (n, d) windows from one domain."""
        side: Any = find_name("domain", domain, get_args(Domain))
        return self._embed(self._features(X), side)

    def _evidence(self, X: Array) -> Any:
        """What both `_classify` and the rejection decide from."""
        return self._embed(X, "target")

    def _rejection(self, pair: DomainPair) -> Rejection:
        return Reach(self._embed(pair.source, "source"), pair.codes, self._reach_share)

    def _learn(self, pair: DomainPair) -> None:
        raise NotImplementedError

    def _embed(self, X: Array, domain: Domain) -> Array:
        raise NotImplementedError

    def _classify(self, evidence: Any, /) -> Array:
        """Positions in `classes_`."""
        raise NotImplementedError
