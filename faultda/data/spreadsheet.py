"""A table with a header row, as a spreadsheet saves it: in a workbook, or as text."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from faultda.core import limits
from faultda.core.errors import InputError, listing
from faultda.core.names import column_key
from faultda.data.readers import format_errors, format_of
from faultda.data.text_files import read_text

_TITLE_ROWS = 50


def read_rows(path: Path, required: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row with its line number. Of a workbook, the first sheet with these columns is read."""
    text, separator, header_line, header = _find_header(_texts(path), required)
    for column in filter(None, header):
        if header.count(column) > 1:
            raise InputError(f"line {header_line}: the column '{column}' appears twice.")
    for line, cells in _cells(text, separator):
        if line <= header_line or not any(cells):
            continue
        if any(cells[len(header) :]):
            raise InputError(
                f"line {line} has {len(cells)} cells but the header has {len(header)}. "
                f"Put quotes around a cell that holds {separator!r}."
            )
        cells += [""] * (len(header) - len(cells))
        # Joined files repeat their header.
        if any(column_key(cell) != key for cell, key in zip(cells, header, strict=False)):
            yield line, {key: cell for key, cell in zip(header, cells, strict=False) if key}


def _texts(path: Path) -> list[str]:
    with format_errors(path):
        if format_of(path) not in ("excel", "zip"):
            return [read_text(path, limits.MANIFEST_BYTES)]
        from faultda.data.readers.excel import sheets

        return [text for _, text in sheets(path, limits.MANIFEST_BYTES)]


def _cells(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, [_without_text_mark(cell.strip()) for cell in cells]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num} is not valid CSV: {error}.") from None


def _without_text_mark(cell: str) -> str:
    """Undo the apostrophe that keeps a spreadsheet from reading a cell as a formula."""
    return cell[1:] if re.match(r"'[-=+@]", cell) else cell


def _find_header(texts: Sequence[str], required: Sequence[str]) -> tuple[str, str, int, list[str]]:
    """The text that holds it, its separator, its line and its columns."""
    if not any(map(str.strip, texts)):
        raise InputError("the file is empty.")
    candidates = [
        (text, separator, line, [column_key(cell) for cell in cells])
        for text in texts
        for separator in ",;\t|"
        for line, cells in _cells("\n".join(text.split("\n", _TITLE_ROWS)[:_TITLE_ROWS]), separator)
    ]
    best = max(candidates, key=lambda candidate: len(set(required) & set(candidate[3])))
    if missing := [column for column in required if column not in best[3]]:
        raise InputError(
            f"the header has no column {listing(missing)}; a manifest needs {listing(required)}. "
            f"Line {best[2]} has: {listing(filter(None, best[3]), 12)}."
        )
    return best
