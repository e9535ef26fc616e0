"""Text as the contents of a recording: a column for each channel, or a long line for each."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import TextIO

import numpy as np

from faultda.core.errors import InputError, located
from faultda.core.names import folded
from faultda.core.numerics import Array
from faultda.data.columns import CONDITION_NAME, Column, Contents, time_axis
from faultda.data.delimited.dialect import WHITESPACE, Dialect, find_dialect, is_number, plain
from faultda.data.delimited.doubts import (
    rate_at_start,
    starts_with_its_count,
    stray_start,
    thousands_marks,
)
from faultda.data.delimited.header import headings
from faultda.data.delimited.layout import Layout, find_layout
from faultda.data.delimited.likeness import NoNumbers
from faultda.data.delimited.rows import Rows
from faultda.data.rates import stated_rate
from faultda.data.shapes import SHORTEST_WINDOW, array_columns
from faultda.data.units import stated_unit, unit_in_name

BLOCK = 2**22  # characters
_TOP_LINES = 1200  # up to 1,000 of preamble, and enough samples to learn their form from


def read_table(text: TextIO) -> Contents:
    top = [plain(line) for line in islice(text, _TOP_LINES)]
    if dialect := _dialect_of_long_lines(top):
        return _read_long_lines(chain(top, map(plain, text)), dialect)
    layout = find_layout(top)
    rows = Rows(layout, top[: layout.first_row])
    rest = iter(lambda: text.read(BLOCK) + text.readline(), "")
    rows.add(chain(["".join(top[layout.first_row :]) + next(rest, "")], rest))
    columns, found, read = [], headings(top, layout), rows.columns()
    counted = layout.width == 1 and starts_with_its_count(read[0][0])
    if layout.doubt and not counted:
        raise InputError(layout.doubt)
    for place, (with_count, flaw) in read.items():
        values = with_count[1:] if counted else with_count
        heading = found[place]
        name, *aliases = heading.names or (str(place + 1),)
        if place in layout.clocks:
            columns.append(time_axis(name, place + 1, values))
            continue
        flaw = flaw or stray_start(values) or thousands_marks(values)
        column = Column(name, place + 1, values, flaw, (*aliases,), heading.unit, rate=heading.rate)
        # Under a row of names there is no setting, but a lone name may be a title.
        if (layout.width == 1 or not heading.names) and (doubt := rate_at_start(values)):
            column = column if column.is_axis else replace(column, flaw=flaw or doubt)
        columns.append(column)
    # A header that comes again starts another segment, unless a clock tells where they start.
    if rows.repeated_headers and not any(column.is_axis for column in columns):
        starts = sorted({*rows.repeated_headers} - {0})
        columns = [
            replace(c, breaks=tuple(s for s in starts if s < len(c.values))) for c in columns
        ]
    return Contents(columns)


def _dialect_of_long_lines(top: Sequence[str]) -> Dialect | None:
    """Where a line is a whole signal or window."""
    # A broken last cell does not sway the count.
    starts = [line[:8000] for line in top if len(line) > 2 * SHORTEST_WINDOW][-3:]
    if not any(len(re.findall(r"\d[\s,;|\"]+[-+.\d]", s)) >= SHORTEST_WINDOW - 2 for s in starts):
        return None
    dialect = find_dialect(starts)
    return dialect if len(dialect.split(starts[-1])) >= SHORTEST_WINDOW else None


def _read_long_lines(lines: Iterable[str], dialect: Dialect) -> Contents:
    said: list[str] = []
    names: list[str] = []
    values, kept = array("d"), None
    for line in lines:
        cells = dialect.split(line[:8000])
        if len(cells) < SHORTEST_WINDOW:
            said += [line.strip()] * (not names)
        elif not names and kept is None and _is_header(cells):
            kept = [_heads_a_sample(cell) for cell in dialect.split(line)]
        else:
            names.append("" if is_number(cells[0]) else cells[0])
            with located(f"row {len(names)} of the samples"):
                row = _long_line(line, dialect, named=not is_number(cells[0]))
            if kept is not None:
                row = row[np.resize(kept[bool(names[-1]) :], len(row))]
            if len(row) * (len(names) - 1) != len(values):
                raise InputError("its rows differ in length; the file may be cut off.")
            values.frombytes(row.tobytes())
    if not names:
        raise NoNumbers("the file holds a header, and no rows of numbers.")
    matrix, statements = np.frombuffer(values).reshape(len(names), -1), tuple(said)
    columns = list(array_columns("", matrix))
    if all(names) and len(set(names)) == len(names):
        named = enumerate(zip(names, matrix, strict=True), 1)
        columns = [Column(name, n, row, unit=unit_in_name(name)) for n, (name, row) in named]
    unit = stated_unit(statements)
    return Contents(
        [replace(c, unit=c.unit or unit, rate=stated_rate(statements, c.name)) for c in columns]
    )


def _is_header(cells: list[str]) -> bool:
    """Names, or the numbers from 0 that pandas writes."""
    numbered = [cell for cell in cells if cell][:100] == [str(number) for number in range(100)]
    return numbered or not is_number(cells[1])


def _heads_a_sample(heading: str) -> bool:
    return bool(heading) and not CONDITION_NAME.fullmatch(folded(heading))


def _long_line(line: str, dialect: Dialect, named: bool) -> Array:
    """Its cells, read as a column. A word at its end is a label, as a footer would be."""
    separator = r"\s+" if dialect.separator == WHITESPACE else re.escape(dialect.separator)
    if named:
        line = re.split(separator, line.lstrip(" "), maxsplit=1)[1]
    rows = Rows(Layout(Dialect(";", dialect.decimal), 1, (0,)))
    rows.add(_as_lines(piece, dialect.separator) for piece in _pieces(line, dialect.separator))
    values, flaw = rows.columns()[0]
    if flaw:
        raise InputError(flaw)
    return values


def _as_lines(piece: str, separator: str) -> str:
    if separator == WHITESPACE:
        return "\n".join(piece.split())
    if separator * 2 in piece.rstrip(separator + "\n"):
        raise InputError("a sample is empty.")
    return piece.replace(separator, "\n")


def _pieces(line: str, separator: str) -> Iterator[str]:
    start = 0
    while (end := line.find(separator, start + BLOCK)) > 0:
        yield line[start:end]
        start = end
    yield line[start:]
