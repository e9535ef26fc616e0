"""Power spectra and their means over bands, for the steps that `auto` uses.

Spectra are in single precision, which reaches far below the floor.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from faultda.core.numerics import Array, nonzero

#: Keeps logarithms finite; 90 dB under the mean power of a standardised window.
FLOOR = 1e-9
#: These steps make many small calls, whose overhead a larger piece spreads.
SAMPLES_AT_ONCE = 2**18
_TAPERED_SHARE = 0.25


def standardised_rows(rows: Array) -> Array:
    """Each row with mean 0 and variance 1; a constant row becomes zeros."""
    rows = rows - rows[:, :1]  # exact for a constant row, which subtracting the mean is not
    rows -= rows.mean(axis=1, keepdims=True)
    rows *= 1 / nonzero(np.sqrt(np.vecdot(rows, rows) / rows.shape[1]))[:, None]
    return rows


def power_spectrum(rows: Array, points_a_bin: int = 1, points: int | None = None) -> Array:
    """Of each row of mean 0, under a Tukey taper. `points` keeps only so many of the lowest."""
    from scipy import fft

    length = rows.shape[1]
    tapered = np.zeros((len(rows), points_a_bin * length), dtype=np.float32)
    np.multiply(rows, _taper(length), out=tapered[:, :length])
    power = np.abs(fft.rfft(tapered)[:, :points])
    power *= power
    power += FLOOR
    return power


@lru_cache(maxsize=4)
def _taper(length: int) -> Array:
    from_edge = 1 - np.abs(np.linspace(-1, 1, length))
    taper = np.sin(np.pi / 2 * np.minimum(from_edge / _TAPERED_SHARE, 1)) ** 2
    return (taper / np.sqrt(length)).astype(np.float32)


def band_means(values: Array, low: Array, high: Array) -> Array:
    """Each row's means between fractional bin positions, given once or for each row."""
    last = values.shape[1] - 1e-3
    start = np.clip(np.atleast_2d(low) + 0.5, 0, last - 0.5)
    stop = np.clip(np.atleast_2d(high) + 0.5, start + 1e-3, last)
    values = values[:, : int(stop.max()) + 1].astype(np.float64)  # weak bins follow strong ones
    totals = np.cumsum(values, axis=1)
    row_starts = np.arange(len(values))[:, None] * values.shape[1]

    def integral(position: Array) -> Array:
        whole = position.astype(np.intp)
        places = row_starts + whole
        return totals.take(places) - (whole + 1 - position) * values.take(places)

    return (integral(stop) - integral(start)) / (stop - start)


def fixed_band_means(values: Array, edges: Array) -> Array:
    """`band_means` between edges that all rows share, as one sparse product."""
    return (_averager(edges.tobytes(), values.shape[1]) @ values.T).T


@lru_cache(maxsize=8)
def _averager(edges: bytes, bins: int) -> Any:
    from scipy.sparse import csr_array

    borders = np.frombuffer(edges) + 0.5
    cuts = np.union1d(borders, np.arange(np.ceil(borders[0]), borders[-1]))
    band = np.searchsorted(borders, cuts[:-1], side="right") - 1
    shares = (np.diff(cuts) / np.diff(borders)[band]).astype(np.float32)
    return csr_array((shares, (band, cuts[:-1].astype(np.intp))), (len(borders) - 1, bins))


def log_band_means(power: Array, edges: Array) -> Array:
    return np.log(np.maximum(band_means(power, edges[..., :-1], edges[..., 1:]), FLOOR))
