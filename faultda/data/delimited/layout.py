"""Where the samples of a text recording start.

One rule decides: a line is a sample if it is like the lines further down, and the samples start
where such lines follow one another. A first line that could as well be a setting is in doubt.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from faultda.core.errors import InputError
from faultda.data.delimited.dialect import Dialect, find_dialect, is_number
from faultda.data.delimited.likeness import RUN, Likeness, NoNumbers
from faultda.data.rates import stated_rate

_BODY_LINES = 100  # that show what the samples are like


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    width: int
    numeric: tuple[int, ...]  #: the places of the columns of numbers, from 0
    clocks: tuple[int, ...] = ()  #: and of those that hold a time of day
    first_row: int = 0  #: index of the first line of samples
    openings: frozenset[str] = frozenset()  #: the words of a first column of labels
    doubt: str = ""  #: why the first line may be no sample


def find_layout(top: Sequence[str]) -> Layout:
    """`top` is the first lines of the file: more than any preamble, so it ends in samples."""
    places = [place for place, line in enumerate(top) if line.strip(' \t\n;,|"')]
    if not places:
        raise InputError("the file is empty.")
    lines = [top[place] for place in places]
    # The first half of a short file may be preamble, but a tiny one has no lines to spare.
    count = min(_BODY_LINES, max(len(lines) // 2, 2 * RUN))
    dialect = find_dialect(lines[-count:], top)
    rows = [dialect.split(line) for line in lines]
    like = Likeness(rows, count)
    start = _first_sample(rows, like)
    above = rows[start - 1] if start else []
    doubt = ""
    if like.numbers_the_columns(start) or _is_rate_under_its_name(rows[start], above):
        start += 1
    elif like.may_be_setting(rows[start], above):
        doubt = _ambiguous(top, places[start])
    elif like.lacks_last_cells(above) and lines[start - 1].rstrip("\n").endswith(dialect.separator):
        raise InputError(_ambiguous(top, places[start - 1]))
    # A slower channel may have ended before the lines that gave the table's form.
    first_cells = enumerate(zip(*rows[start : start + 2 * RUN], strict=False))
    early = (place for place, cells in first_cells if all(map(is_number, cells)))
    numeric = tuple(sorted({*like.columns, *early}))
    width = max(like.width, numeric[-1] + 1)
    return Layout(dialect, width, numeric, like.clocks, places[start], like.openings, doubt)


def _first_sample(rows: list[list[str]], like: Likeness) -> int:
    start = None
    for position, row in enumerate(rows):
        if like.is_sample(row, rows[position - 1] if position else []):
            start = position if start is None else start
        elif start is not None and not like.is_flawed_sample(row, rows[start:position]):
            start = None
        if start is not None and position - start + 1 >= min(RUN, len(like.body)):
            # A setting may be written like a sample, but none comes before the time 0.
            plain = next(
                (n for n in range(start, len(rows)) if not like.opens_oddly(rows[n])), start
            )
            return plain if like.starts_the_clock(rows[plain]) else start
    raise NoNumbers(f"no run of rows of numbers starts within its first {len(rows)} lines.")


def _is_rate_under_its_name(row: list[str], above: list[str]) -> bool:
    alone = len(row) == 1 and row[0].isdecimal()
    return alone and stated_rate((f"{' '.join(above)}: {row[0]}",), "") is not None


def _ambiguous(top: Sequence[str], place: int) -> str:
    return (
        f"line {place + 1}, {top[place].strip()[:60]!r}, is ambiguous: a setting, or the first "
        "sample? Remove it, or write it as the other samples are."
    )
