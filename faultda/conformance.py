"""What every method must do. Run it on your own: `check_method(MyMethod())`."""

import copy
import pickle
import warnings
from collections.abc import Callable
from typing import Any

import cloudpickle
import numpy as np

from faultda.core.context import UNKNOWN, Context
from faultda.core.estimators import checked_estimator, if_accepted, takes_windows
from faultda.core.numerics import Array
from faultda.experiment.fingerprint import Fingerprints

Problem = tuple[Array, Array, Array]
_SAMPLES = 1024


def _problem(
    estimator: Any, sizes: tuple[int, ...] = (40, 20, 15), features: int = 12
) -> tuple[Problem, Array]:
    """Well separated classes with a small shift between the domains, and the target's labels."""
    rng = np.random.default_rng(0)
    centres = 4 + 6 * np.eye(len(sizes))[:, np.arange(features) % len(sizes)]
    labels = np.repeat(np.arange(len(sizes)), sizes)
    y_source, y_target = rng.permutation(labels), rng.permutation(labels)
    if takes_windows(estimator):
        return (_tones(y_source, 1.0, rng), y_source, _tones(y_target, 1.02, rng)), y_target
    source, target = (
        centres[y] + rng.normal(size=(len(y), features)) for y in (y_source, y_target)
    )
    return (source / 20, y_source, (target + 0.3) / 20), y_target


def _tones(labels: Array, speed: float, rng: np.random.Generator) -> Array:
    """Raw windows of one channel: noise, and a band of tones that each class has to itself."""
    cycles = speed * (0.02 * 2.0 ** labels[:, None, None]) * np.linspace(0.9, 1.1, 9)[:, None]
    phases = cycles * np.arange(_SAMPLES) + rng.random(cycles.shape)
    tones = np.sin(2 * np.pi * phases).sum(axis=1, keepdims=True) / 2
    return (tones + 0.3 * rng.normal(size=tones.shape)).astype(np.float32)


def _fitted(estimator: Any, problem: Problem) -> Any:
    fresh = copy.deepcopy(estimator)
    _fit(fresh, problem)
    return fresh


def _fit(estimator: Any, problem: Problem) -> Any:
    source, y_source, target = problem
    context = Context(
        rate_hz=12_000.0,
        rpm=np.full(len(source) + len(target), 1800.0),
        domains=np.zeros(len(source), dtype=np.intp),
        shots=np.zeros(len(source), dtype=bool),
        blocks=None if takes_windows(estimator) else np.zeros(source.shape[1], dtype=np.intp),
    )
    return estimator.fit(source, y_source, target, **if_accepted(estimator.fit, context=context))


def _require(holds: Any, expectation: str) -> None:
    if not holds:
        raise AssertionError(expectation)


def _require_usable(estimator: Any, problem: Problem) -> None:
    fitted, (_, y_source, target) = _fitted(estimator, problem), problem
    predicted = np.asarray(fitted.predict(target))
    _require(predicted.shape == (len(target),), "predict must give one label for each window")
    _require(
        np.isin(predicted, [*y_source, UNKNOWN]).all(), "predict must give source labels or -1"
    )
    if hasattr(fitted, "transform"):
        embedded = np.asarray(fitted.transform(target))
        _require(len(embedded) == len(target), "transform must give one row for each window")
        _require(
            np.isrealobj(embedded) and np.isfinite(embedded).all(),
            "transform must be finite and real",
        )


def fit_returns_the_estimator(estimator: Any) -> None:
    fresh = copy.deepcopy(estimator)
    _require(_fit(fresh, _problem(estimator)[0]) is fresh, "fit must return self")


def fit_keeps_the_settings(estimator: Any) -> None:
    unfitted = checked_estimator(copy.deepcopy(estimator))
    before, after = vars(unfitted), vars(_fitted(unfitted, _problem(estimator)[0]))
    describe = Fingerprints().describe
    for name, value in after.items():
        if not (name.endswith("_") or name.startswith("_")):
            _require(name in before, f"fitted state must end in an underscore: {name}")
            _require(
                describe(before[name]) == describe(value), f"fit must not change the setting {name}"
            )


