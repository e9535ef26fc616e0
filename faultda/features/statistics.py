"""The six statistics that summarise a wavelet-packet node or its envelope spectrum."""

import numpy as np

from faultda.numerics import nonzero
from faultda.pair import Array

STATISTICS = ("range", "mean", "standard deviation", "kurtosis", "energy", "energy entropy")


def six_statistics(series: Array) -> Array:
    """STATISTICS along the last axis: shape (..., length) gives (..., 6)."""
    length = series.shape[-1]
    mean = series.sum(axis=-1) / length
    squares = series - mean[..., None]
    squares *= squares
    variance = squares.sum(axis=-1) / length
    kurtosis = np.vecdot(squares, squares) / length / nonzero(variance**2)

    energy = length * (variance + mean**2)
    np.multiply(series, series, out=squares)
    squares += np.finfo(series.dtype).tiny
    # −Σ p·log p for p = x²/E, without dividing every sample by E.
    entropy = np.log(nonzero(energy)) - np.vecdot(squares, np.log(squares)) / nonzero(energy)
    spread = series.max(axis=-1) - series.min(axis=-1)
    return np.stack([spread, mean, np.sqrt(variance), kurtosis, energy, entropy], axis=-1)
