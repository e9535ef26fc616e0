"""Parquet tables: a column for each channel, or a list of samples in each row."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from faultda.core.limits import check_size
from faultda.core.names import folded
from faultda.data.columns import CONDITION_NAME, Contents
from faultda.data.readers.variables import Described, from_variables
from faultda.data.shapes import SHORTEST_WINDOW


def read(path: Path) -> Contents:
    with parquet.ParquetFile(path) as file:
        groups = [file.metadata.row_group(n) for n in range(file.num_row_groups)]
        check_size(sum(8 * g.column(n).num_values for g in groups for n in range(g.num_columns)))
        schema = file.schema_arrow
        fields = [field for field in schema if _holds_numbers(field.type)]
        arrays = {f.name: _values(file.read([f.name])[0]) for f in fields}
    facts = _facts(schema.metadata)
    facts |= json.loads(facts.pop("PANDAS_ATTRS", "{}"))
    if len(arrays) >= SHORTEST_WINDOW:
        samples = [a for name, a in arrays.items() if not CONDITION_NAME.fullmatch(folded(name))]
        return from_variables({"": Described(np.stack(samples, axis=1), facts)})
    described = {f.name: Described(arrays[f.name], _facts(f.metadata)) for f in fields}
    # In a table with a list of samples in each row, the plain columns describe the recording.
    constant = {name: a[0] for name, a in arrays.items() if len(a) == 1 and np.ndim(a[0]) == 0}
    columns = from_variables(facts | described | constant).columns
    places = {name: number for number, name in enumerate(schema.names, 1)}
    return Contents([replace(c, number=places.get(c.name, c.number)) for c in columns])


def _is_list(kind: Any) -> bool:
    return isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def _holds_numbers(kind: Any) -> bool:
    kind = kind.value_type if _is_list(kind) else kind
    tests = (pa.types.is_integer, pa.types.is_floating, pa.types.is_timestamp, pa.types.is_duration)
    return any(test(kind) for test in tests)


def _values(column: Any) -> Any:
    if not _is_list(column.type):
        return column.to_numpy()
    rows = list(column.to_numpy())
    return np.stack(rows) if len(set(map(len, rows))) == 1 else rows


def _facts(metadata: dict[bytes, bytes] | None) -> dict[str, Any]:
    texts = {
        k.decode(errors="replace"): v.decode(errors="replace") for k, v in (metadata or {}).items()
    }
    return {key: text for key, text in texts.items() if key not in ("pandas", "ARROW:schema")}
