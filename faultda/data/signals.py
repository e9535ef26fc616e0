"""Recordings as checked samples: each file read once, centred, and brought to a rate."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from faultda.core.errors import InputError, located
from faultda.core.limits import require_memory
from faultda.core.numerics import Array
from faultda.data.catalog import Recording
from faultda.data.columns import Column, Contents

_RATE_TOLERANCE = 0.01


class FlatChannel(InputError):
    """A channel that never moves."""


@dataclass(frozen=True, eq=False)
class Signal:
    samples: Array  #: (channels, length) in float32, without their mean
    rate_hz: float
    #: Where the recording was interrupted: the first sample of every segment but the first.
    breaks: tuple[int, ...] = ()
    unit: str = ""  #: g, mm/s, µm or V; empty where none was stated
    notices: tuple[str, ...] = ()

    def segments(self) -> list[Array]:
        """The unbroken stretches. No window may span two of them."""
        return np.split(self.samples, self.breaks, axis=1)

    @cached_property
    def identity(self) -> str:
        """The same for copies of a recording, whatever their name, format or unit."""
        return hashlib.sha256(np.packbits(np.diff(self.samples[0]) > 0).tobytes()).hexdigest()

    def at_rate(self, rate_hz: float) -> "Signal":
        """Resampled through an anti-alias filter."""
        ratio = Fraction(rate_hz / self.rate_hz).limit_denominator(2000)
        if ratio == 1:
            return self
        if ratio == 0:
            raise InputError(f"cannot bring {self.rate_hz:g} Hz down to {rate_hz:g} Hz.")
        from scipy.signal import resample_poly

        require_memory(16 * self.samples.size * float(ratio), "resampling", "Lower rate_hz.")
        samples = resample_poly(self.samples, ratio.numerator, ratio.denominator, axis=1)
        return Signal(samples.astype(np.float32), rate_hz)


def load_signals(
    recordings: Iterable[Recording],
    notify: Callable[[str], None],
    fallback_channels: Sequence[str] = (),
) -> dict[Recording, Signal]:
    """`fallback_channels` serve a recording that names none, if its file holds several."""
    by_file: dict[object, list[Recording]] = defaultdict(list)
    for recording in dict.fromkeys(recordings):
        by_file[recording.name, recording.path].append(recording)

    def load(sharing: Sequence[Recording]) -> list[tuple[Recording, Signal]]:
        with located(sharing[0].name):
            contents = read_contents(sharing[0])
            if notice := rate_notice(contents, sharing[0]):
                notify(notice)
            several = bool(fallback_channels) and len(contents.signals()) > 1
            fallback = tuple(fallback_channels) if several else ()
            return [
                (r, pick_signal(contents, replace(r, channels=r.channels or fallback)))
                for r in sharing
            ]

    with ThreadPoolExecutor(4) as threads:
        return dict(pair for pairs in threads.map(load, by_file.values()) for pair in pairs)


def with_rates(recordings: Sequence[Recording], channels: Sequence[str]) -> list[Recording]:
    """With the rates that a manifest leaves to the files."""
    return list(recordings)


def read_contents(recording: Recording) -> Contents:
    return recording.read()


def pick_signal(contents: Contents, recording: Recording) -> Signal:
    stated = contents.rate_hz
    if not (rate_hz := recording.rate_hz or stated):
        raise InputError("it states no sampling rate; give it with --rate or rate_hz.")
    recording = replace(recording, rate_hz=rate_hz)
    if stated and abs(stated / recording.rate_hz - 1) > _RATE_TOLERANCE:
        raise InputError(f"the file's header says {stated:g} Hz, not {recording.rate_hz:g} Hz.")
    wanted: Sequence[str | None] = recording.channels or (None,)
    channels = [_centred(contents.channel(name)) for name in wanted]
    if len({len(channel) for channel in channels}) > 1:
        raise InputError("the chosen channels differ in length.")
    return Signal(np.array(channels, dtype=np.float32), recording.rate_hz)


def rate_notice(contents: Contents, recording: Recording) -> str | None:
    """A time column has no certain unit, so its disagreement is reported and not refused."""
    clock = contents.clock_rate_hz()
    if clock is None or abs(clock / recording.rate_hz - 1) <= _RATE_TOLERANCE:
        return None
    return (
        f"{recording.name}: its time column, read as seconds, gives {clock:.6g} Hz; "
        f"the stated {recording.rate_hz:g} Hz is used."
    )


def _centred(column: Column) -> Array:
    with located(f"channel {column.name}"):
        values = column.values.astype(np.float64)
        if column.flaw:
            raise InputError(column.flaw)
        if len(bad := np.flatnonzero(~(np.abs(values) < 1e30))):
            kind = "NaN" if np.isnan(values[bad[0]]) else f"{values[bad[0]]:g}, out of range"
            raise InputError(f"sample {bad[0] + 1} is {kind}.")
    if len(values) < 2:
        raise InputError("the file holds a single number, and no signal.")
    if np.ptp(values) == 0:
        raise FlatChannel(f"channel {column.name} is flat (constant); is the sensor dead?")
    # An offset belongs to the sensor, and would give away which recording a window came from.
    return values - values.mean()
