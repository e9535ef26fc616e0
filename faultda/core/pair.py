"""All that a step or method may learn from. Target labels have no place in it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from faultda.core.errors import InputError
from faultda.core.memo import Memo
from faultda.core.numerics import Array
from faultda.core.settings import Configurable

T = TypeVar("T")


def as_features(X: ArrayLike, name: str, width: int | None = None) -> Array:
    """`X` as a finite float matrix of shape (windows, features)."""
    matrix = np.asarray(X, dtype=np.float64)
    if matrix.ndim != 2 or matrix.size == 0:
        raise InputError(f"{name} must have the shape (windows, features), not {matrix.shape}.")
    if width is not None and matrix.shape[1] != width:
        raise InputError(f"{name} has {matrix.shape[1]} features, but the source has {width}.")
    if not np.isfinite(matrix).all():
        raise InputError(f"{name} holds NaN or infinite values.")
    return matrix


@dataclass(eq=False)
class DomainPair:
    """Features of both domains, source rows first, and the source's labels."""

    X: Array
    y_source: Array
    memo: Memo = field(default_factory=Memo)
    #: For each column, the channel and kind of feature that it belongs to, where that is known.
    blocks: Array | None = None

    @classmethod
    def of(cls, X_source: ArrayLike, y_source: ArrayLike, X_target: ArrayLike) -> Self:
        source = as_features(X_source, "X_source")
        target = as_features(X_target, "X_target", source.shape[1])
        labels = np.asarray(y_source)
        if labels.shape != (len(source),):
            raise InputError(f"y_source must hold one label for each of {len(source)} windows.")
        return cls(np.vstack([source, target]), labels)

    @property
    def n_source(self) -> int:
        return len(self.y_source)

    @property
    def source(self) -> Array:
        return self.X[: self.n_source]

    @property
    def target(self) -> Array:
        return self.X[self.n_source :]

    @property
    def column_blocks(self) -> Array:
        return np.zeros(self.X.shape[1], dtype=np.intp) if self.blocks is None else self.blocks

    @property
    def classes(self) -> Array:
        return np.unique(self.y_source)

    @property
    def codes(self) -> Array:
        """The source labels as positions in `classes`."""
        return np.searchsorted(self.classes, self.y_source)

    def shared(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something of these features once, for every step or method that asks."""
        return self.memo.get((self, key), compute)


@dataclass(kw_only=True, eq=False)
class Learner(Configurable):
    """A step or method that learns from a labelled source and an unlabelled target."""

    def fit(self, X_source: ArrayLike, y_source: ArrayLike, X_target: ArrayLike) -> Self:
        """Learn from shapes (n_source, d), (n_source,) and (n_target, d)."""
        return self.fit_pair(DomainPair.of(X_source, y_source, X_target))

    def fit_pair(self, pair: DomainPair) -> Self:
        """As `fit`, reusing what others have already computed from the same pair."""
        self.check_settings()
        self.n_features_in_ = pair.X.shape[1]
        self._fit(pair)
        return self

    def _fit(self, pair: DomainPair) -> None:
        raise NotImplementedError

    def _features(self, X: ArrayLike) -> Array:
        if not hasattr(self, "n_features_in_"):
            raise InputError(f"this {type(self).__name__} is not fitted yet; call fit first.")
        return as_features(X, "X", self.n_features_in_)
