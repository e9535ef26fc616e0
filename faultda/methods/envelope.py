from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from faultda.core.numerics import Array, class_means, one_hot
from faultda.core.pair import DomainPair
from faultda.methods.base import Domain, Method
from faultda.methods.reach import Rejection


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
        shown = class_means(one_hot(_parts(pair.source), pair.X.shape[1] + 1), pair.codes)
        healthy = np.isin(self.classes_, pair.context.healthy)
        levels = class_means(pair.source, pair.codes)
        faulty_first = levels - 2 * np.ptp(pair.source) * healthy[:, None]
        self.answers_ = np.append(faulty_first.argmax(axis=0), np.argmax(shown[:, -1] + healthy))

    def _rejection(self, pair: DomainPair) -> Rejection:
        return _TaughtParts(pair.source[~np.isin(pair.y_source, pair.context.healthy)])

    def _classify(self, evidence: Array) -> Array:
        return self.answers_[_parts(evidence)]

    def _embed(self, X: Array, domain: Domain) -> Array:
        return X


class _TaughtParts:
    """A window is known if it shows a part that some faulty window of the source shows."""

    def __init__(self, faulty: Array) -> None:
        self._taught = np.setdiff1d(_parts(faulty), faulty.shape[1])

    def covers(self, evidence: Array, codes: Array) -> Array:
        return np.isin(_parts(evidence), self._taught)


def _parts(X: Array) -> Array:
    """The column that names each window's part, or one past the last if none does."""
    return np.where(X.max(axis=1) > 0, X.argmax(axis=1), X.shape[1])
