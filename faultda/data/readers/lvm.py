"""LabVIEW's text format: a file header, then segments that may each have a header of their own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, groupby, islice, pairwise
from pathlib import Path
from typing import TextIO

import numpy as np

from faultda.core.errors import InputError, located
from faultda.core.numerics import Array
from faultda.data.clock import follows_on, read_clock
from faultda.data.columns import Column, Contents, time_axis
from faultda.data.delimited.dialect import Dialect, as_float, time_of_day
from faultda.data.delimited.layout import Layout
from faultda.data.delimited.rows import Rows
from faultda.data.rates import header_rate
from faultda.data.readers.text import as_text
from faultda.data.units import unit_in_name

_X = "X_Value"
_BLOCK_LINES = 50_000
_SAMPLES = re.compile(r"[\t, ]*([-+.\d]|nan\b|inf\b)", re.IGNORECASE)


@dataclass(frozen=True)
class _Segment:
    header: dict[str, list[str]]  #: each key's row, whose cells stand over their columns
    columns: dict[int, tuple[Array, str]]

    def field(self, key: str, place: int) -> str:
        """A row's key takes the first cell, and with several X columns a value stands over Y."""
        row = self.header.get(key, [])
        return row[place] if 0 < place < len(row) else ""

    def number(self, key: str, place: int) -> float:
        return as_float(self.field(key, place) or "0")

    def time_of_day(self, place: int) -> float:
        return time_of_day(self.field("Time", place)) or 0


def read(path: Path) -> Contents:
    with path.open("rb") as file, as_text(file) as text:
        return read_measurement(text)


def read_measurement(text: TextIO) -> Contents:
    segments = list(_segments(text))
    if not segments:
        raise InputError("the file holds no rows of numbers.")
    first, names = segments[0], segments[0].header[_X]
    if any(segment.header[_X] != names for segment in segments):
        raise InputError("its segments hold different channels. Save each as a file of its own.")
    columns = []
    for place in sorted({place for segment in segments for place in segment.columns}):
        if names[place] != _X:
            x_place = max(p for p in range(place) if names[p] == _X)
            holding = [segment for segment in segments if place in segment.columns]
            name = re.sub(r"\\([0-9A-F]{2})", lambda m: chr(int(m[1], 16)), names[place])
            with located(f"channel {name}"):
                *axis, signal = _channel(holding, place, x_place)
            unit = first.field("Y_Unit_Label", place) or unit_in_name(name)
            columns += [*axis, replace(signal, name=name, unit=unit)]
    return Contents(columns)


def _segments(text: TextIO) -> Iterator[_Segment]:
    second_line = text.readline() and text.readline()
    dialect = Dialect("\t" if "\t" in second_line else ",", ".")
    header: dict[str, list[str]] = {}
    for are_samples, lines in groupby(_without_special_blocks(text), _is_samples):
        if not are_samples:
            rows_above = filter(None, map(dialect.split, lines))
            header = header | {row[0]: row for row in rows_above}
        elif _X in header:
            yield _Segment(header, _samples(lines, header, dialect.separator))


def _samples(
    lines: Iterator[str], header: dict[str, list[str]], separator: str
) -> dict[int, tuple[Array, str]]:
    width = len(header[_X]) - (header[_X][-1] == "Comment")
    block = "".join(islice(lines, _BLOCK_LINES))
    # Version 0.92 does not state its decimal mark.
    commas = separator == "\t" and re.search(r"\d,\d", block[:999])
    dialect = Dialect(separator, "," if commas else ".")
    cells = dialect.split(block.partition("\n")[0])
    filled = tuple(place for place in range(width) if _is_filled(place, cells, header))
    rows = Rows(Layout(dialect, width, filled), remarks=True)
    rows.add(chain([block], iter(lambda: "".join(islice(lines, _BLOCK_LINES)), "")))
    return rows.columns()


def _is_samples(line: str) -> bool:
    return _SAMPLES.match(line) is not None


def _without_special_blocks(text: TextIO) -> Iterator[str]:
    for line in text:
        if line.startswith("***Start_Special"):
            next((end for end in text if end.startswith("***End_Special")), None)
        elif not line.isspace():
            yield line


def _is_filled(place: int, first_row: list[str], header: dict[str, list[str]]) -> bool:
    """Without X columns the first stays empty, as does that of a channel with no samples."""
    promised = header.get("Samples", [])[place : place + 1] not in ([], [""], ["0"])
    return any(first_row[place : place + 1]) or (promised and header[_X][place] != _X)


def _channel(segments: list[_Segment], place: int, x_place: int) -> list[Column]:
    """The signal, after its time axis if that says more than the header does."""
    first = segments[0]
    steps = {segment.number("Delta_X", place) for segment in segments}
    if max(steps) > 1.01 * min(steps):
        raise InputError("its segments differ in rate. Save each as a file of its own.")
    rate = header_rate(max(steps))
    parts, flaws = zip(*(segment.columns[place] for segment in segments), strict=True)
    flaw = next(filter(None, flaws), "")
    if (dimension := first.field("X_Dimension", place)) not in ("", "Time"):
        flaw = f"it is no time record: its axis is {dimension}."
    starts = np.cumsum([len(part) for part in parts]).tolist()
    breaks = [
        start
        for start, (before, after) in zip(starts, pairwise(segments), strict=False)
        if not _continues(before, after, place, x_place, 1 / rate.hz if rate else 0)
    ]
    values = parts[0] if len(parts) == 1 else np.concatenate(parts)
    signal = Column("", place + 1, values, flaw, rate=rate, breaks=tuple(breaks))
    if any(x_place not in segment.columns for segment in segments):
        return [signal]
    stamps = [s.columns[x_place][0][: len(part)] for s, part in zip(segments, parts, strict=True)]
    for previous, own, start in zip(stamps, stamps[1:], starts, strict=False):
        if rate and start not in breaks:
            own += previous[-1] + 1 / rate.hz - own[0]
    axis = stamps[0] if len(stamps) == 1 else np.concatenate(stamps)
    clock = read_clock(axis) if len(axis) > 2 else None
    if rate and clock and rate.agrees_with(clock.rate):
        # Delta_X is often rounded to a few digits.
        signal = replace(signal, rate=rate._replace(hz=clock.rate))
    return [time_axis(_X, x_place + 1, axis), signal]


def _continues(before: _Segment, after: _Segment, place: int, x_place: int, step: float) -> bool:
    """Whether `after` starts where `before` ends, by its X column, its X0 or its time."""
    duration = len(before.columns[place][0]) * step
    shifts = [
        after.number("X0", place) - before.number("X0", place),
        after.time_of_day(place) - before.time_of_day(place),
    ]
    if x_place in before.columns and x_place in after.columns:
        shifts.append(after.columns[x_place][0][0] - before.columns[x_place][0][0])
    return any(follows_on(shift, duration, step) for shift in shifts)
