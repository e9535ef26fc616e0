"""A channel's rate and breaks, from all that its file says."""

import re
from typing import NamedTuple

from faultda.data.clock import Clock, epoch_unit, read_clock
from faultda.data.columns import TIME_NAME, Column, Contents
from faultda.data.rates import SLOWEST_HZ, Rate, stated_rate
from faultda.data.units import standard

#: An axis with no unit that gave more than this could hardly count seconds.
_FASTEST_HZ = 1e8
#: These may rise as steadily as time does.
_NOT_TIME = re.compile(r"(?!.*time)(.*\.)?(rpm|speed|load|temp(?![so])|freq|angle|order)[^.]*")


class Timing(NamedTuple):
    rates: list[Rate]  #: each that the file states, the most trusted first
    breaks: tuple[int, ...]


def timing(contents: Contents, signal: Column) -> Timing:
    stated, clocks = _own_rate(contents, signal), []
    for axis in _axes(contents, signal):
        if clock := read_clock(axis.values):
            rate = _clock_rate(axis, clock, stated)
            if rate or axis.has_axis_name():
                clocks.append((rate, clock))
            if rate and not clock.doubt:
                break
    # A time of day to the second often stands beside a finer axis.
    if any(rate and not clock.doubt for rate, clock in clocks):
        clocks = [(rate, clock) for rate, clock in clocks if not clock.doubt]
    measured = next((rate for rate, _ in clocks if rate), None)
    rates = sorted(filter(None, (stated, measured)), key=lambda r: (not r.binding, not r.sure))
    breaks = {start for _, clock in clocks for start in clock.breaks}
    return Timing(rates, tuple(sorted({*signal.breaks, *breaks})))


def _own_rate(contents: Contents, signal: Column) -> Rate | None:
    rate = signal.rate
    if rate is None:
        constants = (c for c in contents.columns if c.is_condition())
        return stated_rate(tuple(f"{c.name}: {c.values[0]}" for c in constants), signal.name)
    sharing = (len(c.values) for c in contents.signals() if c.rate == rate)
    if not rate.binding and max(sharing, default=0) > 1.5 * len(signal.values):
        source = f"{rate.source}, which may be meant for its longer channels only"
        return Rate(rate.hz, source, sure=False)
    return rate


def _axes(contents: Contents, signal: Column) -> list[Column]:
    """Those as long as the signal: time first, then the nearest in a struct or to its left."""
    places = {id(column): place for place, column in enumerate(contents.columns)}
    here = places.get(id(signal), 0)

    def distance(axis: Column) -> tuple[bool, int, bool, int]:
        offset = places[id(axis)] - here
        kinship = len(_structs(axis) & _structs(signal))
        return not axis.is_named(TIME_NAME), -kinship, offset > 0, abs(offset)

    alike = (c for c in contents.columns if len(c.values) == len(signal.values) and c.is_axis)
    return sorted((c for c in alike if not c.is_named(_NOT_TIME)), key=distance)


def _structs(column: Column) -> set[str]:
    """The structs or groups that hold it."""
    path = (column.aliases or (column.name,))[0]
    return {path[:end] for end, mark in enumerate(path) if mark in "./"}


def _clock_rate(axis: Column, clock: Clock, stated: Rate | None) -> Rate | None:
    quantity, seconds = standard(axis.unit) or ("", 1.0)
    source = "its time column"
    if quantity == "s":
        doubt = clock.doubt and f", which {clock.doubt}"
        return Rate(round(clock.rate / seconds, 6), source + doubt, sure=not doubt)
    if axis.is_named(TIME_NAME):
        if unit := epoch_unit(float(axis.values[-1])):
            return Rate(round(clock.rate / unit, 6), f"{source}, read as Unix time", sure=False)
        if stated and any(stated.agrees_with(clock.rate * 1000**k) for k in range(4)):
            return stated
    if (not quantity or axis.is_named(TIME_NAME)) and SLOWEST_HZ < clock.rate < _FASTEST_HZ:
        return Rate(clock.rate, f"{source}, read as seconds", sure=False)
    return None
