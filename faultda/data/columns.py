"""The columns or variables of a file, and finding a signal among them."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from faultda.core.errors import InputError, listing, unknown
from faultda.core.names import as_condition, folded
from faultda.core.numerics import Array
from faultda.data.rates import Rate

#: The channel that takes a file's signals as consecutive windows of one.
WINDOWS = "windows"

_UNIT_SUFFIX = r"([_ ]?([muμn]s|m?sec|seconds)|[_ ]s)?\s*([(\[/].*)?"
TIME_NAME = re.compile(
    r"(.*\.|(relative|elapsed|sample|date)[ _]?)?"
    r"(t|time|times|time[ _]?stamps?|zeit|temps|tiempo|tempo|seconds?|millis|micros|时间)"
    rf"\d?{_UNIT_SUFFIX}"
)
_COUNTER_NAME = re.compile(r"(.*\.)?(index|counter|sequence|sample[ _]?(index|number|no\.?|#)?)")
CONDITION_NAME = re.compile(
    r"(rpm|speed|load|label|class|fault|rate|fs|sampl(e|ing)[ _]?(rate|freq\w*))([\W_].*)?"
)


@dataclass(frozen=True)
class Column:
    name: str
    number: int | None  #: its place among the columns of a table or matrix, from 1
    values: Array
    #: Why the values cannot be used, for a column that is only partly numbers.
    flaw: str = ""
    aliases: tuple[str, ...] = ()  #: its other names, such as its path in a struct
    unit: str = ""
    scale: float = 1.0  #: what one count of the values is worth
    rate: Rate | None = None  #: as stated for it, other than by a time axis
    breaks: tuple[int, ...] = ()  #: the first sample of every segment but the first
    hidden: bool = False  #: read only when asked for by name
    notice: str = ""  #: on how its shape was read, or on its breaks

    @cached_property
    def is_axis(self) -> bool:
        """Whether this counts time or samples: by its name, or by running steadily one way."""
        later, earlier = self.values[1:], self.values[:-1]
        rising, falling = np.count_nonzero(later > earlier), np.count_nonzero(later < earlier)
        if rising + falling == 0:
            return False
        # A clock may wrap around now and then; vibration turns back all the time.
        one_way = len(later) >= 8 and min(rising, falling) <= 0.01 * (rising + falling)
        return bool(one_way or (self.has_axis_name() and falling < 0.1 * rising))

    def has_axis_name(self) -> bool:
        return any(map(is_axis_name, (self.name, *self.aliases)))

    def is_named(self, pattern: re.Pattern[str]) -> bool:
        return any(pattern.fullmatch(folded(name)) for name in (self.name, *self.aliases))

    def is_condition(self) -> bool:
        """Whether this repeats one fact about the recording on every row."""
        return self.is_named(CONDITION_NAME) and bool((self.values == self.values[0]).all())


@dataclass(frozen=True)
class Contents:
    columns: Sequence[Column]

    def signals(self) -> list[Column]:
        return [c for c in self.columns if not (c.hidden or c.is_axis or c.is_condition())]

    def channel(self, wanted: str | None) -> Column:
        """The named or numbered signal; with no name, the only one."""
        signals = self.signals()
        names = listing(column.name for column in signals)
        if not signals:
            only_time = "only a time axis" if self.columns else "no numbers"
            raise InputError(f"the file holds {only_time}, and no signal.")
        if wanted is None and len(signals) > 1:
            or_all = windows_hint(column.name for column in signals)
            raise InputError(
                f"the file holds several signals ({names}); name one as channel{or_all}."
            )
        found = signals[0] if wanted is None else self._find(wanted)
        if found is None and folded(wanted) == WINDOWS:
            return _joined(signals)
        if found is None:
            raise unknown("channel", wanted, (column.name for column in signals))
        if found.is_axis:
            raise InputError(f"channel '{wanted}' is a time axis. The signals are: {names}.")
        return found

    def _find(self, wanted: str) -> Column | None:
        key, number = _key(wanted), as_condition(wanted)
        if isinstance(number, int | float):
            return self._numbered(wanted, number)
        place = re.fullmatch(r"column ?(\d+)", key)
        end = re.compile(rf".*[\W_]{re.escape(key)}")
        tests: tuple[Callable[[str], object], ...] = (
            lambda name: name == wanted,
            lambda name: _key(name) == key,
            lambda name: _key(name).endswith(f".{key}"),
            lambda name: _without_unit(name) == key,
            lambda name: end.fullmatch(_key(name)) or end.fullmatch(_without_unit(name)),
            lambda name: not place and re.match(rf"{re.escape(key)}[\W_]", _key(name)),
        )
        for test in tests:
            if matches := [c for c in self.columns if any(map(test, (c.name, *c.aliases)))]:
                return _only(wanted, matches)
        return _only(wanted, [c for c in self.columns if place and c.number == int(place[1])])

    def _numbered(self, wanted: str, number: float) -> Column | None:
        """A number may be a column's heading or its place, and must not be two columns."""
        matches = [
            c for c in self.columns if number in (c.number, as_condition(_without_unit(c.name)))
        ]
        in_path = [c for c in self.columns if c.name.endswith(f".{wanted}")]
        return _only(wanted, matches or in_path)

    def other_meaning(self, wanted: str | None) -> str:
        """A notice where `2` is the second column, `CH1`, though the file has a `CH2`."""
        if not (wanted and wanted.isdigit()):
            return ""
        name, numbered = self.channel(wanted).name, re.compile(rf"(.*\D)0*{wanted}")
        for other in self.signals():
            match = numbered.fullmatch(_without_unit(other.name))
            if match and other.name != name and _key(name).startswith(match[1]):
                return f"channel {wanted} is column {wanted}, headed {name}, and not {other.name}."
        return ""


