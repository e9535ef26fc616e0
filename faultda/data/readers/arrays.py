"""The signals among the arrays of a file that holds variables."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from faultda.core.numerics import Array
from faultda.data.columns import Column, Contents

#: Beside a longer array, one shorter than this is a setting (RPM, a calibration), not a signal.
_SHORTEST_SIGNAL = 64
_MOST_CHANNELS = 256


def from_variables(variables: Mapping[str, Any]) -> Contents:
    found = [column for name, value in variables.items() for column in _columns(name, value)]
    longest = max((len(column.values) for column in found), default=0)
    kept = [column for column in found if len(column.values) >= min(longest, _SHORTEST_SIGNAL)]
    if len(kept) == 1:
        kept = [replace(kept[0], name=kept[0].name or "1", number=1)]
    return Contents(kept)


def _columns(name: str, value: Any) -> Iterator[Column]:
    """Every vector inside a variable, named by its path: `rig.accel`, `matrix.2`."""
    parts: Any = ()
    if isinstance(value, Mapping):
        parts = value.items()
    elif isinstance(value, list) and not all(map(np.isscalar, value)):
        parts = enumerate(value, 1)
    elif isinstance(value, np.ndarray) and value.dtype.names:
        parts = ((field, value[field]) for field in value.dtype.names)
    elif isinstance(value, np.ndarray | list) and (array := np.squeeze(value)).dtype.kind in "fiuc":
        yield from _array_columns(name, np.array(array, ndmin=1))
    for key, part in parts:
        yield from _columns(_path(name, key), part)


def _array_columns(name: str, array: Array) -> Iterator[Column]:
    if array.dtype.kind == "c":
        yield Column(name, None, array.real.ravel(), "it holds complex numbers.")
    elif array.ndim == 1:
        yield Column(name, None, array)
    elif array.ndim == 2 and min(array.shape) <= _MOST_CHANNELS:
        for number, values in enumerate(array.T if len(array) >= array.shape[1] else array, 1):
            yield Column(_path(name, number), number, values)
    else:
        flaw = f"its shape, {array.shape}, is not one column for each channel."
        yield Column(name, None, array.ravel(), flaw)


def _path(name: str, key: object) -> str:
    return f"{name}.{key}" if name else str(key)
