"""The signals among nested variables, with the names, units and rates that stand beside them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from faultda.core.names import folded
from faultda.data.columns import Column, Contents, is_axis_name, time_axis
from faultda.data.rates import stated_rate
from faultda.data.shapes import SHORTEST_SIGNAL, array_columns, path
from faultda.data.units import stated_unit, unit_in_name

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
    kept = [c for c in found if len(c.values) >= max(min(longest, SHORTEST_SIGNAL), 1)]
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
        signals = {key for key in value if _holds_signal(value[key]) and not is_axis_name(key)}
        owners = {fact: _parts(fact) & signals for fact in facts}
        for key, part in value.items():
            # `fs_tacho` says nothing of the signals beside `tacho`.
            own = {k: fact for k, fact in facts.items() if not owners[k] or key in owners[k]}
            yield from _columns(path(name, key), part, (own, *scopes))
    elif isinstance(value, list) and not all(map(np.isscalar, value)):
        for number, part in enumerate(value, 1):
            yield from _columns(path(name, number), part, _for_item(scopes, number, len(value)))
    elif isinstance(value, np.ndarray | list):
        array = np.atleast_1d(np.squeeze(value))
        if array.dtype.kind in "mM" and array.ndim == 1 and array.size:
            yield time_axis(name, None, array)
        elif array.dtype.kind in "fiuc" and array.size:
            yield from _channels(list(array_columns(name, array)), scopes)


def _channels(columns: list[Column], scopes: tuple[Facts, ...]) -> list[Column]:
    """Of one array. Rows that each have a name are channels, however many they are."""
    count = sum(column.number is not None for column in columns)
    described = [_described(c, _for_item(scopes, c.number, count)) for c in columns]
    named = {c.name: replace(c, hidden=False) for c in described if c.number and c.aliases}
    return [*named.values()] if len(named) == count > 1 else described


def _parts(key: str) -> set[str]:
    """What stands before or after each of its underscores."""
    places = [place for place, mark in enumerate(key) if mark == "_"]
    return {part for place in places for part in (key[:place], key[place + 1 :])}


def as_fact(value: Any) -> Any:
    """A text or a number, or a short list of them; None for anything else."""
    if isinstance(value, np.ndarray | np.generic) and value.size < SHORTEST_SIGNAL:
        value = np.squeeze(value).tolist()
    if isinstance(value, list) and len(value) <= 4 * SHORTEST_SIGNAL:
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
    return isinstance(value, Described) or getattr(value, "size", 0) >= SHORTEST_SIGNAL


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
    said = [_statements(scope) for scope in scopes]
    rate = next(filter(None, (stated_rate(statements, own) for statements in said)), None)
    # `accel_unit` is about `accel`, `Ch1_Header.Unit` about `Ch1_Data`, and `time_unit` about `t`.
    prefix = ("time" if own == "t" else re.sub("_data$", "", own, flags=re.IGNORECASE)) + "_"
    units = (stated_unit(s.removeprefix(prefix) for s in statements) for statements in said)
    names = (
        fact.strip()
        for scope in scopes[:1]
        for key, fact in scope.items()
        if isinstance(fact, str) and _NAME_KEY.fullmatch(folded(key))
    )
    name = next(filter(None, names), "")
    unit = unit_in_name(name or own) or next(filter(None, units), "")
    aliases = (column.name,) if name and column.name else ()
    factor = scopes[0].get("scale_factor")  # as NetCDF packs values into integers
    scale = factor if isinstance(factor, float) and column.values.dtype.kind in "iu" else 1.0
    return replace(
        column, name=name or column.name, aliases=aliases, unit=unit, scale=scale, rate=rate
    )


def _statements(scope: Facts) -> tuple[str, ...]:
    """As a header would put them. A number's unit may be a fact of its own."""
    return tuple(
        f"{key}: {fact} {scope.get(f'{key}_unit', '')}".rstrip()
        for key, fact in scope.items()
        if isinstance(fact, str | int | float)
    )
