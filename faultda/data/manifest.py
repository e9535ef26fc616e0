"""A manifest, a user's or a built-in dataset's, read into a catalog."""

import math
import os
import re
import unicodedata
from collections import defaultdict
from pathlib import Path

from faultda.core.errors import InputError, located
from faultda.core.names import folded
from faultda.core.scalars import as_number
from faultda.data.bearings import bearing_orders
from faultda.data.catalog import Catalog, Recording
from faultda.data.spreadsheet import read_rows

HEALTHY_LABELS = ("normal", "healthy")


def read_manifest(
    path: Path, labelled: bool = True, rate_hz: float | None = None, folder: Path | None = None
) -> Catalog:
    """With `labelled=False` the label column is neither needed nor read. `rate_hz` serves the
    rows that give none. Paths start at `folder`, by default the manifest's own."""
    required = ["file", *["label"] * labelled]
    reader = RowReader(folder or path.parent)
    spellings: dict[str, str] = {}
    recordings = []
    with located(path):
        for line, row in read_rows(path, required):
            with located(f"line {line}"):
                for column in required:
                    if not row[column]:
                        raise InputError(f"the {column} cell is empty.")
                label = unicodedata.normalize("NFC", row["label"]) if labelled else ""
                row["label"] = spellings.setdefault(
                    re.sub(r"^(\d+)\.0$", r"\1", folded(label)), label
                )
                recordings.append(reader.recording(row, rate_hz or 0))
        if not recordings:
            raise InputError("the manifest lists no recordings.")
    healthy = tuple(label for label in spellings.values() if folded(label) in HEALTHY_LABELS)
    return Catalog(path.name, tuple(recordings), healthy, notices=tuple(reader.notices[:3]))


class RowReader:
    """Turns rows into recordings. It lists a folder and works out a bearing only once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()
        self._listings: dict[Path, dict[str, list[str]]] = {}
        self._orders: dict[str, dict[str, float]] = {"": {}}
        self.notices: list[str] = []

    def recording(self, row: dict[str, str], default_rate_hz: float = 0) -> Recording:
        name = row["file"] = row["file"].replace("\\", "/")
        return Recording(
            name,
            self._locate(name),
            row["label"],
            _quantity(row, "rate_hz", "hz") if row.get("rate_hz") else default_rate_hz,
            _quantity(row, "rpm", "rpm") if row.get("rpm") else None,
            (row["channel"],) if row.get("channel") else (),
            columns=row,
            unit=row.get("unit", ""),
            dtype=row.get("dtype", ""),
            time=row.get("time", ""),
            bearing=row.get("bearing", ""),
            fault_orders=self._fault_orders(row.get("bearing", "")),
        )

    def _fault_orders(self, bearing: str) -> dict[str, float]:
        """The cell may also just name a physical bearing, for `domains` to select on."""
        if bearing not in self._orders:
            try:
                self._orders[bearing] = bearing_orders(bearing)
            except InputError as error:
                self._orders[bearing] = {}
                self.notices.append(f"The manifest's '{bearing}' gives no fault orders: {error}")
        return self._orders[bearing]

    def _locate(self, name: str) -> Path:
        """Also where the manifest came from a system that ignores case or Unicode form."""
        exact = self._folder / os.path.expanduser(name)  # noqa: PTH111 (a file may be named ~a)
        return self._respelt(exact) or exact

    def _respelt(self, path: Path) -> Path | None:
        if os.path.exists(path):  # noqa: PTH110 (never raises, however long the name)
            return path
        folder = self._respelt(path.parent) if path.parent != path else None
        if folder is None:
            return None
        if folder not in self._listings:
            self._listings[folder] = defaultdict(list)
            for entry in folder.glob("*"):
                self._listings[folder][folded(entry.name)].append(entry.name)
        names = self._listings[folder].get(folded(path.name), [])
        return folder / names[0] if len(names) == 1 else None


def _quantity(row: dict[str, str], column: str, unit: str) -> float:
    """A positive number, perhaps with its unit. The cell is rewritten plainly for selectors."""
    cell = row[column]
    text = re.sub(r"[\s'’]", "", cell.lower()).removesuffix(unit)
    scale = 1000 if text.endswith("k") else 1
    text = text.removesuffix("k")
    # No shaft turns 200,000 times a minute, so 820.505 is a speed with decimals.
    thousands = r"(1\d\d|[1-9]\d?)" if unit == "rpm" else r"[1-9]\d{0,2}"
    if scale == 1 and re.fullmatch(thousands + r"[.,]\d{3}", text):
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
