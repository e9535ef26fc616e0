"""Rules for answering unknown, and the one that serves any method with an embedding."""

from typing import Any, Protocol

import numpy as np

from faultda.core.numerics import Array, class_means, squared_distances


class Rejection(Protocol):
    def covers(self, evidence: Any, codes: Array, /) -> Array:
        """For each window, whether it may keep the class that it was given."""


class Reach:
    """How far from its centre, in a method's embedding, each class still claims a window.

    The limit is the class's own scatter plus a `share` of the squared gap to its nearest neighbour,
    and covers every window of the source. A quarter is half the way there. With one fault left out
    of cwru, sqi-mfs or the spur gears, shares from 0.05 to 0.5 gave about the same mean H-score.
    """

    def __init__(self, embedded: Array, codes: Array, share: float) -> None:
        self._centres = class_means(embedded, codes)
        own = self._squared_offsets(embedded, codes)
        gaps = squared_distances(self._centres, self._centres)
        np.fill_diagonal(gaps, np.inf)
        self._limits = class_means(own[:, None], codes)[:, 0] + share * gaps.min(axis=1)
        np.maximum.at(self._limits, codes, own)

    def covers(self, embedded: Array, codes: Array) -> Array:
        """Whether each of (n, k) windows is within reach of the class that it was given."""
        return self._squared_offsets(embedded, codes) <= self._limits[codes]

    def _squared_offsets(self, embedded: Array, codes: Array) -> Array:
        return np.sum((embedded - self._centres[codes]) ** 2, axis=1)
