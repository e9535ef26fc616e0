"""A target that pools several shaft speeds is adapted to one speed at a time.

Each speed shifts the features in its own way, so together they would show one class as several.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from faultda.core.numerics import Array
from faultda.methods.auto.classifiers import ByGroups, Evidence

#: Speeds within this ratio of one another are one working condition, as a motor's loads are.
_SAME_SPEED = 1.1


def speed_numbers(rpm: Array) -> Array:
    """For each window, the number of its speed from the slowest up. A slow sweep is one speed."""
    speeds = np.unique(rpm)
    return np.searchsorted(speeds[1:][speeds[1:] > _SAME_SPEED * speeds[:-1]], rpm, side="right")


class PooledEvidence(NamedTuple):
    at_each_speed: list[Evidence]
    nearest: tuple[Array, Array]  #: for each window, the place of its speed and its own
    probabilities: Array


class BySpeeds:
    """Each window as the speed names it whose groups it lies nearest to."""

    def __init__(self, speeds: Sequence[ByGroups]) -> None:
        self._speeds = speeds
        self.shift = np.mean([speed.shift for speed in speeds], axis=0)

    def evidence(self, X: Array) -> PooledEvidence:
        each = [speed.evidence(X) for speed in self._speeds]
        distances = list(map(ByGroups.squared_distances, self._speeds, each))
        nearest = np.argmin(distances, axis=0), np.arange(len(X))
        return PooledEvidence(each, nearest, np.array([e.probabilities for e in each])[nearest])

    def covers(self, evidence: PooledEvidence, codes: Array) -> Array:
        each = zip(self._speeds, evidence.at_each_speed, strict=True)
        return np.array([speed.covers(own, codes) for speed, own in each])[evidence.nearest]
