"""The keys `methods` and `preprocess`: each table row, and the fits that it needs."""

import copy
import inspect
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from faultda.config.schema import mapping
from faultda.core import limits
from faultda.core.errors import InputError, located, unknown
from faultda.core.estimators import checked_estimator, takes_windows
from faultda.core.names import find_name
from faultda.core.scalars import as_plain_value
from faultda.core.settings import checked_settings, setting_names
from faultda.features import STEPS, Step
from faultda.features.chain import split_chain
from faultda.methods import find_method

SELECTIONS = ("label-free", "oracle", "all")
_ROW_KEYS = ("method", "preprocess", "grid", "select")


@dataclass(frozen=True)
class Fit:
    """An unfitted estimator after a chain of steps, and the grid point that it stands for."""

    steps: tuple[Step, ...]
    estimator: Any
    point: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Row:
    name: str
    fits: tuple[Fit, ...]
    selection: str = "fixed"


def resolve_rows(spec: Any, preprocess: Any, estimators: Mapping[str, Any]) -> list[Row]:
    """The config's rows, then one for each estimator handed over in Python."""
    with located("preprocess"):
        _steps(preprocess)
    rows = {}
    with located("methods"):
        if isinstance(spec, list):
            spec = {str(name): name for name in spec}
        for name, row in mapping(spec or {}, "{MRMI: {method: mrmi}}").items():
            with located(name):
                rows[name] = _row(name, row, preprocess)
        for name, estimator in estimators.items():
            with located(name):
                estimator = estimator() if inspect.isclass(estimator) else copy.deepcopy(estimator)
                steps = _steps(_own_preprocess(estimator, preprocess))
                rows[name] = Row(name, (Fit(steps, checked_estimator(estimator)),))
        if not rows:
            raise InputError("name at least one method, such as {MRMI: {method: mrmi}}.")
    return list(rows.values())


def _own_preprocess(method: Any, default: Any) -> Any:
    if takes_windows(method):
        return []
    own = getattr(method, "preprocess", None)
    return own if isinstance(own, list | tuple) else default


def _row(name: str, spec: Any, preprocess: Any) -> Row:
    settings = {"method": spec} if isinstance(spec, str) else mapping(spec, "{method: mrmi}")
    if "method" not in settings:
        raise InputError("the key 'method' is missing.")
    method = find_method(str(settings["method"]))
    for key in settings:
        if key not in (valid := [*_ROW_KEYS, *setting_names(method)]):
            raise unknown("key", key, valid)
    keys = {key: settings.pop(key) for key in _ROW_KEYS if key in settings}
    preprocess = keys.get("preprocess", _own_preprocess(method, preprocess))
    if "grid" not in keys:
        if "select" in keys:
            raise InputError("select needs a grid to choose from.")
        return Row(name, (_fit(method, settings, preprocess, {}),))
    with located("select"):
        selection = find_name("value", keys.get("select", SELECTIONS[0]), SELECTIONS)
    _fit(method, settings, preprocess, {})
    with located("grid"):
        points = _grid_points(keys["grid"])
        return Row(name, tuple(_fit(method, settings, preprocess, p) for p in points), selection)


def _grid_points(spec: Any) -> list[dict[str, Any]]:
    grid = mapping(spec, "{components: [10, 20]}")
    for key, values in grid.items():
        if not isinstance(values, list | tuple) or not values:
            raise InputError(f"{key}: should be a list of values, not {values!r}.")
        if len({str(as_plain_value(value)) for value in values}) < len(values):
            raise InputError(f"{key}: a value is listed twice.")
    size = math.prod(map(len, grid.values()))
    if not grid or size > limits.GRID_POINTS:
        raise InputError(f"it must have from 1 to the limit of {limits.GRID_POINTS:,} points.")
    return [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]


def _fit(method: type, settings: dict[str, Any], preprocess: Any, point: dict[str, Any]) -> Fit:
    with located("preprocess"):
        chain = _chain(point.get("preprocess", preprocess))
    settings = dict(settings)
    places = {name: (settings, name) for name in setting_names(method)}
    for step, step_settings in chain:
        for name in setting_names(STEPS[step]):
            places[f"{step}.{name}"] = (step_settings, name)
    for key, value in point.items():
        if key != "preprocess":
            owner, name = places[_grid_key(key, list(places))]
            owner[name] = value
    settings = checked_settings(method, settings)
    try:
        estimator = method(**settings)
    except InputError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(f"{error}.") from None
    with located("preprocess"):
        steps = _build(chain)
    return Fit(steps, checked_estimator(estimator), as_plain_value(point))


def _grid_key(key: str, names: Sequence[str]) -> str:
    """A step's setting is `psffc.features`, or `features` alone where only one step has it."""
    key = key.removeprefix("preprocess.")
    matches = [key] if key in names else [name for name in names if name.endswith(f".{key}")]
    if len(matches) != 1:
        raise unknown("setting", key, names)
    return matches[0]


def _steps(spec: Any) -> tuple[Step, ...]:
    return _build(_chain(spec))


def _chain(spec: Any) -> list[tuple[str, dict[str, Any]]]:
    chain = []
    for entry in spec if isinstance(spec, list | tuple) else [spec]:
        step = {entry: {}} if isinstance(entry, str) else mapping(entry, "{modwpt: {level: 4}}")
        if len(step) != 1:
            raise InputError("a step with settings is written {modwpt: {level: 4}}.")
        [(name, settings)] = step.items()
        name = find_name("step", name, STEPS)
        with located(name):
            chain.append((name, mapping(settings or {}, "{level: 4}")))
    return chain


def _build(chain: Sequence[tuple[str, dict[str, Any]]]) -> tuple[Step, ...]:
    steps = []
    for name, settings in chain:
        with located(name):
            steps.append(STEPS[name](**checked_settings(STEPS[name], settings)))
    split_chain(steps)
    return tuple(steps)
