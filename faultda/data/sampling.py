"""Where windows are cut from recordings, and the noise that may be added to them."""

import math
from collections.abc import Sequence

import numpy as np

from faultda.core import limits
from faultda.core.errors import InputError
from faultda.core.numerics import Array

SHORTEST_WINDOW = 256  # that is chosen automatically


def overlap(lengths: Sequence[int], count: int, window: int) -> float:
    """The share of a window that its neighbour repeats; refused past the limit."""
    if count <= sum(length // window for length in lengths):
        return 0.0
    room = np.array(lengths) - window
    fitting = int((room // max((1 - limits.OVERLAP) * window, 1) + 1).sum())
    if count > fitting:
        raise InputError(
            f"{count} windows of {window} samples would overlap by more than "
            f"{limits.OVERLAP:.0%}; at most {fitting} fit. Ask for fewer or shorter windows."
        )
    counts = _crowded_counts(room, count)
    return 1 - float((room / np.maximum(counts - 1, 1))[counts > 1].min()) / window


def window_starts(
    lengths: Sequence[int], count: int, window: int, rng: np.random.Generator
) -> list[Array]:
    """Random starts for `count` windows over several stretches, apart wherever they fit."""
    slots = np.array(lengths) // window
    if count > slots.sum():
        counts = _crowded_counts(np.array(lengths) - window, count)
    else:
        # Systematic sampling gives each stretch its proportional share, rounded at random.
        owners = np.repeat(order := rng.permutation(len(slots)), slots[order])
        picks = ((np.arange(count) + rng.random()) * len(owners) / count).astype(int)
        counts = np.bincount(owners[picks], minlength=len(slots))
    return [_starts(n, k, window, rng) for n, k in zip(lengths, counts, strict=True)]


def _crowded_counts(room: Array, count: int) -> Array:
    """One window in each stretch, and every further one where it leaves the widest step."""
    counts = 1 + room * max(count - 2 * len(room), 0) // max(room.sum(), 1)
    for _ in range(count - counts.sum()):
        counts[np.argmax(room / counts)] += 1
    return counts


def _starts(length: int, count: int, window: int, rng: np.random.Generator) -> Array:
    steps = np.arange(count)
    if count * window <= length:
        return np.sort(rng.integers(length - count * window + 1, size=count)) + steps * window
    # Up to one step is given up for a common shift and each window's own jitter.
    play = min(1.0, count / 10)
    shifts = play * (0.75 * rng.random() + 0.25 * rng.random(count))
    return ((steps + shifts) * (length - window) / (count - 1 + play)).astype(int)


def cut(samples: Array, starts: Array, window: int) -> Array:
    """(n, channels, window) from (channels, length)."""
    return np.lib.stride_tricks.sliding_window_view(samples, window, axis=1).swapaxes(0, 1)[starts]


def add_noise(windows: Array, snr_db: float, rng: np.random.Generator) -> Array:
    """White noise, `snr_db` below the power of each window and channel."""
    noise = rng.standard_normal(windows.shape, dtype=np.float32)
    level = np.sqrt(np.mean(np.square(windows, dtype=np.float64), axis=-1, keepdims=True))
    return windows + noise * (level * 10 ** (-snr_db / 20)).astype(np.float32)


def sensible_window(rate_hz: float | None, slowest_rpm: float | None, shortest: int) -> int:
    """A power of two that spans four shaft turns, if the shortest recording holds eight such."""
    seconds = 4 * 60 / slowest_rpm if slowest_rpm else 0.1
    wanted = 2 ** math.ceil(math.log2(max(seconds * rate_hz, 1024))) if rate_hz else 2048
    return max(min(wanted, 2**16, 2 ** int(math.log2(max(shortest / 8, 1)))), SHORTEST_WINDOW)
