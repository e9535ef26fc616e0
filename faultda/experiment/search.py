"""The score by which a search chooses among grid points, without target labels.

It is the sum of the two scores here, which scripts/compare_scores.py measured as the best.
"""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from faultda.core.context import UNKNOWN
from faultda.core.estimators import fit_estimator, predict_codes
from faultda.core.numerics import Array
from faultda.core.pair import DomainPair


class LabelFreeScore:
    """Reverse validation costs a second fit, but adds at most 1. So it waits until asked for."""

    def __init__(self, unfitted: Callable[[], Any], pair: DomainPair, predicted: Array) -> None:
        self._unfitted, self._pair, self._predicted = unfitted, pair, predicted
        with warnings.catch_warnings(action="ignore"):
            self._agreement = cluster_agreement(pair, predicted)
        self.ceiling = self._agreement + 1

    def in_full(self) -> float:
        with warnings.catch_warnings(action="ignore"):
            reverse = reverse_validation(self._unfitted(), self._pair, self._predicted)
        return self._agreement + reverse


def cluster_agreement(pair: DomainPair, predicted: Array) -> float:
    """Adjusted mutual information between the predictions and k-means of the target's features."""
    from sklearn.cluster import KMeans
    from sklearn.metrics import adjusted_mutual_info_score

    kmeans = KMeans(min(len(pair.classes), len(pair.target)), n_init=3, random_state=0)

    def cluster() -> Array:
        # Raw windows of one class differ in phase, so their spectra are what clusters.
        features = np.abs(np.fft.rfft(pair.target)) if pair.X.ndim == 3 else pair.target
        return kmeans.fit_predict(features.reshape(len(features), -1))

    clusters = pair.shared("target clusters", cluster)
    # Where a task is easy, many points of a grid predict alike.
    agreement = partial(adjusted_mutual_info_score, clusters, predicted)
    return float(pair.shared(("agreement", predicted), agreement))


def reverse_validation(unfitted: Any, pair: DomainPair, predicted: Array) -> float:
    """Accuracy on the source of the method fitted the other way, on the predicted labels."""
    if len(np.unique(predicted[predicted != UNKNOWN])) < 2:
        return float(np.mean(pair.y_source == predicted.max()))
    reverse = pair.reversed(predicted)
    guesses = predict_codes(fit_estimator(unfitted, reverse), pair.source, reverse.classes)
    return float(np.mean(guesses == pair.y_source))
