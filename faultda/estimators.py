"""The contract with any estimator, built in or from outside: fit two domains, then predict."""

import inspect
from typing import Any

import numpy as np

from faultda.core.errors import InputError
from faultda.core.numerics import Array
from faultda.core.pair import DomainPair, Learner
from faultda.core.settings import Configurable


def checked_estimator(estimator: Any) -> Any:
    try:
        bound = inspect.signature(estimator.fit).bind("X_source", "y_source", "X_target")
        inspect.signature(estimator.predict).bind("X")
        # An ordinary classifier would take the target's features for sample weights.
        fits_two_domains = "sample_weight" not in bound.arguments
    except (AttributeError, TypeError):
        fits_two_domains = False
    if not fits_two_domains:
        raise InputError(
            f"{type(estimator).__name__} needs fit(X_source, y_source, X_target) and predict(X)."
        )
    if isinstance(estimator, Configurable):
        estimator.check_settings()
    return estimator


def fit_and_predict(estimator: Any, pair: DomainPair) -> Array:
    """Fit the estimator in place, and give its label for each target window."""
    if getattr(type(estimator), "fit", None) is Learner.fit:
        estimator.fit_pair(pair)
    else:
        # Copies, since an outside method may write into its arguments.
        estimator.fit(pair.source.copy(), pair.y_source.copy(), pair.target.copy())
    predicted = np.asarray(estimator.predict(pair.target.copy()))
    if predicted.shape != (len(pair.target),) or not np.isin(predicted, pair.classes).all():
        raise InputError("predict must give one of the source's labels for each window.")
    return predicted.astype(np.int64)
