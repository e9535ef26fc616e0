from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from faultda.core.numerics import Array, class_means, renumbered, squared_distances
from faultda.core.pair import DomainPair
from faultda.methods.auto.grouping import class_axes, merge, overcluster
from faultda.methods.auto.naming import GroupNaming, Prototypes
from faultda.methods.auto.whitening import Whitener
from faultda.methods.base import Domain, Method

#: Target windows that are clustered; the others join the nearest group.
_MOST_CLUSTERED = 1500
#: A group less sure of its name than this leaves its windows to be named one by one.
_SURE = 0.7


@dataclass(kw_only=True, eq=False)
class Auto(Method):
    """Groups the target's windows, then names the groups together under one common shift.

    It brings its own features, and does not assume that the target holds every class.
    """

    preprocess = ("bands", "envelope")

    adapt: Annotated[
        bool, Field(description="false names each window by itself, on the same features.")
    ] = True

    def _learn(self, pair: DomainPair) -> None:
        blocks = renumbered(pair.column_blocks)
        means = class_means(pair.source, pair.codes)
        residuals = pair.source - means[pair.codes]
        self.whiten_ = Whitener(residuals, blocks, across_blocks=False)
        self.prototypes_ = Prototypes(self.whiten_(means), np.bincount(pair.codes), blocks)
        self.shift_ = np.zeros(means.shape[1])
        if not self.adapt:
            return

        X = pair.target[:: -(-len(pair.target) // _MOST_CLUSTERED)]
        # A first grouping shows how windows vary in the target, and sharpens the metric.
        groups = overcluster(Whitener(residuals, blocks, across_blocks=True)(X), len(means))
        pooled = np.vstack([residuals, X - class_means(X, groups)[groups]])
        self.metric_ = Whitener(pooled, blocks, across_blocks=True)
        Z = self.metric_(X)
        groups = merge(Z, overcluster(Z, len(means)), self.metric_(means))
        centres, sizes = class_means(X, groups), np.bincount(groups)
        named = GroupNaming(self.prototypes_, self.whiten_(centres), sizes).probabilities()

        # A class with no group keeps its mean, moved with the rest, so that a fault too rare to
        # form a group is not swallowed by one. Its zeros leave such windows to be named singly.
        absent = np.setdiff1d(np.arange(len(means)), named.argmax(axis=1))
        self.shift_ = np.average(centres - means[named.argmax(axis=1)], axis=0, weights=sizes)
        self.centres_ = self.metric_(np.vstack([centres, means[absent] + self.shift_]))
        self.centre_probabilities_ = np.vstack([named, np.zeros((len(absent), len(means)))])

    def predict_proba(self, X: ArrayLike) -> Array:
        """Shape (n, classes), in the order of `classes_`."""
        features = self._features(X)
        probabilities = np.zeros((len(features), len(self.classes_)))
        if self.adapt:
            groups = squared_distances(self.metric_(features), self.centres_).argmin(axis=1)
            probabilities = self.centre_probabilities_[groups]
        if (unsure := probabilities.max(axis=1) < _SURE).any():
            white = self.whiten_(features[unsure])
            probabilities[unsure] = self.prototypes_.window_probabilities(white)
        return probabilities

    def predict(self, X: ArrayLike) -> Array:
        codes = self.predict_proba(X).argmax(axis=1)
        return self.classes_[codes]

    def _embed(self, X: Array, domain: Domain) -> Array:
        """Along the class axes, with the target's common shift taken off."""
        shifted = X - self.shift_ if domain == "target" else X
        return self.whiten_(shifted) @ class_axes(self.prototypes_.means)
