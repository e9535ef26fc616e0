"""The six statistics that summarise a wavelet-packet node or its envelope spectrum.

They come in two steps, so that a caller can sum a few series at a time while those are in cache.
"""

import math

import numpy as np

from faultda.core.numerics import Array, nonzero

#: The power of the signal's unit that each statistic carries.
DEGREES = np.array([1, 1, 1, 0, 2, 0])


def series_sums(series: Array, mean: Array, scratch: Array) -> list[Array]:
    """Range, mean, Σ(x − mean)², Σ(x − mean)⁴ and Σx²·log x² along the last axis.

    Overwrites `series`, and `scratch` of the same shape.
    """
    spread = series.max(axis=-1) - series.min(axis=-1)
    np.subtract(series, mean[..., None].astype(series.dtype), out=scratch)
    second = np.vecdot(scratch, scratch)
    np.square(scratch, out=scratch)
    fourth = np.vecdot(scratch, scratch)
    np.square(series, out=series)
    series += np.finfo(series.dtype).tiny
    information = np.vecdot(series, np.log2(series, out=scratch))  # the faster logarithm
    return [spread, mean, second, fourth, information * math.log(2)]


def six_statistics(sums: Array, length: int) -> Array:
    """Range, mean, standard deviation, kurtosis, energy and energy entropy, on a new last axis."""
    spread, mean, second, fourth, information = sums
    kurtosis = length * fourth / nonzero(second**2)
    energy = second + length * mean**2
    # −Σ p·log p for p = x²/E, without dividing every sample by E.
    entropy = np.log(nonzero(energy)) - information / nonzero(energy)
    return np.stack([spread, mean, np.sqrt(second / length), kurtosis, energy, entropy], axis=-1)
