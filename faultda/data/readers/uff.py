"""Time records in universal files: datasets 58 and 58b."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyuff import UFF

from faultda.core import limits
from faultda.core.errors import InputError, listing
from faultda.data.columns import Column, Contents, time_axis
from faultda.data.rates import header_rate
from faultda.data.units import standard

_GENERAL, _TIME_RESPONSE = 0, 1  # function types
_FREQUENCY = 18  # a type of abscissa


def read(path: Path) -> Contents:
    limits.check_size(path.stat().st_size, "is", limits.UNIVERSAL_FILE_BYTES)
    with path.open("rb") as raw:
        raw.seek(max(path.stat().st_size - 512, 0))
        if not raw.read().rstrip(b" \r\n\0\x1a").endswith(b"-1"):
            raise InputError("its last dataset has no end mark; the file is cut off.")
    file = UFF(str(path))
    functions = [file.read_sets(n) for n, kind in enumerate(file.get_set_types()) if kind == 58]
    records = [function for function in functions if _is_time_record(function)]
    if not records:
        found = listing((f"'{f['id1']}' over {f['abscissa_axis_units_lab']}" for f in functions), 3)
        raise InputError(f"the file holds no time record, only {found or 'other datasets'}.")
    uses = Counter(name for record in records for name in _names(record))
    columns: list[Column] = []
    for number, record in enumerate(records, 1):
        columns += _columns(record, number, [n for n in _names(record) if uses[n] == 1])
    return Contents(columns)


def _is_time_record(function: dict[str, Any]) -> bool:
    spectrum = (
        function["abscissa_spec_data_type"] == _FREQUENCY or function["data"].dtype.kind == "c"
    )
    return function["func_type"] in (_GENERAL, _TIME_RESPONSE) and not spectrum


def _names(record: dict[str, Any]) -> list[str]:
    """The ID line, the response's name, the axis label, and the node and direction: `3:+Z`."""
    direction = record["rsp_dir"]
    axis = ("", "X", "Y", "Z", "RX", "RY", "RZ")[abs(direction) % 7]
    point = f"{record['rsp_node']}:{'-' if direction < 0 else '+'}{axis}" if axis else ""
    names = (record["id1"], record["rsp_ent_name"], record["ordinate_axis_lab"], point)
    return [name for name in dict.fromkeys(names) if name.upper() not in ("", "NONE")]


def _columns(record: dict[str, Any], number: int, names: list[str]) -> Iterator[Column]:
    name, *aliases = names or [str(number)]
    count, values = record["num_pts"], record["data"]
    if len(values) < count:
        raise InputError(f"'{name}' has {len(values)} of its {count} points; the file is cut off.")
    _, seconds = standard(record["abscissa_axis_units_lab"]) or ("s", 1)
    rate = None
    if record["abscissa_spacing"] == 1:
        rate = header_rate(record["abscissa_inc"] * seconds)
    else:
        yield time_axis("time", None, record["x"][:count] * seconds)
    # pyuff reads headers as UTF-8, which turns the ² of Windows-1252 into a replacement mark.
    unit = record["ordinate_axis_units_lab"].replace("/s\ufffd", "/s²")
    yield Column(name, number, values[:count], aliases=tuple(aliases), unit=unit, rate=rate)
