"""The key `methods`: each table row, and the fits that it needs."""

import copy
import inspect
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from faultda.config.schema import Trials, mapping
from faultda.config.steps import build_chain, read_chain, step_name
from faultda.core import limits
from faultda.core.errors import InputError, MissingExtra, located, unknown
from faultda.core.estimators import checked_estimator, takes_windows
from faultda.core.names import find_name, folded
from faultda.core.scalars import as_json_data, as_plain_value
from faultda.core.settings import checked, checked_settings, setting_names
from faultda.features import Step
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
    most_trials: int | None = None
    from_python: bool = False
    #: Why it has no fits: an optional part of faultda is not installed.
    obstacle: str = ""

    def trials(self, asked: int) -> int:
        return min(asked, self.most_trials or asked)


def resolve_rows(spec: Any, preprocess: Any, estimators: Mapping[str, Any]) -> list[Row]:
    """The config's rows, then those handed over in Python."""
    with located("preprocess"):
        build_chain(read_chain(preprocess))
    rows = []
    with located("methods"):
        if isinstance(spec, list):
            spec = {str(name): name for name in spec}
        for name, row in mapping(spec or {}, "{MRMI: {method: mrmi}}").items():
            try:
                with located(name):
                    keys = (
                        {"method": row} if isinstance(row, str) else mapping(row, "{method: tca}")
                    )
                    rows.append(_row(name, keys, preprocess))
            except MissingExtra as error:
                rows.append(Row(name, (), obstacle=str(error)))
        for name, row in mapping(estimators, '{"Mine": Mine()}').items():
            with located(name):
                if folded(name) in {folded(other.name) for other in rows}:
                    raise InputError("the config has a row of this name; give yours another.")
                keys = dict(row) if isinstance(row, Mapping) else {"method": row}
                rows.append(replace(_row(name, keys, preprocess), from_python=True))
    return rows


def _row(name: str, settings: dict[str, Any], preprocess: Any) -> Row:
    if "method" not in settings:
        raise InputError("the key 'method' is missing.")
    keys = {key: settings.pop(key) for key in _ROW_KEYS if key in settings}
    method = keys["method"]
    if method is None or isinstance(method, str | int | float | list | dict):
        method = find_method(str(method))
    names, most = _setting_names(method), None
    if "trials" in settings and "trials" not in names:
        with located("trials"):
            most = checked(Trials, settings.pop("trials"))
    for key in settings.keys() - {*names}:
        raise unknown("key", key, [*_ROW_KEYS, "trials", *names])
    own = getattr(method, "preprocess", None)
    preprocess = keys.get("preprocess", own if isinstance(own, list | tuple) else preprocess)
    fits, selection = [_fit(method, settings, preprocess, {})], "fixed"
    if "grid" in keys:
        with located("select"):
            selection = find_name("value", keys.get("select", SELECTIONS[0]), SELECTIONS)
        with located("grid"):
            fits = [_fit(method, settings, preprocess, p) for p in _grid_points(keys["grid"])]
    elif "select" in keys:
        raise InputError("select needs a grid to choose from.")
    return Row(name, tuple(fits), selection, most)


def _grid_points(spec: Any) -> list[dict[str, Any]]:
    grid = mapping(spec, "{components: [10, 20]}")
    for key, values in grid.items():
        grid[key] = values = values.tolist() if hasattr(values, "tolist") else values
        if not isinstance(values, list | tuple | range) or not values:
            raise InputError(f"{key}: should be a list of values, not {values!r}.")
    if not grid or math.prod(map(len, grid.values())) > limits.GRID_POINTS:
        raise InputError(f"it must have from 1 to the limit of {limits.GRID_POINTS:,} points.")
    for key, values in grid.items():
        if len({str(as_plain_value(value)) for value in values}) < len(values):
            raise InputError(f"{key}: a value is listed twice.")
    return [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]


def _fit(method: Any, settings: dict[str, Any], preprocess: Any, point: dict[str, Any]) -> Fit:
    with located("preprocess"):
        chain = read_chain(point.get("preprocess", preprocess))
    settings = dict(settings)
    places = {name: (settings, name) for name in _setting_names(method)}
    for owner, step_settings in chain:
        for name in setting_names(owner):
            places[f"{step_name(owner)}.{name}"] = (step_settings, name)
    for key, value in point.items():
        if key != "preprocess":
            changed, name = places[_grid_key(key, list(places))]
            changed[name] = value
    estimator = checked_estimator(_built(method, settings))
    with located("preprocess"):
        steps = () if takes_windows(estimator) else build_chain(chain)
    return Fit(steps, estimator, as_json_data(as_plain_value(point)))


def _setting_names(method: Any) -> list[str]:
    """Of a class, or of an estimator that is already built."""
    if inspect.isclass(method):
        return setting_names(method)
    nested = getattr(method, "get_params", dict)
    try:
        return list(dict.fromkeys([*setting_names(type(method)), *nested()]))
    except AttributeError:  # it keeps its settings under other names
        return setting_names(type(method))


def _built(method: Any, settings: dict[str, Any]) -> Any:
    try:
        if inspect.isclass(method):
            return method(**checked_settings(method, settings))
        estimator = copy.deepcopy(method)
        if settings and hasattr(estimator, "set_params"):
            estimator.set_params(**settings)
        elif settings:
            kept = [name for name in _setting_names(method) if name not in settings]
            return type(method)(**{name: getattr(estimator, name) for name in kept}, **settings)
        return estimator
    except InputError:
        raise
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError(f"{error}.") from None


def _grid_key(key: str, names: Sequence[str]) -> str:
    """A step's setting is `psffc.features`, or `features` alone where only one step has it."""
    key = key.removeprefix("preprocess.")
    matches = [key] if key in names else [name for name in names if name.endswith(f".{key}")]
    if len(matches) != 1:
        raise unknown("setting", key, names)
    return matches[0]
