from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from faultda.core.context import UNKNOWN
from faultda.core.numerics import Array, one_hot
from faultda.core.pair import DomainPair
from faultda.methods.base import Domain, Method


@dataclass(kw_only=True, eq=False)
class EnvelopeAnalysis(Method):
    """Bearing evidence alone, as `diagnose --bearing` uses it. It needs windows of 30 turns of the
    shaft or more, and cannot tell two sizes of one fault apart.

    The source only says which label goes with each part. A window that shows no part gets the
    healthy label, or is unknown with `reject`; so is one whose part no source class shows.
    """

    preprocess: ClassVar[tuple[str, ...]] = ("evidence",)

    @property
    def needs_target(self) -> bool:
        return False

    def _learn(self, pair: DomainPair) -> None:
        members = pair.codes == np.arange(len(self.classes_))[:, None]
        members = members / members.sum(axis=1, keepdims=True)
        shown = members @ one_hot(_parts(pair.source), pair.X.shape[1] + 1)
        healthy = np.isin(self.classes_, pair.context.healthy)
        faulty_first = members @ pair.source - 2 * np.ptp(pair.source) * healthy[:, None]
        self.answers_ = np.append(faulty_first.argmax(axis=0), np.argmax(shown[:, -1] + healthy))
        if self.reject:
            self.answers_[np.append(~shown[~healthy, :-1].any(axis=0), True)] = UNKNOWN

    def _learn_reach(self, pair: DomainPair) -> None:
        """The evidence has its own way to answer unknown."""

    def _codes(self, X: Array) -> Array:
        return self.answers_[_parts(X)]

    def _embed(self, X: Array, domain: Domain) -> Array:
        return X


def _parts(X: Array) -> Array:
    """The column that names each window's part, or one past the last if none does."""
    return np.where(X.max(axis=1) > 0, X.argmax(axis=1), X.shape[1])
