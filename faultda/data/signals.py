"""Recordings as checked samples: each file read once, centred, and brought to a unit and a rate."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from faultda.core import limits
from faultda.core.errors import InputError, listing, located
from faultda.core.numerics import Array
from faultda.data.catalog import Recording
from faultda.data.columns import Column, Contents
from faultda.data.files import missing, require_obtainable
from faultda.data.rates import Rate, agreed_rate, contradictions
from faultda.data.resampling import resample
from faultda.data.timing import timing
from faultda.data.units import standard

_READERS_AT_ONCE = 4


class FlatChannel(InputError):
    """A channel that never moves."""


@dataclass(frozen=True, eq=False)
class Signal:
    samples: Array  #: (channels, length) in float32, without their mean
    rate_hz: float
    #: Where the recording was interrupted: the first sample of every segment but the first.
    #: No window may span a break.
    breaks: tuple[int, ...] = ()
    unit: str = ""  #: of the first channel: g, mm/s, µm or V; empty where none of them is known
    converted_from: str = ""  #: the stated unit, if that was another
    notices: tuple[str, ...] = ()

    @cached_property
    def identity(self) -> str:
        """The same for copies of a recording, whatever their name, format or unit."""
        rises = self.samples[0, 1:] > self.samples[0, :-1]
        return hashlib.sha256(np.packbits(rises).tobytes()).hexdigest()

    def at_rate(self, rate_hz: float) -> "Signal":
        """Resampled through an anti-alias filter, each segment by itself."""
        ratio = Fraction(rate_hz / self.rate_hz).limit_denominator(2000)
        if ratio == 1:
            return self
        if ratio == 0:
            raise InputError(f"cannot bring {self.rate_hz:g} Hz down to {rate_hz:g} Hz.")
        limits.require_memory(16 * self.samples.size * float(ratio), "resampling", "Lower rate_hz.")
        samples, breaks = resample(self.samples, ratio.numerator, ratio.denominator, self.breaks)
        return replace(self, samples=samples, rate_hz=rate_hz, breaks=breaks)


def load_signals(
    recordings: Iterable[Recording],
    notify: Callable[[str], None],
    fallback_channels: Sequence[str] = (),
) -> dict[Recording, Signal]:
    """`fallback_channels` serve a recording that names none, if its file holds several."""
    by_file: dict[object, list[Recording]] = defaultdict(list)
    for recording in dict.fromkeys(recordings):
        by_file[recording.origin()].append(recording)

    def load(sharing: Sequence[Recording]) -> list[tuple[Recording, Signal]]:
        with located(sharing[0].name):
            contents = sharing[0].read()
            several = bool(fallback_channels) and len(contents.signals()) > 1
            fallback = tuple(fallback_channels) if several else ()
            return [
                (r, pick_signal(contents, replace(r, channels=r.channels or fallback)))
                for r in sharing
            ]

    largest = max((sharing[0].size() for sharing in by_file.values()), default=0)
    at_once = 1 if largest * _READERS_AT_ONCE > limits.WORKBOOK_BYTES else _READERS_AT_ONCE
    with ThreadPoolExecutor(at_once) as threads:
        signals = dict(pair for pairs in threads.map(load, by_file.values()) for pair in pairs)
    for notice in _notices(signals):
        notify(notice)
    return signals


def _notices(signals: Mapping[Recording, Signal]) -> Iterator[str]:
    """What reading had to say, each thing once, and whether the levels can be compared."""
    names = defaultdict(list)
    for recording, signal in signals.items():
        for notice in signal.notices:
            names[notice.removeprefix(f"{recording.name}: ")].append(recording.name)
    yield from (f"{listing(dict.fromkeys(files), 3)}: {text}" for text, files in names.items())
    by_unit = {signal.unit: recording.name for recording, signal in signals.items()}
    converted = {s.converted_from: r.name for r, s in signals.items() if s.converted_from}
    if len(by_unit.keys() - {""}) > 1:
        found = listing(f"{name} in {unit}" for unit, name in by_unit.items() if unit)
        yield f"The recordings measure different quantities ({found}), so their levels differ."
    if converted and "" in by_unit:
        unit, name = converted.popitem()
        yield (
            f"{name} was converted from {unit}, but {by_unit['']} states no unit and is used as "
            "it stands. Give its unit in the manifest's column unit."
        )


def with_rates(recordings: Sequence[Recording], channels: Sequence[str]) -> list[Recording]:
    """With the rates that a catalog leaves to the files, for the channels that will be read."""
    require_obtainable(missing(r for r in recordings if not r.rate_hz))
    return [r if r.rate_hz else _with_rate(r, channels) for r in recordings]


def _with_rate(recording: Recording, channels: Sequence[str]) -> Recording:
    chosen = recording.with_channels(channels)
    with located(recording.name):
        return _at_stated_rate(recording, chosen.stated_rates())


def _at_stated_rate(recording: Recording, rates: Sequence[Rate]) -> Recording:
    rate = agreed_rate(rates)
    doubt = "" if rate.sure else f"the rate, {rate.hz:.7g} Hz, is from {rate.source}; check that."
    return replace(recording, rate_hz=rate.hz, rate_doubt=doubt)


def pick_signal(contents: Contents, recording: Recording, rate_needed: bool = True) -> Signal:
    """Its channels, at the recording's rate or else the file's. Unless needed, that may stay 0."""
    wanted: Sequence[str | None] = recording.channels or (None,)
    columns = [contents.channel(name) for name in wanted]
    if len({len(column.values) for column in columns}) > 1:
        raise InputError("the chosen channels differ in length, so perhaps in rate.")
    notices = [*(column.notice for column in columns), *map(contents.other_meaning, wanted)]
    timings = [timing(contents, column) for column in columns]
    rates = list(dict.fromkeys(rate for found in timings for rate in found.rates))
    breaks = tuple(sorted({start for found in timings for start in found.breaks}))
    if gaps := len({*breaks} - {start for column in columns for start in column.breaks}):
        notices.append(f"its time axis has {gaps} gap(s) or restart(s); no window spans one.")

    samples = np.empty((len(columns), len(columns[0].values)), np.float32)
    units = [_unit(column, recording.unit, notices) for column in columns]
    for column, (_, size), row in zip(columns, units, samples, strict=True):
        _centre(column, out=row)
        if size * column.scale != 1:
            row *= np.float32(size * column.scale)
    if rate_needed and not recording.rate_hz:
        recording = _at_stated_rate(recording, rates)
    notices += [recording.rate_doubt, *contradictions(recording.rate_hz, rates)]
    unit, size = units[0]
    converted_from = "" if size == 1 else recording.unit or columns[0].unit
    named = tuple(f"{recording.name}: {notice}" for notice in dict.fromkeys(notices) if notice)
    return Signal(samples, recording.rate_hz, breaks, unit, converted_from, named)


def _unit(column: Column, given: str, notices: list[str]) -> tuple[str, float]:
    in_file, in_manifest = standard(column.unit), standard(given)
    if given and not in_manifest:
        notices.append(f"its unit '{given}' is not one that can be converted.")
    elif in_file and in_manifest and in_file != in_manifest:
        notices.append(f"it states the unit {column.unit}, but {given} is used.")
    unit, size = in_manifest or in_file or ("", 1.0)
    return ("", 1.0) if unit == "s" else (unit, size)


def _centre(column: Column, out: Array) -> None:
    values = column.values
    with located(f"channel {column.name}"):
        if column.flaw:
            raise InputError(column.flaw)
        lowest, highest = float(values.min()), float(values.max())
        if not -1e30 < lowest <= highest < 1e30:
            bad = np.argmin(np.abs(values) < np.float64(1e30))
            kind = "NaN" if np.isnan(values[bad]) else f"{values[bad]:g}, out of range"
            raise InputError(f"sample {bad + 1} is {kind}.")
    if len(values) < 2:
        raise InputError("the file holds a single number, and no signal.")
    if lowest == highest:
        raise FlatChannel(f"channel {column.name} is flat (constant); is the sensor dead?")
    # An offset belongs to the sensor, and would give away which recording a window came from.
    mean = values.mean(dtype=np.float64)
    np.subtract(values, mean, out=out, dtype=np.float64, casting="same_kind")
