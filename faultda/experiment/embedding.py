"""A trial's windows before and after a method has embedded them, for figures."""

import base64
import io
from typing import NamedTuple

import numpy as np

from faultda.core.numerics import Array

_WINDOWS_A_CLASS = 25  # from each domain; more would only hide one another
_DIMENSIONS = 50


class Embedding(NamedTuple):
    before: Array
    after: Array
    labels: Array
    in_target: Array

    @classmethod
    def of(cls, before: Array, after: Array, y_source: Array, y_target: Array) -> "Embedding":
        """A few windows of each class, from rows that hold the source and then the target."""
        labels = np.r_[y_source, y_target]
        in_target = np.arange(len(labels)) >= len(y_source)
        groups = 2 * labels + in_target
        kept = np.concatenate([np.flatnonzero(groups == g)[:_WINDOWS_A_CLASS] for g in set(groups)])
        # Raw windows differ by their phase; their spectra show what a reader would compare.
        features = np.abs(np.fft.rfft(before[kept])) if before.ndim > 2 else before[kept]
        return cls(features.reshape(len(kept), -1), after[kept], labels[kept], in_target[kept])

    def reduced(self) -> "Embedding":
        """With principal components in place of more dimensions than a figure can use."""
        return self._replace(before=_principal(self.before), after=_principal(self.after))

    def as_text(self) -> str:
        buffer = io.BytesIO()
        np.savez_compressed(buffer, **self.reduced()._asdict())
        return base64.b64encode(buffer.getvalue()).decode()

    @classmethod
    def from_text(cls, text: str) -> "Embedding":
        return cls(**np.load(io.BytesIO(base64.b64decode(text))))


def _principal(X: Array) -> Array:
    if X.shape[1] > _DIMENSIONS:
        centred = X - X.mean(axis=0)
        values, vectors = np.linalg.eigh(centred @ centred.T)
        X = (vectors * np.sqrt(np.maximum(values, 0)))[:, : -_DIMENSIONS - 1 : -1]
    return X.astype(np.float32)
