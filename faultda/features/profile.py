"""The spectra that a diagnosis compares. Their bands are in Hz, so any sampling rate serves.

Model files hold these values: a change to them needs a new version of that format.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import fft

from faultda.core.numerics import Array, nonzero
from faultda.features.base import Extractor, Windows

#: Above this share of the sampling rate, anti-alias filters shape the spectrum.
USABLE_SHARE = 0.45
#: Lines are kept in cells this much apart, so that a change of speed only shifts them.
CELL = 0.005
#: The floor's bands start 8 Fourier bins wide, and have doubled in width by this bin.
_KNEE, _BANDS_AN_E_FOLD = 1000, 128
#: Impacts ring above this; the shaft's own tones below it would swamp their envelope.
_IMPACTS_ABOVE_HZ = 300.0
#: Long enough for an impact to die away, and shorter than the time to the next.
_IMPACT_SECONDS = 0.004
_TINY = 1e-14


class Grid(NamedTuple):
    """Frequencies in Hz. With a lower `top_hz`, each array is only cut shorter."""

    floor: Array  #: band edges
    bursts: Array  #: band centres
    tones: Array  #: cell edges
    envelope: Array  #: cell edges, the first of the tones'

    @property
    def bin_hz(self) -> float:
        return float(self.tones[0] / 2)

    @property
    def widths(self) -> list[int]:
        """Of the blocks of one channel: floor, bursts, tones and two envelope spectra."""
        cells = len(self.envelope) - 1
        return [len(self.floor) - 1, len(self.bursts), len(self.tones) - 1, cells, cells]


@lru_cache(maxsize=32)
def grid_of(seconds: float, top_hz: float, burst_hz: float) -> Grid:
    bins = seconds * top_hz
    floor = (_KNEE + 4) * np.exp(np.arange(_BANDS_AN_E_FOLD * 12) / _BANDS_AN_E_FOLD) - _KNEE
    cells = 2 * np.exp(CELL * np.arange(np.log(bins / 2) / CELL)) / seconds
    bursts = burst_hz * np.arange(1, int(top_hz / burst_hz) + 1)
    return Grid(floor[floor <= bins] / seconds, bursts, cells, cells[cells < 0.45 * top_hz])


@dataclass(kw_only=True, eq=False)
class Spectra(Extractor):
    """A window's floor, burstiness, tones and envelope spectra, all as powers."""

    seconds: float  #: the window's nominal length, which sets the finest detail
    top_hz: float
    burst_hz: float = 1 / _IMPACT_SECONDS  #: the width of the bands of burstiness

    @property
    def grid(self) -> Grid:
        return grid_of(self.seconds, self.top_hz, self.burst_hz)

    def _extract(self, windows: Windows) -> list[Array]:
        rows, variance = normalised(windows.samples)
        rate_hz, grid = windows.rate_hz, self.grid
        density, step = power_density(rows, rate_hz)
        # A mean of this power of the spectrum heeds the troughs, and so passes under the tones.
        floor = in_bands(1 / np.sqrt(np.sqrt(density)), step, grid.floor) ** -4
        # The plain envelope suits strong impacts; the whitened one finds them under strong tones.
        band = impact_band(rows, rate_hz, self.top_hz)
        both = np.concatenate([band, band / (np.abs(band) + np.float32(_TINY))])
        envelopes = in_bands(*envelope_density(both, rows.shape[1], rate_hz), grid.envelope)
        return [
            floor * variance,
            _burstiness(rows, round(rate_hz / self.burst_hz))[:, : len(grid.bursts)],
            in_bands(density, step, grid.tones) * variance,
            envelopes[: len(rows)],
            envelopes[len(rows) :],
        ]


def normalised(samples: Array) -> tuple[Array, Array]:
    """Each row in single precision, with mean 0 and variance 1; and the variance that it had."""
    rows = samples - samples.mean(axis=1, keepdims=True, dtype=np.float64)
    variance = nonzero(np.vecdot(rows, rows) / rows.shape[1])[:, None]
    return (rows / np.sqrt(variance)).astype(np.float32), variance


def power_density(rows: Array, rate_hz: float) -> tuple[Array, float]:
    """Power a Hz under a Hann taper, and the Hz from one bin to the next."""
    taper, length = _taper(rows.shape[1]), fft.next_fast_len(rows.shape[1], real=True)
    spectrum = fft.rfft(rows * taper, length)
    power = spectrum.real**2 + spectrum.imag**2 + _TINY
    return power * np.float32(2 / rate_hz), rate_hz / length


def in_bands(values: Array, step_hz: float, edges_hz: Array) -> Array:
    return np.maximum(means_between(values, edges_hz / step_hz + 0.5), _TINY**2)


def means_between(rows: Array, edges: Array) -> Array:
    """Each row's means between consecutive `edges` (..., bands + 1), where value i spans i to
    i + 1. Past its ends a row keeps its first and last value."""
    count = min(rows.shape[1], int(edges.max(initial=0)) + 1)
    totals = np.zeros((len(rows), count + 1))
    totals[:, 1:] = rows[:, :count]
    np.add.accumulate(totals, axis=1, out=totals)
    whole = np.minimum(np.maximum(edges, 0), count - 1).astype(np.intp)
    integrals = rows.take(whole, axis=1) * (edges - whole)
    integrals += totals.take(whole, axis=1)
    widths = np.maximum(edges[..., 1:] - edges[..., :-1], 1e-9)
    return (integrals[..., 1:] - integrals[..., :-1]) / widths


def impact_band(rows: Array, rate_hz: float, top_hz: float) -> Array:
    """The part of each row's Fourier transform in which impacts ring."""
    length = fft.next_fast_len(rows.shape[1], real=True)
    low, high = np.array([min(_IMPACTS_ABOVE_HZ, top_hz / 8), top_hz]) / rate_hz * length
    return fft.rfft(rows, length)[:, int(low) : int(high)]


def envelope_density(band: Array, samples: int, rate_hz: float) -> tuple[Array, float]:
    """Squared depth of modulation a Hz, and the Hz from one bin to the next."""
    length = fft.next_fast_len(samples, real=True)
    points = fft.next_fast_len(round(8 / 7 * band.shape[1]), real=True)
    envelopes = np.abs(fft.ifft(band, points))[:, : points * samples // length]
    envelopes /= nonzero(envelopes.mean(axis=1, keepdims=True))
    density, step = power_density(envelopes - 1, points * rate_hz / length)
    return 2 * density, step


def _burstiness(rows: Array, frame: int) -> Array:
    """In each band, the mean power of short frames over their typical power. Speed moves the
    lines that impacts make, but hardly this."""
    frames = np.lib.stride_tricks.sliding_window_view(rows, frame, axis=1)[:, :: frame // 2]
    spectrum = fft.rfft(frames * _taper(frame))[..., 1:]
    power = spectrum.real**2 + spectrum.imag**2 + _TINY
    return power.mean(axis=1) / np.exp(np.log(power).mean(axis=1))


@lru_cache(maxsize=32)
def _taper(length: int) -> Array:
    taper = np.hanning(length)
    return (taper / np.linalg.norm(taper)).astype(np.float32)
