"""The key `vary`: one copy of the config for each combination of values."""

import copy
import itertools
import math
from collections.abc import Mapping
from typing import Any

from faultda.config.schema import mapping
from faultda.core import limits
from faultda.core.errors import InputError, located
from faultda.core.names import find_name
from faultda.core.scalars import as_plain_value


def variants(raw: Mapping[str, Any]) -> list[tuple[dict[str, Any], dict[str, Any]]]:
    """Pairs of the varied values as tables show them, and the config that has them."""
    axes = {}
    for path, values in mapping(raw.get("vary") or {}, "{domains.B.snr_db: [0, 4]}").items():
        with located(path):
            if path == "metric":
                raise InputError("every run has every metric; choose one with --metric.")
            axes[path] = _named_values(values)
    if math.prod(map(len, axes.values())) > limits.VARIANTS:
        raise InputError(f"more than the limit of {limits.VARIANTS:,} combinations.")
    result = []
    for combination in itertools.product(*(axis.items() for axis in axes.values())):
        varied = copy.deepcopy({key: value for key, value in raw.items() if key != "vary"})
        for path, (_, value) in zip(axes, combination, strict=True):
            with located(path):
                _assign(varied, path, copy.deepcopy(value))
        result.append((dict(zip(axes, (name for name, _ in combination), strict=True)), varied))
    return result


def value_text(value: Any) -> str:
    """A config value, written compactly as in YAML."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key}: {value_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(value_text, value)) + "]"
    return "null" if value is None else str(value)


def _named_values(values: Any) -> dict[Any, Any]:
    """A list of values, or a mapping from the name to show to the value."""
    if not isinstance(values, Mapping | list | tuple) or not values:
        raise InputError(f"should be a list of values, not {values!r}.")
    if isinstance(values, Mapping):
        return {str(name): value for name, value in values.items()}
    named = {}
    for value in values:
        number = as_plain_value(value)
        named[number if type(number) in (int, float) else value_text(value)] = value
    if len(named) < len(values):
        raise InputError("a value is listed twice.")
    return named


def _assign(owner: Any, path: str, value: Any, parent: str = "") -> None:
    """Set a dotted path. Names may hold dots themselves, so existing keys are matched first."""
    if isinstance(owner, list):
        _assign_in_chain(owner, path, value)
        return
    if not isinstance(owner, dict):
        raise InputError(f"'{parent}' is not a mapping, so it has no '{path}'.")
    keys = {str(key): key for key in owner}
    if isinstance(owner.get("grid"), dict) and path in owner["grid"]:
        raise InputError(f"the grid of '{parent}' sets '{path}' too; keep one of the two.")
    if path in keys or "." not in path:
        owner[keys.get(path, path)] = value
        return
    prefixes = [name for name in keys if path.startswith(f"{name}.")]
    name = max(prefixes, key=len) if prefixes else path.partition(".")[0]
    key = keys[find_name("key", name, keys)]
    if isinstance(owner[key], str) and (key == "dataset" or parent == "methods"):
        owner[key] = {"name" if key == "dataset" else "method": owner[key]}
    _assign(owner[key], path[len(name) + 1 :], value, name)


def _assign_in_chain(chain: list[Any], path: str, value: Any) -> None:
    """`preprocess.psffc.features` reaches the step of that name."""
    name, _, setting = path.partition(".")
    if not setting:
        raise InputError("a list is varied as a whole; to vary one class, write it as a mapping.")
    names = [str(next(iter(step), "") if isinstance(step, dict) else step) for step in chain]
    name = find_name("step", name, names)
    step = chain[names.index(name)]
    settings = mapping(step[name] or {}, "{level: 4}") if isinstance(step, dict) else {}
    chain[names.index(name)] = {name: settings | {setting: value}}
