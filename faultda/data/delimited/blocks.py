"""The fast path: Arrow parses a block of text in which every line is a row of samples."""

from typing import Any

import pyarrow as pa
from pyarrow import csv

from faultda.data.delimited.dialect import CLOCK, WHITESPACE
from faultda.data.delimited.layout import Layout


def clean_columns(block: str, layout: Layout) -> dict[int, Any] | None:
    """None unless every line is a whole row of samples."""
    try:
        table = _parse(block, layout)
        columns = {place: table[str(place)] for place in layout.numeric}
        columns |= {place: _seconds(table[str(place)]) for place in layout.clocks}
    except pa.ArrowInvalid:
        return None
    # An unclosed quote in a column of words would swallow the rows after it.
    swallowed = '"' in block and len(table) != block.strip().count("\n") + 1
    return None if swallowed or any(column.null_count for column in columns.values()) else columns


def _parse(block: str, layout: Layout) -> Any:
    separator, raw = layout.dialect.separator, block.encode().lstrip(b"\n")
    if separator == WHITESPACE:
        raw = raw.replace(b"\t", b" ")
        while b"  " in raw:
            raw = raw.replace(b"  ", b" ")
        raw = raw.replace(b"\n ", b"\n").replace(b" \n", b"\n").strip()
    first_line = raw[: max(raw.find(b"\n"), 0)]
    cells = layout.width if b'"' in first_line else first_line.count(separator.encode()) + 1
    types = dict.fromkeys(map(str, layout.numeric), pa.float64())
    types |= dict.fromkeys(map(str, layout.clocks), pa.string())
    # Trailing separators make further columns, which must be empty.
    types |= dict.fromkeys(map(str, range(layout.width, cells)), pa.null())
    return csv.read_csv(
        pa.BufferReader(raw),
        csv.ReadOptions(
            column_names=[str(place) for place in range(max(cells, layout.width))],
            use_threads=len(raw) > 2**20,
            block_size=2**19,
        ),
        csv.ParseOptions(delimiter=separator),
        csv.ConvertOptions(
            column_types=types,
            include_columns=list(types),
            null_values=[""],
            decimal_point=layout.dialect.decimal,
        ),
    )


def _seconds(stamps: Any) -> Any:
    """Since midnight."""
    from pyarrow import compute

    parts = compute.extract_regex(stamps, CLOCK)
    hours, minutes, seconds = (compute.struct_field(parts, name) for name in "hms")
    hours, minutes = (compute.utf8_lpad(n, 1, "0").cast(pa.float64()) for n in (hours, minutes))
    minutes = compute.add(compute.multiply(hours, 60.0), minutes)
    seconds = compute.replace_substring(seconds, ",", ".").cast(pa.float64())
    return compute.add(compute.multiply(minutes, 60.0), seconds)
