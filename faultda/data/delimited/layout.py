"""Where the samples of a text recording start.

One rule decides: a line is a sample if it holds a number like those of its column, or nothing
but numbers and marks for missing ones. The samples start where such lines follow one another.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from faultda.core.errors import InputError
from faultda.core.names import folded
from faultda.data.columns import TIME_NAME
from faultda.data.delimited.dialect import (
    CLOCK,
    NUMBER,
    Dialect,
    as_float,
    find_dialect,
    is_number,
)

#: A value further from a column's others than this many times their range is not like them.
STRAY_FACTOR = 20
_SAMPLE_LINES = 100
_RUN = 8
_MISSING = re.compile(r"|-|#?n/?a|null|none|#\S+[!?]|err(or)?|\(\d+[.,]\d+\)", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    width: int
    numeric: tuple[int, ...]  #: the places of the columns of numbers, from 0
    clocks: tuple[int, ...] = ()  #: and of those that hold a time of day
    first_row: int = 0  #: index of the first line of samples


@dataclass(frozen=True)
class _Likeness:
    """What the numbers of one column are like."""

    lowest: float
    highest: float
    decimals: frozenset[int]

    def allows(self, cell: str) -> bool:
        """Whether the cell starts with a number in range, written with the column's decimals."""
        match = NUMBER.match(cell)
        return bool(match and self.holds(match[0]) and _decimals(match[0]) in self.decimals)

    def holds(self, cell: str) -> bool:
        return is_number(cell) and self.lowest <= as_float(cell) <= self.highest


def find_layout(top: Sequence[str]) -> Layout:
    """`top` is the first lines of the file: more than any preamble, so it ends in samples."""
    filled = [(index, line) for index, line in enumerate(top) if line.strip(' \t\n;,|"')]
    if not filled:
        raise InputError("the file is empty.")
    sample = [line for _, line in filled[-_SAMPLE_LINES:]]
    dialect = find_dialect(sample, top)
    width, body = _usual_rows([dialect.split(line) for line in sample], sample[-1])
    numeric = tuple(place for place in range(width) if is_number(body[0][place]))
    clocks = tuple(p for p in range(width) if all(re.search(CLOCK, row[p]) for row in body[-2:]))
    columns = {place: _likeness([row[place] for row in body]) for place in numeric}

    rows: list[list[str]] = []
    start = None
    for position, (_, line) in enumerate(filled):
        rows.append(dialect.split(line))
        if _is_sample(rows, width, columns):
            start = position if start is None else start
        elif start is not None and not _is_among_samples(rows[start:], width, columns):
            start = None
        if start is not None and position - start + 1 >= min(_RUN, len(body)):
            start += _numbers_the_columns(rows[start], body)
            # A slower channel may have ended before the lines that gave the table's form.
            first = [dialect.split(line) for _, line in filled[start : start + 2 * _RUN]]
            early = (
                p for p, cells in enumerate(zip(*first, strict=False)) if all(map(is_number, cells))
            )
            numeric = tuple(sorted({*numeric, *early}))
            return Layout(dialect, max(width, numeric[-1] + 1), numeric, clocks, filled[start][0])
    raise InputError(
        f"no rows of numbers start within the first {len(top)} lines; one is {sample[-1][:60]!r}."
    )


def _usual_rows(rows: list[list[str]], example: str) -> tuple[int, list[list[str]]]:
    """The width of the table, and the rows that have numbers where most do."""
    shapes = [tuple(map(is_number, row)) for row in rows]
    counts = Counter(filter(any, shapes))
    if not counts:
        raise InputError(f"the file holds no rows of numbers; one line is {example[:60]!r}.")
    # Where a column is often flawed, it must still count as one of numbers.
    usual = [shape for shape, count in counts.most_common() if count >= max(counts.values()) / 4]
    shape = max(usual, key=sum)
    return len(shape), [row for row, own in zip(rows, shapes, strict=True) if own == shape]


def _decimals(cell: str) -> int:
    match = re.search(r"[.,](\d+)", cell)
    return len(match[1]) if match else 0


def _likeness(cells: list[str]) -> _Likeness:
    values = np.nan_to_num([as_float(cell) for cell in cells], posinf=0, neginf=0)
    lowest, highest = float(values.min()), float(values.max())
    reach = STRAY_FACTOR * (highest - lowest)
    return _Likeness(lowest - reach, highest + reach, frozenset(map(_decimals, cells)))


def _is_sample(rows: list[list[str]], width: int, columns: dict[int, _Likeness]) -> bool:
    """Of the last row. A setting such as `Gain,2` is a name and a whole number, so that counts
    only where samples are due: under another sample, or under a full row of names."""
    row, above = rows[-1], rows[-2] if len(rows) > 1 else []
    cells = {place: row[place] for place in columns if place < len(row)}
    too_wide = any(map(is_number, row[width:]))
    due = len(above) == len(row) == width > 1 and len(set(map(is_number, above))) == 1
    due = due and not TIME_NAME.fullmatch(folded(row[0]))
    alike = [p for p, cell in cells.items() if columns[p].allows(cell)]
    if any(_decimals(cells[p]) or (due and columns[p].decimals == {0}) for p in alike):
        return True
    follows = len(above) == width and (is_number(above[0]) or TIME_NAME.fullmatch(folded(above[0])))
    if too_wide or not row or (len(row) < width and not follows):
        return False
    if 0 in columns and columns[0].holds(row[0]):
        return True
    wordless = all(is_number(cell) or _MISSING.fullmatch(cell) for cell in cells.values())
    return len(cells) == len(columns) and wordless and any(cells.values())


def _is_among_samples(rows: list[list[str]], width: int, columns: dict[int, _Likeness]) -> bool:
    """Whether the last row, of words, is a flaw and no header: those above are surely samples.

    A setting may happen to be a whole number within a column's range, so that takes two rows.
    """
    *above, row = rows
    cells = [(columns[p], cell) for own in above[-2:] for p, cell in enumerate(own) if p in columns]
    sure = any(column.allows(cell) and _decimals(cell) for column, cell in cells) or (
        len(above) > 1 and all(column.holds(cell) for column, cell in cells)
    )
    names_every_column = len(row) >= width > 1 and not any(map(is_number, row))
    return sure and not names_every_column


def _numbers_the_columns(row: list[str], body: list[list[str]]) -> bool:
    """A first row of 0, 1, 2 or 1, 2, 3 above decimals is a header. An index has no heading."""
    cells = row[1:] if row[0] == "" else row
    counting = any(cells == [str(i + first) for i in range(len(cells))] for first in (0, 1))
    decimals = all(_decimals(other[-1]) for other in body[-_RUN:])
    return len(row) > 1 and counting and (decimals or row[0] == "")
