"""What the rows of samples in a text recording are like, and whether another row is one."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from faultda.core.errors import InputError
from faultda.data.columns import is_axis_name
from faultda.data.delimited.dialect import NUMBER, as_float, is_number, is_time

Row = list[str]

#: A value further from a column's others than this many times their range is not like them.
STRAY_FACTOR = 20
RUN = 8  #: so many lines of one kind are no accident of a preamble
#: A line that opens with a number, and yet is a setting or a footer.
QUANTITY = re.compile(r"[\d.,]+ ?(k?hz|rpm|samples|points|rows|lines)\b", re.IGNORECASE)
_MISSING = re.compile(
    r"|-|#?n/?a|null|none|#\S+[!?]|err(or)?|over(load|range|flow)?|\(\d+[.,]\d+\)", re.IGNORECASE
)


class NoNumbers(InputError):
    """Text without a row of numbers."""


@dataclass(frozen=True)
class _Numbers:
    """The range of one column, and the numbers of decimals that it is written with."""

    lowest: float
    highest: float
    decimals: frozenset[int]

    def holds(self, cell: str) -> bool:
        return is_number(cell) and self.lowest <= as_float(cell) <= self.highest

    def is_written_like(self, cell: str) -> bool:
        """Of the number that the cell starts with."""
        match = NUMBER.match(cell)
        return bool(match and self.holds(match[0]) and _decimals(match[0]) in self.decimals)


class Likeness:
    def __init__(self, rows: list[Row], last: int) -> None:
        """Learnt from the `last` rows, which are samples but for a footer or a flaw."""
        self._rows, self.body = rows, _usual_rows(rows[-last:])
        self.width = len(self.body[0])
        cells = dict(enumerate(zip(*self.body, strict=True)))
        self.columns = {place: _numbers(own) for place, own in cells.items() if is_number(own[0])}
        self.clocks = tuple(
            place for place, own in cells.items() if 2 * sum(map(is_time, own)) > len(own)
        )
        uses = Counter(opening(row[0]) for row in rows if len(row) == self.width)
        usual = {word: count for word, count in uses.items() if count >= RUN}
        labelled = 0 not in self.columns and 2 * sum(usual.values()) > uses.total()
        self.openings = frozenset(usual if labelled else ())

    def is_sample(self, row: Row, above: Row) -> bool:
        """Surely with a fraction like its column's; else if nothing in it is out of place."""
        if not row or QUANTITY.fullmatch(" ".join(row)):
            return False
        too_wide = any(map(is_number, row[self.width :]))
        if self._has_like_fraction(row):
            return not (too_wide and self.opens_oddly(row))
        # Under the header, a row with a timestamp is a sample, and one with no digit is none.
        stamped = 0 in self.clocks and self._names_the_columns(above)
        if stamped and (is_time(row[0]) or not any(map(is_number, row))):
            return is_time(row[0])
        cells = {place: row[place] for place in self.columns if place < len(row)}
        # `Gain,2` is a setting, unless a sample is due: under another, or under a row of names.
        due = len(above) == len(row) == self.width > 1 and len(set(map(is_number, above))) == 1
        counts = (place for place in cells if self.columns[place].decimals == {0})
        if due and any(self.columns[place].is_written_like(row[place]) for place in counts):
            return not is_axis_name(row[0])
        follows = len(above) == self.width and (is_number(above[0]) or is_axis_name(above[0]))
        if too_wide or self.opens_oddly(row) or (len(row) < self.width and not follows):
            return False
        if 0 in self.columns and self.columns[0].holds(row[0]):
            return True
        wordless = all(is_number(cell) or _MISSING.fullmatch(cell) for cell in cells.values())
        return len(cells) == len(self.columns) and wordless and any(cells.values())

    def is_flawed_sample(self, row: Row, above: list[Row]) -> bool:
        """Whether a row of words is no header, because those above it are surely samples.

        A setting may happen to be a whole number within a column's range, so that takes two rows.
        """
        in_range = len(above) > 1 and all(
            self.columns[place].holds(cell)
            for own in above[-2:]
            for place, cell in enumerate(own)
            if place in self.columns
        )
        like = any(self._has_like_fraction(own) and not self.opens_oddly(own) for own in above[-2:])
        return (in_range or like) and not self._names_the_columns(row)

    def may_be_setting(self, row: Row, above: Row) -> bool:
        """Whether the first sample has a word or a whole number where no other has."""
        headed, like = self._names_the_columns(above), self._has_like_fraction(row)
        if self.opens_oddly(row):
            return not (headed and 0 in self.columns and (like or is_axis_name(above[0])))
        return not (headed or like) and any(
            cell.isdecimal() and int(cell) > 0 and self._is_never_whole(place)
            for place, cell in enumerate(row)
        )

    def lacks_last_cells(self, row: Row) -> bool:
        """Whether it would be a sample if it went on."""
        return (
            0 < len(row) < self.width
            and all(
                place in self.columns and self.columns[place].is_written_like(cell)
                for place, cell in enumerate(row)
            )
            and all(map(is_number, row))
        )

    def starts_the_clock(self, row: Row) -> bool:
        """Whether its first cell is the 0 of a rising column, so that no sample comes before."""
        return bool(row) and is_number(row[0]) and not as_float(row[0]) and self._rises()

    def numbers_the_columns(self, position: int) -> bool:
        """Whether that row is a header of 0, 1, 2, as pandas writes, or of 1, 2, 3.

        It is if it has a cell that no sample has. An index has no heading.
        """
        row, later = self._rows[position], self._rows[position + 1 :]
        cells = row[1:] if row[0] == "" else row
        firsts = (0, 1) if len(row) > 1 else (0,)
        if not any(cells == [str(i + first) for i in range(len(cells))] for first in firsts):
            return False
        if not later or row[0] == "":
            return bool(later)
        # A first sample of `0,1` that a clock goes on from is no header.
        goes_on = self._rises() and not self.starts_the_clock(later[0])
        if goes_on and not any(_decimals(own[-1]) for own in self.body):
            return False
        return any(all(own[n : n + 1] != [cell] for own in later) for n, cell in enumerate(row))

    def _has_like_fraction(self, row: Row) -> bool:
        return any(
            _decimals(row[place]) and column.is_written_like(row[place])
            for place, column in self.columns.items()
            if place < len(row)
        )

    def opens_oddly(self, row: Row) -> bool:
        """With a word, where the samples have a number or another word."""
        word = (
            bool(row)
            and row[0][:1].isalpha()
            and not (is_number(row[0]) or _MISSING.fullmatch(row[0]))
        )
        # Oscilloscopes put their settings into an empty first column, beside the samples.
        known = 0 in self.columns or (bool(self.openings) and "" not in self.openings)
        return word and known and opening(row[0]) not in self.openings

    def _names_the_columns(self, row: Row) -> bool:
        return len(row) >= self.width > 1 and not any(map(is_number, row))

    def _rises(self) -> bool:
        """Of the first column."""
        values = [as_float(own[0]) for own in self.body if 0 in self.columns]
        return values == sorted(values) and len(set(values)) > 1

    def _is_never_whole(self, place: int) -> bool:
        later = (row[place] for row in self._rows[len(self._rows) // 4 :] if place < len(row))
        return place in self.columns and not any(cell.lstrip("+-").isdecimal() for cell in later)


def opening(cell: str) -> str:
    """The first cell of a row without its digits, which may count or tell the time."""
    return re.sub(r"\d+", "0", cell)


def _usual_rows(rows: list[Row]) -> list[Row]:
    """Those that have numbers where most do."""
    shapes = [tuple(map(is_number, row)) for row in rows]
    counts = Counter(filter(any, shapes))
    if not counts:
        example = " ".join(rows[-1])[:60]
        raise NoNumbers(f"the file holds no rows of numbers; one line is {example!r}.")
    # Where a column is often flawed, it must still count as one of numbers.
    usual = [shape for shape, count in counts.most_common() if count >= max(counts.values()) / 4]
    shape = max(usual, key=sum)
    return [row for row, own in zip(rows, shapes, strict=True) if own == shape]


def _decimals(cell: str) -> int:
    match = re.search(r"[.,](\d+)", cell)
    return len(match[1]) if match else 0


def _numbers(cells: tuple[str, ...]) -> _Numbers:
    values = np.nan_to_num([as_float(cell) for cell in cells], posinf=0, neginf=0)
    lowest, highest = float(values.min()), float(values.max())
    reach = STRAY_FACTOR * (highest - lowest)
    return _Numbers(lowest - reach, highest + reach, frozenset(map(_decimals, cells)))
