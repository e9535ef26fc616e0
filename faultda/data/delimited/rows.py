"""Rows of text as columns of numbers: Arrow parses clean blocks, and Python the rest."""

import contextlib
import math
import re
from collections.abc import Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, pairwise
from typing import Any

import numpy as np

from faultda.core.errors import InputError
from faultda.core.numerics import Array
from faultda.data.delimited.blocks import clean_columns
from faultda.data.delimited.dialect import (
    NUMBER,
    as_float,
    is_number,
    plain,
    time_of_day,
)
from faultda.data.delimited.growing import GrowingColumn
from faultda.data.delimited.layout import Layout
from faultda.data.delimited.likeness import QUANTITY, RUN, opening

_SMALL_BLOCK = 2**15  # characters; a larger block that Arrow refuses is halved
_WITH_REMARK = re.compile(rf"({NUMBER.pattern})[,;\t ]+[^\W\d].*", re.IGNORECASE)


class Rows:
    """Collects a table block by block, so its text is never held whole."""

    def __init__(
        self, layout: Layout, preamble: Collection[str] = (), remarks: bool = False
    ) -> None:
        """With `remarks`, cells past the layout's width may hold anything, numbers too."""
        self._layout, self._remarks = layout, remarks
        self._preamble = {line.strip() for line in preamble}
        self._openings = set(layout.openings)
        self._values = {place: GrowingColumn() for place in sorted(layout.numeric + layout.clocks)}
        self._flaws: dict[int, tuple[int, str]] = {}  # each column's first
        self._ends = dict.fromkeys(self._values, 0)  # one past each column's last filled cell
        self._overfull: int | None = None
        self._samples = 0  # the rows before any footer
        self.count = 0
        self.repeated_headers: list[int] = []

    def add(self, blocks: Iterable[str]) -> None:
        """Each block is whole lines. One is parsed while the next is read and the last stored."""
        with ThreadPoolExecutor(1) as parser:
            parsing = (
                (b, parser.submit(clean_columns, b, self._layout)) for b in map(plain, blocks)
            )
            for (block, parsed), _ in pairwise(chain(parsing, [None])):  # type: ignore[misc]
                self._add_block(block, parsed.result())

    def columns(self) -> dict[int, tuple[Array, str]]:
        """By place: the values, and why they cannot be used. A column may end before the others."""
        self._drop_footer()
        if self._overfull is not None:
            row = self._overfull + 1
            raise InputError(f"row {row} of the samples has more cells than the others.")
        if any(self._ends[place] == self._samples - 1 > 0 for place in self._layout.numeric):
            raise InputError("the last line has fewer cells than the others; the file is cut off.")
        found = {}
        for place, column in self._values.items():
            end = self._ends[place]
            row, cell = self._flaws.get(place, (end, ""))
            what = f"{cell[:40]!r}, not a number (NaN)" if cell else "empty"
            if end:
                flaw = f"sample {row + 1} is {what}." if row < end else ""
                found[place] = column.values[:end], flaw
        return found

    def _drop_footer(self) -> None:
        """The lines of words after the last sample, which may also open the next segment."""
        self.count = self._samples
        for place, column in self._values.items():
            column.cut(self.count)
            self._ends[place] = min(self._ends[place], self.count)
        self._flaws = {place: flaw for place, flaw in self._flaws.items() if flaw[0] < self.count}
        if self._overfull is not None and self._overfull >= self.count:
            self._overfull = None

    def _add_block(self, block: str, columns: dict[int, Any] | None) -> None:
        if columns is not None and not self._may_end_in_footer(block):
            self._add_columns(columns)
        elif len(block) > _SMALL_BLOCK and (middle := block.rfind("\n", 0, len(block) // 2) + 1):
            for half in (block[:middle], block[middle:]):
                self._add_block(half, clean_columns(half, self._layout))
        else:
            for line in block.split("\n"):
                self._add_line(line)

    def _may_end_in_footer(self, block: str) -> bool:
        """Arrow would take `Total,3` under a column of labels for one more sample."""
        if not self._openings:
            return False
        cells = self._layout.dialect.split(block.rstrip().rpartition("\n")[2])
        return not cells or opening(cells[0]) not in self._openings

    def _add_columns(self, columns: dict[int, Any]) -> None:
        for place, column in columns.items():
            for chunk in filter(len, column.chunks):
                # Through the buffer, because `to_numpy` imports pandas.
                numbers = np.frombuffer(chunk.buffers()[1], "d", len(chunk), 8 * chunk.offset)
                self._values[place].extend(numbers)
        if added := max(map(len, columns.values())):
            self.count = self._samples = self.count + added
            self._ends = dict.fromkeys(self._values, self.count)

    def _add_line(self, line: str) -> None:
        layout, stripped = self._layout, line.strip()
        cells = layout.dialect.split(line)
        if layout.width == 1 and (remark := _WITH_REMARK.fullmatch(stripped)):
            cells = [remark[1]]
        # Quotes alone are how a missing sample is written where a blank line would be skipped.
        if re.match(r"[#%](\s|$)", stripped) or not (cells or stripped == '""'):
            return
        if stripped in self._preamble and not all(map(is_number, cells)):
            self._drop_footer()
            self.repeated_headers.append(self.count)
            return
        spare = () if self._remarks else cells[layout.width :]
        if self._overfull is None and any(map(is_number, spare)):
            self._overfull = self.count
        for place, column in self._values.items():
            cell = cells[place] if place < len(cells) else ""
            column.extend([self._number(cell, place)])
            if cell:
                self._ends[place] = self.count + 1
        self.count += 1
        if not (QUANTITY.match(stripped) or self._may_be_footer(cells)):
            self._samples = self.count

    def _may_be_footer(self, cells: list[str]) -> bool:
        """Whether the line opens as no sample has, like `End of data` or `Total,3`."""
        first = cells[0] if cells else ""
        if is_number(first) or re.match(r"[-+.]?\d", first):
            return False
        # A first column may be one of words, be empty, or have ended before the others.
        first_holds_numbers = self.count - self._ends.get(0, -RUN) <= RUN
        if first_holds_numbers or (first and len(cells) < self._layout.width):
            return True
        is_new = bool(self._openings) and opening(first) not in self._openings
        if is_new:
            self._openings.add(opening(first))
        return is_new and self.count - self._samples <= RUN

    def _number(self, cell: str, place: int) -> float:
        if place in self._layout.clocks and (time := time_of_day(cell)) is not None:
            return time
        if "_" not in cell:
            with contextlib.suppress(ValueError):
                return as_float(cell)
        self._flaws.setdefault(place, (self.count, cell))
        return math.nan
