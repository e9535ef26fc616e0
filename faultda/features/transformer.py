"""The kind of step that reads features, and learns how to rescale or select them."""

from dataclasses import dataclass
from typing import ClassVar

from numpy.typing import ArrayLike

from faultda.core.learner import Learner
from faultda.core.numerics import Array


@dataclass(kw_only=True, eq=False)
class Transformer(Learner):
    """Rescales or selects the features of the step before."""

    learns_from: ClassVar[str]

    @property
    def needs_target(self) -> bool:
        return False

    def transform(self, X: ArrayLike) -> Array:
        return self._transform(self._features(X))

    def kept_columns(self) -> Array | slice:
        return slice(None)

    def _transform(self, X: Array) -> Array:
        raise NotImplementedError
