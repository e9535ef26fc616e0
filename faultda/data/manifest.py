"""A user's manifest, as a spreadsheet saves it, read into a catalog."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from faultda.core import limits
from faultda.core.errors import InputError, listing, located
from faultda.core.names import column_key, folded
from faultda.core.settings import as_number
from faultda.data.bearings import bearing_orders
from faultda.data.catalog import Catalog, Recording
from faultda.data.text_files import read_text

_TITLE_ROWS = 50
_HEALTHY_LABELS = ("normal", "healthy")


def read_manifest(
    path: Path, labelled: bool = True, rate_hz: float | None = None, folder: Path | None = None
) -> Catalog:
    """With `labelled=False` the label column is neither needed nor read. `rate_hz` serves the
    rows that give none. Paths start at `folder`, by default the manifest's own."""
    required = ["file", *["label"] * labelled, *["rate_hz"] * (rate_hz is None)]
    spellings: dict[str, str] = {}
    recordings = []
    with located(path):
        for line, row in _rows(read_text(path, limits.MANIFEST_BYTES), required):
            with located(f"line {line}"):
                for column in required:
                    if not row[column]:
                        raise InputError(f"the {column} cell is empty.")
                label = unicodedata.normalize("NFC", row["label"]) if labelled else ""
                row["label"] = spellings.setdefault(
                    re.sub(r"^(\d+)\.0$", r"\1", folded(label)), label
                )
                recordings.append(_recording(row, folder or path.parent, rate_hz or 0))
        if not recordings:
            raise InputError("the manifest lists no recordings.")
    healthy = tuple(label for label in spellings.values() if folded(label) in _HEALTHY_LABELS)
    orders, notices = _bearings({r.bearing for r in recordings} - {""})
    recordings = [replace(r, fault_orders=orders.get(r.bearing, {})) for r in recordings]
    return Catalog(path.name, tuple(recordings), healthy, notices=tuple(notices))


def _bearings(cells: set[str]) -> tuple[dict[str, dict[str, float]], list[str]]:
    """A cell may also just name a physical bearing, for `domains` to select on."""
    orders, notices = {}, []
    for cell in sorted(cells):
        try:
            orders[cell] = bearing_orders(cell)
        except InputError as error:
            notices.append(f"The manifest's bearing '{cell}' gives no fault orders: {error}")
    return orders, notices


def _recording(row: dict[str, str], folder: Path, default_rate_hz: float) -> Recording:
    name = row["file"] = row["file"].replace("\\", "/")
    rate_hz = _quantity(row, "rate_hz", "hz") if row.get("rate_hz") else default_rate_hz
    rpm = _quantity(row, "rpm", "rpm") if row.get("rpm") else None
    channels = (row["channel"],) if row.get("channel") else ()
    stated = {key: row.get(key, "") for key in ("unit", "dtype", "time", "bearing")}
    path = _locate(folder, name)
    return Recording(name, path, row["label"], rate_hz, rpm, channels, columns=row, **stated)


def _rows(text: str, required: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    separator, header_line, header = _find_header(text, required)
    for column in filter(None, header):
        if header.count(column) > 1:
            raise InputError(f"line {header_line}: the column '{column}' appears twice.")
    for line, cells in _cells(text, separator):
        if line <= header_line or not any(cells) or [*map(column_key, cells)] == header:
            continue
        if any(cells[len(header) :]):
            raise InputError(
                f"line {line} has {len(cells)} cells but the header has {len(header)}. "
                f"Put quotes around a cell that holds {separator!r}."
            )
        cells += [""] * (len(header) - len(cells))
        yield line, {column: cell for column, cell in zip(header, cells, strict=False) if column}


def _cells(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, [_without_text_mark(cell.strip()) for cell in cells]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num} is not valid CSV: {error}.") from None


def _without_text_mark(cell: str) -> str:
    """Undo the apostrophe that keeps a spreadsheet from reading a cell as a formula."""
    return re.sub(r"^'(?=[-=+@])", "", cell)


def _find_header(text: str, required: Sequence[str]) -> tuple[str, int, list[str]]:
    top = "\n".join(text.split("\n", _TITLE_ROWS)[:_TITLE_ROWS])
    candidates = [
        (separator, line, [column_key(cell) for cell in cells])
        for separator in ",;\t|"
        for line, cells in _cells(top, separator)
    ]
    if not text.strip():
        raise InputError("the file is empty.")
    best = max(candidates, key=lambda candidate: len(set(required) & set(candidate[2])))
    if missing := [column for column in required if column not in best[2]]:
        raise InputError(
            f"the header has no column {listing(missing)}; a manifest needs {listing(required)}. "
            f"Line {best[1]} has: {listing(filter(None, best[2]), 12)}."
        )
    return best


def _quantity(row: dict[str, str], column: str, unit: str) -> float:
    """A positive number, perhaps with its unit. The cell is rewritten plainly for selectors."""
    cell = row[column]
    text = re.sub(r"[\s'’]", "", cell.lower()).removesuffix(unit)
    scale = 1000 if text.endswith("k") else 1
    text = text.removesuffix("k")
    if scale == 1 and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
        raise InputError(
            f"{column} '{cell}' is ambiguous: the mark may separate thousands or decimals. "
            f"Write {re.sub('[.,]', '', text)}, or {text.replace(',', '.')}0."
        )
    if "," in text and "." in text:
        text = text.replace(min(",.", key=text.index), "")
    value = as_number(text.replace(",", "."))
    if isinstance(value, str) or not 0 < value < math.inf:
        raise InputError(f"{column} must be a number above zero, not '{cell}'.")
    row[column] = f"{value * scale:.12g}"
    return float(value * scale)


def _locate(folder: Path, name: str) -> Path:
    """The file, also where the manifest came from a system that ignores case or Unicode form."""
    exact = (folder / Path(name).expanduser()).absolute()
    if exact.exists():
        return exact
    found = Path(exact.anchor)
    for part in exact.parts[1:]:
        matches = [found / part]
        if not matches[0].exists() and found.is_dir():
            matches = [entry for entry in found.iterdir() if folded(entry.name) == folded(part)]
        if len(matches) != 1:
            return exact
        found = matches[0]
    return found
