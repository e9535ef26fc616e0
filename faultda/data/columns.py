"""Finding the signal among the columns or variables of a file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from faultda.core.errors import InputError, listing, unknown
from faultda.core.names import as_condition, folded
from faultda.core.numerics import Array

_AXIS_NAME = re.compile(
    r"(.*\.)?(t|time|times|timestamp|time[ _]stamp|zeit|temps|tiempo|seconds|index|时间)"
    r"(_s|_ms|_us|_sec)?\s*([(\[/].*)?"
)
_CONDITION_NAME = re.compile(r"(rpm|speed|load|label|class|fault|rate|fs)([\W_].*)?")


@dataclass(frozen=True)
class Column:
    name: str
    number: int | None  #: its place among the columns of a table or matrix, from 1
    values: Array
    #: Why the values cannot be used, for a column that is only partly numbers.
    flaw: str = ""

    @cached_property
    def is_axis(self) -> bool:
        """Whether this counts time or samples: by its name, or by running steadily one way."""
        steps = np.diff(self.values[np.isfinite(self.values)].astype(np.float64))
        rising, falling = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
        if len(steps) < 8 or rising + falling == 0:
            return False
        # A clock may wrap around now and then; vibration turns back all the time.
        one_way = min(rising, falling) <= 0.01 * (rising + falling)
        named = _AXIS_NAME.fullmatch(folded(self.name)) is not None
        return bool(one_way or (named and falling < 0.1 * rising))

    def is_condition(self) -> bool:
        """Whether this repeats one fact about the recording on every row."""
        return bool(_CONDITION_NAME.fullmatch(folded(self.name))) and not np.diff(self.values).any()

    def rate_hz(self) -> float | None:
        """The sampling rate, if this is a clock that plainly counts seconds."""
        step = float(self.values[-1] - self.values[0]) / (len(self.values) - 1)
        in_seconds = not re.search(r"ms|us|µs|μs|ns", folded(self.name).replace("times", ""))
        return 1 / step if in_seconds and 0 < step < 0.004 else None


@dataclass(frozen=True)
class Contents:
    """What a file holds. `rate_hz` is set where the format itself states the rate."""

    columns: Sequence[Column]
    rate_hz: float | None = None

    def signals(self) -> list[Column]:
        return [c for c in self.columns if not (c.is_axis or c.is_condition())]

    def clock_rate_hz(self) -> float | None:
        rates = (column.rate_hz() for column in self.columns if column.is_axis)
        return next(filter(None, rates), None)

    def channel(self, wanted: str | None) -> Column:
        """The named or numbered signal; with no name, the only one."""
        signals = self.signals()
        if not signals:
            only_time = "only a time axis" if self.columns else "no numbers"
            raise InputError(f"the file holds {only_time}, and no signal.")
        if wanted is None:
            if len(signals) > 1:
                names = listing(column.name for column in signals)
                raise InputError(f"the file holds several signals ({names}); name one as channel.")
            return signals[0]
        found = self._named(wanted)
        if found is None and any("\ufffd" in column.name for column in signals):
            raise InputError(
                "its header is not UTF-8; save it as UTF-8, or give the channel's number."
            )
        if found is None:
            raise unknown("channel", wanted, (column.name for column in signals))
        if found.is_axis:
            names = listing(column.name for column in signals)
            raise InputError(f"channel '{wanted}' is a time axis. The signals are: {names}.")
        return found

    def _named(self, wanted: str) -> Column | None:
        name = folded(wanted)
        tests = (
            lambda column: column.name == wanted,
            lambda column: folded(column.name) == name,
            lambda column: column.number == as_condition(wanted),
            lambda column: folded(column.name).endswith(f".{name}"),
            lambda column: re.sub(r"\s*[(\[].*", "", folded(column.name)) == name,
        )
        for test in tests:
            matches = [column for column in self.columns if test(column)]
            if len(matches) > 1:
                places = listing(f"{c.name} (column {c.number})" for c in matches)
                raise InputError(f"channel '{wanted}' is ambiguous between {places}.")
            if matches:
                return matches[0]
        return None