def time_axis(name: str, number: int | None, stamps: Array) -> Column:
    """From seconds or NumPy's times and durations, where a format says that they are times."""
    if stamps.dtype.kind in "mM":
        stamps = (stamps - stamps[0]) / np.timedelta64(1, "s")
    return Column(name, number, stamps, aliases=(name, "time"), unit="s", hidden=True)


def windows_hint(names: Iterable[str]) -> str:
    """Signals that have only numbers may be windows."""
    unnamed = all(name.rpartition(".")[2].isdigit() for name in names)
    return f", or '{WINDOWS}' if they are windows of one signal" if unnamed else ""


def is_axis_name(name: str) -> bool:
    return any(pattern.fullmatch(folded(name)) for pattern in (TIME_NAME, _COUNTER_NAME))


def _key(name: str) -> str:
    """Levels of a path may be parted by dots or slashes, and TDMS quotes them."""
    return " ".join(folded(name).replace("'", "").strip("/").replace("/", ".").split())


def _without_unit(name: str) -> str:
    return re.sub(r"\s*[(\[].*", "", _key(name))


def _only(wanted: str, matches: list[Column]) -> Column | None:
    matches = [column for column in matches if not column.is_axis] or matches
    if len(matches) > 1:
        by_place = len({column.number for column in matches} - {None}) == len(matches)
        places = (f"'column {c.number}' (headed {c.name})" if by_place else c.name for c in matches)
        raise InputError(f"channel '{wanted}' is ambiguous; write one of: {listing(places)}.")
    return matches[0] if matches else None


def _joined(signals: Sequence[Column]) -> Column:
    starts = np.cumsum([0] + [len(column.values) for column in signals[:-1]]).tolist()
    breaks = [at + inner for at, c in zip(starts, signals, strict=True) for inner in (0, *c.breaks)]
    return replace(
        signals[0],
        name=WINDOWS,
        values=np.concatenate([column.values for column in signals]),
        flaw=next((column.flaw for column in signals if column.flaw), ""),
        breaks=tuple(breaks[1:]),
    )
