"""Text recordings: columns or rows of numbers, under whatever an instrument wrote above them."""

import io
import re
import unicodedata
from itertools import islice

import numpy as np
import pandas as pd

from faultda.core.errors import InputError
from faultda.core.numerics import Array
from faultda.data.columns import Column, Contents
from faultda.data.dialect import WHITESPACE, Layout, find_dialect, find_layout, is_number

_PREAMBLE_LINES = 1000
_SAMPLE_LINES = 200
_ROW_VECTOR_CELLS = 128
_STRAY_LINES = 8
_STRAY_FACTOR = 20
_QUOTED_EMPTY = "(empty)"


def read_delimited(raw: bytes) -> Contents:
    # Only numbers and names are wanted, so a stray byte in a preamble does no harm.
    text = io.TextIOWrapper(io.BytesIO(raw), encoding="utf-8-sig", errors="replace").read()
    if "\0" in text:
        raise InputError(
            "the file holds NUL bytes: it is damaged, binary or UTF-16, not UTF-8 text."
        )
    text = unicodedata.normalize("NFKC", text).replace("−", "-").rstrip()
    if not text:
        raise InputError("the file is empty.")
    text = _with_rows_as_columns(text)
    top = text.split("\n", _PREAMBLE_LINES)[:_PREAMBLE_LINES]
    layout = find_layout(top, _body_sample(text))
    start = sum(len(line) + 1 for line in top[: layout.first_row])
    table = _parse(_without_footer(text[start:], layout), layout)
    return Contents([_column(table[place], place, layout) for place in table.columns])


def _body_sample(text: str) -> list[str]:
    """Lines from the end, which is body however long the preamble is."""
    lines = text.rsplit("\n", 2 * _SAMPLE_LINES)[-2 * _SAMPLE_LINES :]
    filled = [line for line in lines if line.strip(' \t;,|"')] or lines
    return filled[-_SAMPLE_LINES:]


def _with_rows_as_columns(text: str) -> str:
    """Turn a few very long lines, each a signal, into the usual columns."""
    if text.count("\n") > _PREAMBLE_LINES:
        return text
    lines = text.split("\n")
    longest = max(lines, key=len)
    # Cut at a separator's worth of characters: a broken last cell does not sway the count.
    dialect = find_dialect([longest[:4000]])
    rows = [cells for cells in map(dialect.split, lines) if len(cells) >= _ROW_VECTOR_CELLS]
    rows = [cells for cells in rows if is_number(cells[1])]
    if not rows or len(rows) > len(rows[0]):
        return text
    if len({len(cells) for cells in rows}) > 1:
        raise InputError("its rows differ in length; the file may be cut off.")
    return "\n".join(";".join(cells) + ";" for cells in zip(*rows, strict=True))


def _without_footer(body: str, layout: Layout) -> str:
    """Drop closing lines that start with a word, such as `End of data` or `Total`."""
    while layout.shape[0]:
        rest, _, last = body.rpartition("\n")
        first_cell = next(iter(layout.dialect.split(last)), "")
        if not rest or is_number(first_cell) or re.match(r"[-+.\d]", first_cell):
            break
        body = rest
    return body


def _parse(body: str, layout: Layout) -> pd.DataFrame:
    """The numeric columns. One spare column is read, to see a row that has too many cells."""
    width, dialect = len(layout.shape), layout.dialect
    separator = r"\s+" if dialect.separator == WHITESPACE else dialect.separator
    if width == 1:
        # This is how a missing sample is written where a blank line would be skipped.
        body = body.replace('\n""\n', f"\n{_QUOTED_EMPTY}\n")
    widest = max(line.count(dialect.separator) for line in islice(io.StringIO(body[:9999]), 20))
    spare = 1 if dialect.separator == WHITESPACE else max(widest + 2 - width, 1)
    try:
        table = pd.read_csv(
            io.BytesIO(body.encode()),
            sep=separator,
            decimal=dialect.decimal,
            names=range(width + spare),
            index_col=False,
            skipinitialspace=True,
            keep_default_na=False,
            na_values=[""],
            comment="#" if re.search(r"\n#[ \t]", body) else None,
            low_memory=False,
        )
    except pd.errors.ParserError as error:
        line = re.search(r"line (\d+)", str(error))
        place = f"line {int(line[1]) + layout.first_row}" if line else "a line"
        raise InputError(f"{place} does not have the {width} cells of the others.") from None
    table = table.dropna(how="all")
    extra = table.iloc[:, width:].dropna(how="all")
    if len(extra):
        raise InputError(f"row {extra.index[0] + 1} of the samples has more cells than the others.")
    numeric = table[[place for place, is_numeric in enumerate(layout.shape) if is_numeric]]
    if numeric.iloc[-1].isna().any():
        raise InputError("the last line has fewer cells than the others; the file is cut off.")
    return numeric


def _column(cells: pd.Series, place: int, layout: Layout) -> Column:
    numbers = cells
    if not pd.api.types.is_numeric_dtype(cells):
        plain = cells.astype(str).str.strip().str.replace(layout.dialect.decimal, ".")
        numbers = pd.to_numeric(plain, errors="coerce")
    values = numbers.to_numpy(dtype=np.float64)
    if len(bad := np.flatnonzero(np.isnan(values))):
        cell = cells.iloc[bad[0]]
        empty = pd.isna(cell) or cell == _QUOTED_EMPTY
        found = "empty" if empty else f"{str(cell)[:40]!r}, not a number (NaN)"
        flaw = f"sample {bad[0] + 1} is {found}."
    else:
        flaw = _stray_start(values) or _thousands_marks(values)
    return Column(layout.names[place], place + 1, values, flaw)


def _stray_start(values: Array) -> str:
    head, rest = values[:_STRAY_LINES], values[_STRAY_LINES:]
    if len(rest) < _STRAY_LINES or not np.isfinite(values).all() or np.ptp(rest) == 0:
        return ""
    stray = head[np.abs(head - rest.mean()) > _STRAY_FACTOR * np.ptp(rest)]
    if not len(stray):
        return ""
    return (
        f"a value at its start, {stray[0]:g}, is far outside all the others: a setting from the "
        "preamble? Remove it, or put a header row under it."
    )


def _thousands_marks(values: Array) -> str:
    """Counts such as 37, 950 and 3,014: the marked ones read as decimals of at least 1."""
    whole = values == np.round(values)
    marked = np.abs(values[~whole])
    if (
        not len(marked)
        or marked.min() < 1
        or np.abs(values[whole]).max(initial=0) < 2 * marked.max()
    ):
        return ""
    if not np.allclose(marked, marked.round(3), rtol=0, atol=1e-9):
        return ""
    return (
        f"{marked[0]:.3f} among larger whole numbers is ambiguous: does its mark separate "
        "thousands? Save the file without thousands separators."
    )