def fit_leaves_its_arguments_alone(estimator: Any) -> None:
    problem, untouched = _problem(estimator)[0], _problem(estimator)[0]
    _fitted(estimator, problem).predict(problem[2])
    _require(
        all(map(np.array_equal, problem, untouched)),
        "fit and predict must not write to their arguments",
    )


def learns_an_easy_shift(estimator: Any) -> None:
    problem, truth = _problem(estimator)
    accuracy = np.mean(_fitted(estimator, problem).predict(problem[2]) == truth)
    _require(accuracy >= 0.9, f"it must name 90% of well separated classes, not {accuracy:.0%}")


def repeats_itself(estimator: Any) -> None:
    problem, probes = _problem(estimator)[0], _probes(estimator)
    first, second = (
        _fitted(estimator, problem),
        _fitted(estimator, _problem(estimator, (9, 30, 9, 9))[0]),
    )
    _fit(second, problem)
    _require(
        np.array_equal(first.predict(probes), second.predict(probes)),
        "a fit must depend on its data and settings alone; seed what is random",
    )


def predicts_new_windows_one_by_one(estimator: Any) -> None:
    fitted, probes = _fitted(estimator, _problem(estimator)[0]), _probes(estimator)
    singly = [fitted.predict(probe[None])[0] for probe in probes]
    _require(
        np.array_equal(fitted.predict(probes), singly),
        "a prediction must not depend on the other windows of the call",
    )


def _probes(estimator: Any) -> Array:
    """Windows between the classes, where any difference between two fits shows."""
    source = _problem(estimator)[0][0]
    return (source[:40] + source[-40:]) / 2


def keeps_the_labels_it_was_given(estimator: Any) -> None:
    source, y_source, target = _problem(estimator)[0]
    _require_usable(estimator, (source, np.array([9, 2, 5])[y_source], target))


def survives_pickling(estimator: Any) -> None:
    fitted = _fitted(pickle.loads(cloudpickle.dumps(estimator)), _problem(estimator)[0])
    twin = pickle.loads(cloudpickle.dumps(fitted))
    _require(
        np.array_equal(fitted.predict(_probes(estimator)), twin.predict(_probes(estimator))),
        "a pickled copy must predict alike",
    )


def takes_more_features_than_windows(estimator: Any) -> None:
    _require_usable(estimator, _problem(estimator, (8, 6, 6), features=90)[0])


def takes_constant_and_repeated_features(estimator: Any) -> None:
    source, y_source, target = _problem(estimator)[0]
    source, target = (
        np.concatenate([X, X[:, :3], 0 * X[:, :1], 0 * X[:, :1] + 1], axis=1)
        for X in (source, target)
    )
    _require_usable(estimator, (source, y_source, target))


def takes_a_class_of_one_window(estimator: Any) -> None:
    _require_usable(estimator, _problem(estimator, (30, 20, 1))[0])


def takes_two_classes_and_a_target_of_one(estimator: Any) -> None:
    (source, y_source, target), truth = _problem(estimator, (30, 20))
    _require_usable(estimator, (source, y_source, target[truth == 0]))


CHECKS: tuple[Callable[[Any], None], ...] = (
    fit_returns_the_estimator,
    fit_keeps_the_settings,
    fit_leaves_its_arguments_alone,
    learns_an_easy_shift,
    repeats_itself,
    predicts_new_windows_one_by_one,
    keeps_the_labels_it_was_given,
    survives_pickling,
    takes_more_features_than_windows,
    takes_constant_and_repeated_features,
    takes_a_class_of_one_window,
    takes_two_classes_and_a_target_of_one,
)


def check_method(estimator: Any) -> None:
    """Run every check on an unfitted estimator; one AssertionError lists all that fail."""
    failures = []
    for check in CHECKS:
        try:
            with warnings.catch_warnings(action="ignore"):
                check(estimator)
        except Exception as error:
            failures.append(f"{check.__name__}: {type(error).__name__}: {error}")
    _require(not failures, "\n".join(failures))
