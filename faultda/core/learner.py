"""The base of the built-in steps and methods that learn from two domains."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from faultda.core.context import Context
from faultda.core.errors import InputError
from faultda.core.numerics import Array
from faultda.core.pair import DomainPair
from faultda.core.settings import Configurable


class NotFitted(InputError, NotFittedError):
    """Caught by those who expect faultda's error, and by those who expect scikit-learn's."""


@dataclass(kw_only=True, eq=False)
class Learner(Configurable, BaseEstimator):
    """Learns from a labelled source and an unlabelled target."""

    #: "features" of shape (n, d), or raw "windows" of shape (n, channels, samples).
    takes: ClassVar[str] = "features"

    @property
    def needs_target(self) -> bool:
        """False if it can do without target windows, as `target: unseen` asks."""
        return True

    def fit(
        self,
        X_source: ArrayLike,
        y_source: ArrayLike,
        X_target: ArrayLike,
        context: Context | None = None,
    ) -> Self:
        """Learn from shapes (n_source, d), (n_source,) and (n_target, d)."""
        self.check_settings()
        source, labels = self._checked(X_source, "X_source"), np.asarray(y_source)
        if labels.shape != (len(source),):
            raise InputError(f"y_source must hold one label for each of {len(source)} windows.")
        if np.size(X_target):
            target = self._checked(X_target, "X_target", source.shape[1:])
        elif self.needs_target:
            raise InputError(f"{type(self).__name__} needs target windows, and X_target has none.")
        else:
            target = source[:0]
        self.n_features_in_, self.window_shape_ = source.shape[1], source.shape[1:]
        self._fit(DomainPair.of(source, labels, target, context))
        return self

    def fit_pair(self, pair: DomainPair) -> Self:
        """`fit`, on a pair as `faultda.features.chain.preprocess` gives it."""
        with pair.offered():
            return self.fit(pair.source, pair.y_source, pair.target)

    def _fit(self, pair: DomainPair) -> None:
        raise NotImplementedError

    def _features(self, X: ArrayLike) -> Array:
        if not hasattr(self, "window_shape_"):
            raise NotFitted(f"this {type(self).__name__} is not fitted yet; call fit first.")
        return self._checked(X, "X", self.window_shape_)

    def _checked(self, X: ArrayLike, name: str, shape: tuple[int, ...] | None = None) -> Array:
        raw = self.takes == "windows"
        axes = ("windows", "channels", "samples") if raw else ("windows", "features")
        array = np.asarray(X, dtype=np.float32 if raw else np.float64)
        if array.ndim != len(axes) or array.size == 0:
            raise InputError(f"{name} must have the shape ({', '.join(axes)}), not {array.shape}.")
        for axis, found, wanted in zip(axes[1:], array.shape[1:], shape or (), strict=False):
            if found != wanted:
                raise InputError(f"{name} has {found} {axis}, but the source has {wanted}.")
        if not np.isfinite(array).all():
            raise InputError(f"{name} holds NaN or infinite values.")
        return array
