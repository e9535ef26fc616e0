"""The six statistics that summarise a wavelet-packet node or its envelope spectrum."""

import numpy as np

from faultda.core.numerics import Array, nonzero

#: The power of the signal's unit that each statistic carries.
DEGREES = np.array([1, 1, 1, 0, 2, 0])


def six_statistics(series: Array, mean: Array) -> Array:
    """Range, mean, standard deviation, kurtosis, energy and energy entropy along the last axis."""
    length = series.shape[-1]
    squares = series - mean[..., None].astype(series.dtype)
    variance = np.vecdot(squares, squares).astype(np.float64) / length
    squares *= squares
    kurtosis = np.vecdot(squares, squares) / length / nonzero(variance**2)

    energy = length * (variance + mean**2)
    np.multiply(series, series, out=squares)
    squares += np.finfo(series.dtype).tiny
    # −Σ p·log p for p = x²/E, without dividing every sample by E.
    entropy = np.log(nonzero(energy)) - np.vecdot(squares, np.log(squares)) / nonzero(energy)
    spread = series.max(axis=-1) - series.min(axis=-1)
    return np.stack([spread, mean, np.sqrt(variance), kurtosis, energy, entropy], axis=-1)
