"""Excel and OpenDocument workbooks. A sheet is laid out as a text recording would be."""

import csv
import io
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from python_calamine import CalamineWorkbook

from faultda.core import limits
from faultda.core.errors import InputError, located
from faultda.data.columns import Column, Contents
from faultda.data.rates import stated_rate
from faultda.data.shapes import SHORTEST_SIGNAL
from faultda.data.units import stated_unit


def read(path: Path) -> Contents:
    from faultda.data.delimited.likeness import NoNumbers
    from faultda.data.delimited.table import read_table

    texts = dict(sheets(path, limits.WORKBOOK_BYTES))
    lengths = {name: text.count("\n") for name, text in texts.items()}
    long = [name for name in texts if lengths[name] >= min(max(lengths.values()), SHORTEST_SIGNAL)]
    notes = tuple(line for name in texts if name not in long for line in texts[name].splitlines())
    columns: list[Column] = []
    refusals = []
    for name in long:
        try:
            with located(f"sheet {name}"):
                found = read_table(io.StringIO(texts.pop(name))).columns
        except NoNumbers as refusal:
            refusals.append(refusal)
            continue
        prefix = f"{name}." * (len(long) > 1)
        for column in found:
            rate = column.rate or stated_rate(notes, column.name)
            unit = column.unit or stated_unit(notes)
            columns.append(replace(column, name=prefix + column.name, unit=unit, rate=rate))
    if not columns:
        raise refusals[0] if refusals else InputError("the workbook is empty.")
    return Contents(columns)


def sheets(path: Path, most_bytes: int) -> Iterator[tuple[str, str]]:
    """Each sheet's name, and its cells as tab-separated text."""
    size = path.stat().st_size
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
    limits.check_size(size, most_bytes=most_bytes)
    with path.open("rb") as file:
        workbook = CalamineWorkbook.from_filelike(file)
    for name in workbook.sheet_names:
        sheet, text = workbook.get_sheet_by_name(name, load_merged_cells=False), io.StringIO()
        if sheet.height:
            rows = sheet.to_python(skip_empty_area=False)
            csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
                map(_text, row) for row in rows
            )
            yield name, text.getvalue()


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return " ".join(str(cell.total_seconds() if isinstance(cell, timedelta) else cell).splitlines())
