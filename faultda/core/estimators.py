"""The contract with any estimator, built in or from outside, and the one route that fits it."""

import inspect
from typing import Any

import numpy as np

from faultda.core.context import UNKNOWN
from faultda.core.errors import InputError
from faultda.core.numerics import Array
from faultda.core.pair import DomainPair
from faultda.core.settings import Configurable


def checked_estimator(estimator: Any) -> Any:
    try:
        keywords = if_accepted(estimator.fit, context=None)
        bound = inspect.signature(estimator.fit).bind(
            "X_source", "y_source", "X_target", **keywords
        )
        inspect.signature(estimator.predict).bind("X")
        # An ordinary classifier would take the target's features for sample weights.
        fits_two_domains = "sample_weight" not in bound.arguments
    except (AttributeError, TypeError):
        fits_two_domains = False
    if not fits_two_domains:
        raise InputError(
            f"{type(estimator).__name__} needs fit(X_source, y_source, X_target) and predict(X)."
        )
    if (takes := getattr(estimator, "takes", "features")) not in ("features", "windows"):
        raise InputError(f'takes must be "features" or "windows", not {takes!r}.')
    if isinstance(estimator, Configurable):
        estimator.check_settings()
    return estimator


def takes_windows(estimator: Any) -> bool:
    return getattr(estimator, "takes", None) == "windows"


def fit_estimator(estimator: Any, pair: DomainPair) -> Any:
    """Fit in place. It gets copies, since an outside method may write into its arguments."""
    arrays = pair.source.copy(), pair.y_source.copy(), pair.target.copy()
    with pair.offered():
        estimator.fit(*arrays, **if_accepted(estimator.fit, context=pair.context))
    return estimator


def predict_codes(estimator: Any, X: Array, classes: Array) -> Array:
    predicted = np.asarray(estimator.predict(X.copy()))
    if predicted.shape != (len(X),) or not np.isin(predicted, [*classes, UNKNOWN]).all():
        raise InputError("predict must give one of the source's labels, or -1, for each window.")
    return predicted.astype(np.int64)


def embed(estimator: Any, X: Array, domain: str) -> Array:
    if not hasattr(estimator, "transform"):
        raise InputError("the method has no transform.")
    embedded = estimator.transform(X.copy(), **if_accepted(estimator.transform, domain=domain))
    return np.asarray(embedded, dtype=np.float64).reshape(len(X), -1)


def if_accepted(function: Any, **keywords: Any) -> dict[str, Any]:
    """Those of the keywords that the function names."""
    parameters = inspect.signature(function).parameters
    return {name: value for name, value in keywords.items() if name in parameters}
