"""What the lines above the samples say about each column: its name, unit and rate."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, pairwise

from faultda.core.names import folded
from faultda.data.columns import TIME_NAME, is_axis_name
from faultda.data.delimited.dialect import WHITESPACE, is_number
from faultda.data.delimited.layout import Layout
from faultda.data.rates import Rate, stated_rate
from faultda.data.units import standard, stated_unit, unit_in_name

_HEADER_LINES = 8  # the row of names is among so many above the samples
_OTHER_UNIT = re.compile(r"[(\[].*[)\]]|-|Pa|°C|")
_LEGEND = re.compile(
    r"[#%\s]*(legend|(channel|signal|column|trace)[ _]?(name|title|label)?s?|names?|kanal|通道)"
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
    names, units = _header(rows, layout.width)
    # Some oscilloscopes put their settings beside the first samples, or under their names.
    beside = [line for line in top[layout.first_row :][:20] if re.match(r"\W*[^\W\d]{2}", line)]
    beside = [_unsplit(line, layout) for line in beside]
    for keys, values in pairwise(rows):
        first = 0 if len(keys) == len(values) and all(map(is_number, values)) else layout.width
        beside += [f"{key}\t{value}" for key, value in zip(keys, values, strict=False)][first:]
    # Rows of settings, such as `On/Off,ON,ON`, are easily taken for names where a legend has them.
    plain_header = bool(names) and (_heads_time(names[0]) or _are_last_and_distinct(names[0], rows))
    found = []
    for place in range(layout.width):
        said = [_about(place, *pair, layout) for pair in zip(above, rows, strict=True)]
        legend = [m[4] for s in said if (m := _LEGEND.fullmatch(s)) and not is_number(m[4])][-1:]
        known = [row[place] for row in names]
        known = known + legend if plain_header else legend + known[: not legend]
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
        if len(aligned := re.split(r"\s{2,}|\t", line.strip())) == layout.width:
            return [cell.strip('"') for cell in aligned]
        with_units = re.findall(r'"[^"]*"|\S+(?:\s[(\[][^)\]]*[)\]])?', line)
        return [cell.strip('"') for cell in with_units]
    return cells


def _header(rows: list[list[str]], width: int) -> tuple[list[list[str]], list[str]]:
    """The rows that name the columns, the likeliest first, and the units."""
    names: list[list[str]] = []
    units = [""] * width
    for row in rows[: -_HEADER_LINES - 1 : -1]:
        # Instruments name further columns, such as Comment, that they leave empty.
        cells = row[:width]
        if names and len(row) != len(names[0]):
            break
        if len(cells) < width:
            continue
        is_unit = [bool(standard(cell) or _OTHER_UNIT.fullmatch(cell)) for cell in cells]
        if all(is_unit) or (any(compress(cells, is_unit)) and _is_under_names(row, rows)):
            units = [cell.strip("()[]-") for cell in cells]
        elif _may_be_names(row):
            names.append(row)
    # Rows such as the sensors' serial numbers or directions may stand under the names.
    names.sort(key=lambda row: (not _heads_time(row), any(map(is_number, row))))
    return names[:1] + [row for row in names[1:2] if _heads_time(names[0]) and width > 2], units


def _heads_time(row: list[str]) -> bool:
    """As `Time,X,Y` does, and a setting such as `Time,10:30` does not."""
    return bool(TIME_NAME.fullmatch(folded(row[0]))) and ":" not in "".join(row[1:2])


def _are_last_and_distinct(row: list[str], rows: list[list[str]]) -> bool:
    return row is rows[-1] and len(set(row)) == len(row)


def _is_under_names(row: list[str], rows: list[list[str]]) -> bool:
    upper = rows[-2] if row is rows[-1] and len(rows) > 1 else []
    return len(upper) == len(row) > 1 and not any(map(is_number, upper))


def _may_be_names(cells: list[str]) -> bool:
    """Words may, and so may `time,1,2` or `0,1,2`; but not `Unit,g,g` or `Gain,1,1`."""
    if not any(map(is_number, cells)):
        return not standard(stated_unit(["\t".join(cells)]))
    first = folded(cells[0])
    axis = not first or is_axis_name(first)
    whole = all(cell.removesuffix(".0").isdigit() or not is_number(cell) for cell in cells)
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
