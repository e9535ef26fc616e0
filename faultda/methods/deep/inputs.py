"""What a network is shown: standardised windows, in batches."""

import itertools
from collections.abc import Iterator

import numpy as np

from faultda.core.numerics import Array, nonzero


def standardised(windows: Array) -> Array:
    """Each channel of each of (n, channels, samples) windows at mean 0 and variance 1."""
    # Brought near 1 first, since the squares of very small or large units leave float32.
    scaled = windows / nonzero(np.abs(windows).max(axis=2, keepdims=True))
    scaled -= scaled.mean(axis=2, keepdims=True)
    scaled /= nonzero(scaled.std(axis=2, keepdims=True))
    return scaled


def spectra(windows: Array) -> Array:
    """Standardised log spectra, of shape (n, channels, samples // 2)."""
    bins = max(windows.shape[2] // 2, 1)
    amplitudes = np.abs(np.fft.rfft(standardised(windows)))[:, :, -bins:]
    # Peaks would swamp a linear scale, and chance zeros a plain logarithm.
    floor = nonzero(amplitudes.mean(axis=2, keepdims=True) / 10)
    return standardised(np.log(amplitudes + floor))


def balanced_batches(codes: Array, size: int, rng: np.random.Generator) -> Iterator[Array]:
    """Endless batches of row numbers. The classes take turns, and each gives a random row."""
    by_class, counts = np.argsort(codes, kind="stable"), np.bincount(codes)
    starts = np.cumsum(counts) - counts
    for first in itertools.count(step=size):
        classes = np.arange(first, first + size) % len(counts)
        yield by_class[starts[classes] + rng.integers(counts[classes])]
