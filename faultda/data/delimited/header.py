"""What the lines above the samples say about each column: its name, unit and rate."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from faultda.core.names import folded
from faultda.data.columns import COUNTER_NAME, TIME_NAME
from faultda.data.delimited.dialect import WHITESPACE, is_number
from faultda.data.delimited.layout import Layout
from faultda.data.rates import Rate, stated_rate
from faultda.data.units import standard, stated_unit, unit_in_name

_HEADER_LINES = 3  # the row of names is among so many above the samples
_OTHER_UNIT = re.compile(r"[(\[].*[)\]]|-|")
_LEGEND = re.compile(
    r"[#%\s]*(legend|(channel|signal|column)[ _]?(name|title|label)?s?|names?|kanal|通道)"
    r"\s*[:=]?[\t;]([^\t;]+)[\t;]*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Heading:
    names: tuple[str, ...]  #: the header's first; none if the column has only its number
    unit: str
    rate: Rate | None


def headings(top: Sequence[str], layout: Layout) -> list[Heading]:
    above = [line.rstrip("\n") for line in top[: layout.first_row] if layout.dialect.split(line)]
    rows = [_cells(line, layout) for line in above]
    names, units, exact = _header(rows, layout.width)
    # Some oscilloscopes put their settings beside the first samples, or under their names.
    beside = [line for line in top[layout.first_row :][:20] if re.match(r"\W*[^\W\d]{2}", line)]
    beside = [_unsplit(line, layout) for line in beside]
    if len(rows) > 1:
        pairs = list(zip(*rows[-2:], strict=False))[layout.width :]
        beside += [f"{key}\t{value}" for key, value in pairs]
    found = []
    for place in range(layout.width):
        said = [_about(place, *pair, layout) for pair in zip(above, rows, strict=True)]
        legend = [m[4] for s in said if (m := _LEGEND.fullmatch(s)) and not is_number(m[4])][-1:]
        known = [names[place], *legend] if exact else [*legend, names[place]]
        own = tuple(dict.fromkeys(filter(None, known)))
        name = own[0] if own else str(place + 1)
        unit = units[place] or unit_in_name(name) or stated_unit(said)
        found.append(Heading(own, unit, stated_rate((*said, *beside), name)))
    return found


def _cells(line: str, layout: Layout) -> list[str]:
    line = line.lstrip("#%").strip(" ")
    if layout.width == 1:
        return [line.strip('";, \t')]
    cells = layout.dialect.split(line)
    if layout.dialect.separator == WHITESPACE and len(cells) != layout.width:
        with_units = re.findall(r'"[^"]*"|\S+(?:\s[(\[][^)\]]*[)\]])?', line)
        return [cell.strip('"') for cell in with_units]
    return cells


def _header(rows: list[list[str]], width: int) -> tuple[list[str], list[str], bool]:
    """Names, units, and whether that row has just one cell for each column."""
    names, units, exact = [""] * width, [""] * width, False
    for row in rows[: -_HEADER_LINES - 1 : -1]:
        # Instruments name further columns, such as Comment, that they leave empty.
        cells = row[:width]
        if len(cells) < width:
            continue
        is_unit = [bool(standard(cell) or _OTHER_UNIT.fullmatch(cell)) for cell in cells]
        if all(is_unit) or (any(is_unit) and all(cells) and _is_under_names(row, rows)):
            units = [cell.strip("()[]-") for cell in cells]
        elif not any(map(is_number, row)) or (
            TIME_NAME.fullmatch(folded(row[0])) and _is_numbered_header(cells)
        ):
            return cells, units, len(row) == width
        elif not any(names) and _is_numbered_header(cells):
            names, exact = cells, True
    return names, units, exact


def _is_under_names(row: list[str], rows: list[list[str]]) -> bool:
    upper = rows[-2] if row is rows[-1] and len(rows) > 1 else []
    return len(upper) == len(row) > 1 and not any(map(is_number, upper))


def _is_numbered_header(cells: list[str]) -> bool:
    """`time,1,2` and `0,1,2` are, but not a setting such as `Gain,1,1`."""
    first = folded(cells[0])
    axis = not first or TIME_NAME.fullmatch(first) or COUNTER_NAME.fullmatch(first)
    whole = all(cell.isdigit() or not is_number(cell) for cell in cells)
    return whole and len(set(cells)) == len(cells) > (1 if axis or first in ("0", "1") else 2)


def _about(place: int, line: str, row: list[str], layout: Layout) -> str:
    """A line as it bears on one column: of a key with a value for each, the key and its value."""
    values = row[1:]
    skipped = layout.width - len(values)  # a time column often has no value
    if len(values) > 1 and skipped in (0, 1) and len(set(map(is_number, values))) == 1:
        return f"{row[0]}\t{values[place - skipped]}" if place >= skipped else ""
    return _unsplit(line, layout)


def _unsplit(line: str, layout: Layout) -> str:
    """With commas between cells told apart from those within a number."""
    key = line.partition(",")[0]
    in_cells = layout.dialect.separator == "," and not re.search(r"[;:=\t]\s*\d", key)
    return line.replace(",", "\t") if in_cells else line
