"""Polyphase resampling, equal to `scipy.signal.resample_poly`.

It is written out because importing `scipy.signal` takes longer than diagnosing a small file.
"""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from faultda.core.numerics import Array

_ZERO_CROSSINGS = 10  # of the filter, on each side
_KAISER_BETA = 5.0
_BLOCK = 2**19  # numbers held at once


def resample(
    samples: Array, up: int, down: int, breaks: tuple[int, ...] = ()
) -> tuple[Array, tuple[int, ...]]:
    """(channels, length) at `up / down` times the rate, and the new places of the breaks."""
    lengths = np.diff([0, *breaks, samples.shape[1]])
    new_lengths = -(-lengths * up // down)
    weights, offsets = _filter(up, down)
    # Zeros keep the segments from blurring into each other, and start each on an output sample.
    reach = len(weights)
    periods = np.cumsum([0, *-(-(lengths + reach) // down)])
    resampled = np.empty((len(samples), new_lengths.sum()), np.float32)
    for channel, result in zip(samples, resampled, strict=True):
        padded = np.zeros((periods[-1] + 1) * down + 2 * reach, np.float32)
        for start, segment in zip(periods * down + reach, np.split(channel, breaks), strict=False):
            padded[start : start + len(segment)] = segment
        filtered = _filtered(padded, weights, offsets + reach, down, periods[-1])
        places = zip(periods * up, new_lengths, strict=False)
        np.concatenate([filtered[start : start + n] for start, n in places], out=result)
    return resampled, tuple(np.cumsum(new_lengths)[:-1].tolist())


@lru_cache(maxsize=16)
def _filter(up: int, down: int) -> tuple[Array, Array]:
    """Weights (taps, up, 1) for the `up` outputs of a period, and each one's first input."""
    half, cutoff = _ZERO_CROSSINGS * max(up, down), 1 / max(up, down)
    kernel = np.sinc(cutoff * np.arange(-half, half + 1)) * np.kaiser(2 * half + 1, _KAISER_BETA)
    kernel = np.append((kernel / kernel.sum()).astype(np.float32) * np.float32(up), np.float32(0))
    centres = np.arange(up) * down
    offsets = -((half - centres) // up)
    places = half + centres - (offsets + np.arange(2 * half // up + 1)[:, None]) * up
    return kernel[np.maximum(places, -1)][..., None], offsets


def _filtered(padded: Array, weights: Array, offsets: Array, down: int, periods: int) -> Array:
    width = offsets[-1] + len(weights)
    inputs = sliding_window_view(padded, width)[::down][:periods]
    outputs = np.empty((periods, len(offsets)), np.float32)
    size = max(_BLOCK // max(width, len(offsets)), 64)
    for start in range(0, periods, size):
        block = np.ascontiguousarray(inputs[start : start + size, offsets[0] :].T)
        total = np.zeros((len(offsets), block.shape[1]), np.float32)
        for tap, weight in enumerate(weights):
            total += block[offsets + (tap - offsets[0])] * weight
        outputs[start : start + size] = total.T
    return outputs.ravel()
