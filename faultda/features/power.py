"""Power spectra and their means over bands, for the steps that `auto` uses."""

import numpy as np

from faultda.core.numerics import Array, nonzero

#: Keeps logarithms finite; 90 dB under the mean power of a standardised window.
FLOOR = 1e-9
_TAPERED_SHARE = 0.25


def standardised_rows(rows: Array) -> Array:
    """Each row with mean 0 and variance 1; a constant row becomes zeros."""
    rows = rows - rows[:, :1]  # exact for a constant row, which subtracting the mean is not
    rows -= rows.mean(axis=1, keepdims=True)
    rows /= nonzero(np.sqrt(np.vecdot(rows, rows) / rows.shape[1]))[:, None]
    return rows


def power_spectrum(rows: Array, points_a_bin: int = 1) -> Array:
    """Of each standardised row, under a Tukey taper."""
    length = rows.shape[1]
    from_edge = 1 - np.abs(np.linspace(-1, 1, length))
    taper = np.sin(np.pi / 2 * np.minimum(from_edge / _TAPERED_SHARE, 1)) ** 2
    spectrum = np.fft.rfft(
        standardised_rows(rows) * (taper / np.sqrt(length)), points_a_bin * length
    )
    return spectrum.real**2 + spectrum.imag**2 + FLOOR


def band_means(values: Array, low: Array, high: Array) -> Array:
    """Each row's means between fractional bin positions, given once or for each row."""
    last = values.shape[1] - 1e-3
    start = np.clip(np.atleast_2d(low) + 0.5, 0, last - 0.5)
    stop = np.clip(np.atleast_2d(high) + 0.5, start + 1e-3, last)
    totals = np.cumsum(values[:, : int(stop.max()) + 1], axis=1)

    def integral(position: Array) -> Array:
        whole = position.astype(np.intp)
        unreached = (whole + 1 - position) * np.take_along_axis(values, whole, axis=1)
        return np.take_along_axis(totals, whole, axis=1) - unreached

    return (integral(stop) - integral(start)) / (stop - start)


def log_band_means(power: Array, edges: Array) -> Array:
    return np.log(np.maximum(band_means(power, edges[..., :-1], edges[..., 1:]), FLOOR))
