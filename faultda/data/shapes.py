"""What the axes of an array are: samples, channels, and ready-cut windows or segments."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from faultda.core.numerics import Array
from faultda.data.columns import Column

#: Beside a longer one, an array or a sheet shorter than this holds settings, and no signal.
SHORTEST_SIGNAL = 64
SHORTEST_WINDOW = 128  #: a row at least this long is a window or a signal, and not one sample
_MOST_CHANNELS = 256
#: More rows than this are windows, unless they are longer than any usual window.
_USUAL_CHANNELS, _LONGEST_WINDOW = 16, 2**14
_LAGS = 8


def array_columns(name: str, array: Array) -> Iterator[Column]:
    """Its channels, named by their numbers: `matrix.2`."""
    if array.dtype.kind == "c":
        yield Column(name, None, array.real.ravel(), "it holds complex numbers.")
    elif array.ndim == 1:
        yield Column(name, None, array)
    elif array.ndim == 2:
        yield from _matrix_columns(name, np.moveaxis(array, _time_axis(array), -1))
    elif array.ndim == 3:
        yield from _segment_columns(name, array)
    else:
        flaw = f"its shape, {array.shape}, has more axes than segments, channels and samples."
        yield Column(name, None, array.ravel(), flaw)


def path(name: str, key: object) -> str:
    return f"{name}.{key}" if name else str(key)


def _matrix_columns(name: str, rows: Array) -> Iterator[Column]:
    count, length = rows.shape
    windows = count > (_USUAL_CHANNELS if length <= _LONGEST_WINDOW else _MOST_CHANNELS)
    if windows:
        notice = f"it is read as {count} ready-cut windows of {length} samples."
        yield replace(_joined(name or "windows", None, rows), notice=notice)
    if count <= _MOST_CHANNELS:
        for number, values in enumerate(rows, 1):
            yield Column(path(name, number), number, values, hidden=windows)


def _segment_columns(name: str, array: Array) -> Iterator[Column]:
    """Segments are the outer axis: the first, or in MATLAB's order, samples first, the last."""
    axis = _time_axis(array)
    ordered = array.T if axis == 0 else np.moveaxis(array, axis, -1)
    if ordered.shape[1] > 2 * _USUAL_CHANNELS >= len(ordered):
        ordered = ordered.swapaxes(0, 1)
    segments, channels, length = ordered.shape
    notice = (
        f"its shape, {array.shape}, is read as {segments} segments of {channels} channels "
        f"and {length} samples."
    )
    for place in range(channels):
        yield replace(_joined(path(name, place + 1), place + 1, ordered[:, place]), notice=notice)


def _joined(name: str, number: int | None, rows: Array) -> Column:
    length = rows.shape[1]
    return Column(name, number, rows.reshape(-1), breaks=tuple(range(length, rows.size, length)))


def _time_axis(array: Array) -> int:
    """The longest, unless several could be a window: then that along which samples are related.

    Where that does not tell, it is a long one whose length is a power of two, or else the last.
    """
    axes = [axis for axis, length in enumerate(array.shape) if length >= SHORTEST_SIGNAL]
    if len(axes) < 2 or max(array.shape) > 64 * _LONGEST_WINDOW:
        return int(np.argmax(array.shape))
    corner = np.nan_to_num(array[(slice(256),) * array.ndim].astype(np.float64))
    related = {axis: _relatedness(np.moveaxis(corner, axis, 0)) for axis in axes}
    likely = [axis for axis in axes if 2 * related[axis] >= max(related.values())]
    likely = [axis for axis in likely if array.shape[axis] >= SHORTEST_WINDOW] or likely
    return max(likely, key=lambda axis: (array.shape[axis].bit_count() == 1, axis))


def _relatedness(series: Array) -> float:
    """The squared autocorrelation along the first axis, over a floor that noise does not reach."""
    series = series - series.mean(axis=0)
    power = np.vdot(series, series) or 1.0
    lagged = (np.vdot(series[lag:], series[:-lag]) / power for lag in range(1, _LAGS + 1))
    return 0.01 + float(sum(value**2 for value in lagged))
