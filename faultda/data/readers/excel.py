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
from faultda.core.errors import InputError
from faultda.data.columns import Column, Contents
from faultda.data.rates import stated_rate

#: Beside a longer one, a sheet with fewer lines than this holds notes or settings.
_SHORTEST_SHEET = 64


def read(path: Path) -> Contents:
    from faultda.data.delimited.table import read_table

    texts = dict(sheets(path, limits.WORKBOOK_BYTES))
    lengths = {name: text.count("\n") for name, text in texts.items()}
    long = [name for name in texts if lengths[name] >= min(max(lengths.values()), _SHORTEST_SHEET)]
    notes = tuple(line for name in texts if name not in long for line in texts[name].splitlines())
    columns: list[Column] = []
    refusals = []
    for name in long:
        try:
            found = read_table(io.StringIO(texts.pop(name))).columns
        except InputError as error:
            refusals.append(f"sheet {name}: {error}")
            if "no rows of numbers" in str(error):
                continue
            raise InputError(refusals[-1]) from None
        prefix = f"{name}." * (len(long) > 1)
        columns += [
            replace(c, name=prefix + c.name, rate=c.rate or stated_rate(notes, c.name))
            for c in found
        ]
    if not columns:
        raise InputError(refusals[0] if refusals else "the workbook is empty.")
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
        sheet, text = workbook.get_sheet_by_name(name), io.StringIO()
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
