"""The two ways in which a fitted `auto` names windows, and with `reject` declines to."""

from typing import NamedTuple

import numpy as np

from faultda.core.context import UNKNOWN
from faultda.core.numerics import Array, softmax
from faultda.methods.auto.grouping import Grouping
from faultda.methods.auto.mixture import Mixture, Scene
from faultda.methods.auto.prototypes import BELIEVED, TEMPERATURE, Prototypes, cost_ratios
from faultda.methods.auto.unknown import believed_names

#: A window is in no group once it is twice as far from the centre as the median window is.
_STRAY_SQUARED = 4


class Evidence(NamedTuple):
    windows: Array
    scores: Array  #: for each window, the cost of each class or the log odds of each group
    probabilities: Array  #: of each class


class ByWindows:
    """Each window by itself, from the source alone."""

    shift = 0

    def __init__(self, source: Array, prototypes: Prototypes, reject: bool) -> None:
        self._prototypes = prototypes
        #: What a window's own noise costs it, even in the right class.
        self._least_cost = np.median(self._costs(source).min(axis=1)) if reject else 0

    def evidence(self, X: Array) -> Evidence:
        costs = self._costs(X)
        return Evidence(X, costs, softmax(-costs / TEMPERATURE))

    def covers(self, evidence: Evidence, codes: Array) -> Array:
        costs = np.maximum(evidence.scores - self._least_cost, 0)
        return cost_ratios(costs, costs.argmin(axis=1)) <= BELIEVED

    def _costs(self, X: Array) -> Array:
        return self._prototypes.costs(X, variance=1)


class ByGroups:
    """Each window as the group of the target that it falls in."""

    def __init__(self, scene: Scene, prototypes: Prototypes, reject: bool) -> None:
        groups, named = Grouping(scene, prototypes).named_groups(expect_unknown=reject)
        names = believed_names(named, prototypes, scene.healthy) if reject else named.names
        self._doubts, self._classes = named.doubts(), len(prototypes.means)
        unknown = names == UNKNOWN
        numbers = np.where(unknown, self._classes + np.cumsum(unknown) - 1, names)
        self._mixture = Mixture(scene, numbers[groups], trusted=True)
        offsets = prototypes.whiten(named.groups.centres) - prototypes.means[named.names]
        self.shift = offsets[named.names != UNKNOWN].mean(axis=0)

    def evidence(self, X: Array) -> Evidence:
        log_odds = self._mixture.log_odds(X)
        in_group = softmax(log_odds[:, : self._classes].astype(np.float64))
        return Evidence(X, log_odds, in_group @ self._doubts)

    def covers(self, evidence: Evidence, codes: Array) -> Array:
        near = self.squared_distances(evidence) <= _STRAY_SQUARED * self._mixture.usual
        return near & (evidence.scores.argmax(axis=1) < self._classes)

    def squared_distances(self, evidence: Evidence) -> Array:
        """From each window to the centre of its likeliest group."""
        return self._mixture.squared_distances(evidence.windows, evidence.scores.argmax(axis=1))
