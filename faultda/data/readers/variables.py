"""The signals among nested variables, with the names, units and rates that stand beside them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from faultda.core.names import folded
from faultda.data.columns import Column, Contents
from faultda.data.rates import stated_rate
from faultda.data.shapes import array_columns, path
from faultda.data.units import stated_unit, unit_in_name

#: Beside a longer array, one shorter than this is a setting (RPM, a calibration), not a signal.
_SHORTEST_SIGNAL = 64
_NAME_KEY = re.compile(
    r"((channel|chan|ch|signal|column|long)[ _]?)?(name|title)s?|channels|columns|legend"
    r"|block\d+_items"
)
Facts = Mapping[str, Any]


@dataclass(frozen=True)
class Described:
    """An array with properties of its own."""

    values: Any
    facts: Facts


def from_variables(variables: Mapping[str, Any]) -> Contents:
    found = list(_columns("", variables, ()))
    longest = max((len(column.values) for column in found), default=0)
    kept = [c for c in found if len(c.values) >= max(min(longest, _SHORTEST_SIGNAL), 1)]
    if len(kept) == 1:
        return Contents([replace(kept[0], name=kept[0].name or "1", number=1)])
    # A name that several signals share, such as that of the run, tells none of them apart.
    uses = Counter(column.name for column in kept if column.aliases and not column.is_axis)
    return Contents(
        [
            replace(c, name=c.aliases[0], aliases=())
            if c.aliases and (uses[c.name] != 1 or c.is_axis)
            else c
            for c in kept
        ]
    )


def _columns(name: str, value: Any, scopes: tuple[Facts, ...]) -> Iterator[Column]:
    """Every vector inside a variable, by its path. `scopes` hold the facts, the nearest first."""
    if isinstance(value, np.ndarray) and value.dtype.names:
        value = {field: value[field] for field in value.dtype.names}
    if isinstance(value, Described):
        yield from _columns(name, value.values, (value.facts, *scopes) if value.facts else scopes)
    elif isinstance(value, Mapping):
        facts = dict(_facts(value))
        for key, part in value.items():
            yield from _columns(path(name, key), part, (facts, *scopes))
    elif isinstance(value, list) and not all(map(np.isscalar, value)):
        for number, part in enumerate(value, 1):
            yield from _columns(path(name, number), part, _for_item(scopes, number, len(value)))
    elif isinstance(value, np.ndarray | list):
        array = np.atleast_1d(np.squeeze(value))
        if array.dtype.kind in "mM" and array.ndim == 1 and array.size:
            seconds = (array - array[0]) / np.timedelta64(1, "s")
            yield Column(name, None, seconds, aliases=(name, "time"), unit="s", hidden=True)
        elif array.dtype.kind in "fiuc" and array.size:
            columns = list(array_columns(name, array))
            for column in columns:
                yield _described(column, _for_item(scopes, column.number, len(columns)))


def as_fact(value: Any) -> Any:
    """A text or a number, or a short list of them; None for anything else."""
    if isinstance(value, np.ndarray | np.generic) and value.size < _SHORTEST_SIGNAL:
        value = np.squeeze(value).tolist()
    if isinstance(value, list) and len(value) <= 4 * _SHORTEST_SIGNAL:
        return [as_fact(item) for item in value] or None
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return value if isinstance(value, str | int | float) else None


def _facts(struct: Mapping[str, Any], name: str = "") -> Iterator[tuple[str, Any]]:
    """Its own, and those of the structs of settings inside it."""
    for key, part in struct.items():
        if isinstance(part, Mapping) and not _holds_signal(part):
            yield from _facts(part, path(name, key))
        elif (fact := as_fact(part)) is not None:
            yield path(name, key), fact


def _holds_signal(value: Any) -> bool:
    if isinstance(value, Mapping | list):
        return any(map(_holds_signal, value.values() if isinstance(value, Mapping) else value))
    return isinstance(value, Described) or getattr(value, "size", 0) >= _SHORTEST_SIGNAL


def _for_item(scopes: tuple[Facts, ...], number: int | None, count: int) -> tuple[Facts, ...]:
    """Beside `count` arrays, a list of as many facts has one for each."""
    if number is None:
        return scopes
    return tuple(
        {k: v[number - 1] if isinstance(v, list) and len(v) == count else v for k, v in s.items()}
        for s in scopes
    )


def _described(column: Column, scopes: Sequence[Facts]) -> Column:
    own = column.name.rpartition(".")[2]
    said = [
        tuple(
            f"{key}: {fact}" for key, fact in scope.items() if isinstance(fact, str | int | float)
        )
        for scope in scopes
    ]
    rate = next(filter(None, (stated_rate(statements, own) for statements in said)), None)
    units = (stated_unit(s.removeprefix(f"{own}_") for s in statements) for statements in said)
    names = (
        fact.strip()
        for scope in scopes[:1]
        for key, fact in scope.items()
        if isinstance(fact, str) and _NAME_KEY.fullmatch(folded(key))
    )
    name = next(filter(None, names), "")
    unit = unit_in_name(name or own) or next(filter(None, units), "")
    aliases = (column.name,) if name and column.name else ()
    return replace(column, name=name or column.name, aliases=aliases, unit=unit, rate=rate)
