"""Operations along the last axis of spectra. Each runs many times a file, so each is kept lean."""

from functools import lru_cache

import numpy as np
from scipy import fft
from scipy.ndimage import correlate1d, maximum_filter1d

from faultda.core.numerics import Array
from faultda.features.profile import CELL, Grid, means_between

#: The level between lines is a median over this many cells, 30% to either side.
_AROUND = 120
#: Slip and wandering speed spread a line over about this many cells.
LINE_SPREAD = 1.5
_LINE_PLAY = 4  # cells to either side


def smoothed(spectra: Array, bands: float) -> Array:
    """By a Gaussian with this standard deviation."""
    return correlate1d(spectra, _gaussian(bands), output=np.empty_like(spectra), mode="nearest")


@lru_cache
def _gaussian(deviation: float) -> Array:
    reach = int(4 * deviation + 0.5)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / deviation) ** 2)
    return weights / weights.sum()


def standing_db(spectra_db: Array, around: int = _AROUND) -> Array:
    """How far each cell stands over the level between the lines."""
    nearby, blend = _neighbourhoods(spectra_db.shape[-1], around)
    return spectra_db - np.sort(spectra_db.take(nearby, axis=-1))[..., nearby.shape[1] // 2] @ blend


@lru_cache(maxsize=32)
def _neighbourhoods(cells: int, around: int) -> tuple[Array, Array]:
    """Overlapping runs of cells, and the matrix that interpolates between their middles."""
    width = min(around, cells // 2)
    starts = np.arange(0, cells - width + 1, around // 4)
    blend = [np.interp(np.arange(cells), starts + width / 2, row) for row in np.eye(len(starts))]
    return starts[:, None] + np.arange(width), np.array(blend, np.float32)


def nearby(spectra_db: Array) -> Array:
    """The greatest value within the cells over which a line may wander."""
    return maximum_filter1d(spectra_db, 2 * _LINE_PLAY + 1, output=np.empty_like(spectra_db))


def tone_lines(heights_db: Array, edges_hz: Array, bin_hz: float) -> Array:
    """What stands over 0 dB. A line that covers many narrow cells counts no more for it."""
    bins = (edges_hz[1:] - edges_hz[:-1]) / bin_hz
    weights = np.sqrt(np.minimum(bins, 1), dtype=np.float32)
    return smoothed(np.maximum(heights_db, 0) * weights, LINE_SPREAD)


def as_power(db: Array) -> Array:
    return np.exp(db * (np.log(10) / 10), dtype=np.float64)


def in_orders(spectra_db: Array, grid: Grid, orders: Array, shaft_hz: Array) -> Array:
    """Mean levels of (channels, cells) between the `orders`: (speeds, channels, bands)."""
    edges = np.log(orders * shaft_hz[:, None] / grid.tones[0]) / CELL
    power = as_power(spectra_db[:, : max(int(edges.max()) + 2, 2)])
    return 10 * np.log10(np.maximum(means_between(power, edges), 1e-300)).swapaxes(0, 1)


def direction(values: Array, quiet: float) -> Array:
    """Unit vectors whose dot product is a correlation, in which variation well under the variance
    `quiet` is of no account: two featureless spectra are alike."""
    count = values.shape[-1]
    vectors = np.empty((*values.shape[:-1], count + 1), np.float32)
    vectors[..., :-1] = values - values.sum(axis=-1, keepdims=True) / count
    vectors[..., -1] = (quiet * count) ** 0.5
    return vectors / np.sqrt(np.vecdot(vectors, vectors))[..., None]


def shiftable(lines: Array, reach: int) -> Array:
    """Fourier transforms of lines, with room to shift them by `reach` cells."""
    return fft.rfft(lines, 2 * fft.next_fast_len((lines.shape[-1] + reach) // 2 + 1, real=True))


def shifted_products(faster: Array, slower: Array, shifts: Array) -> Array:
    """Dot products of two `shiftable` (..., channels, n), were the first so many cells higher."""
    return fft.irfft((faster * slower.conj()).sum(axis=-2)).take(shifts, axis=-1, mode="wrap")
