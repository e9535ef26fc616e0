"""What a time axis says: the true step between samples, and where samples are missing."""

import math
from typing import NamedTuple

import numpy as np

from faultda.core.numerics import Array

#: Seconds since 1970 for the years 2001 to 2096; a thousand times as much counts milliseconds.
_EPOCH_SECONDS = (1e9, 4e9)


class Clock(NamedTuple):
    rate: float  #: samples in one unit of the axis
    breaks: tuple[int, ...]  #: the first sample after each gap or restart
    doubt: str = ""  #: why the rate may be wrong


def read_clock(stamps: Array) -> Clock | None:
    """None if the stamps do not advance."""
    resolution = float(np.spacing(np.nanmax(stamps))) if stamps.dtype.kind == "f" else 0.0
    stamps = stamps.astype(np.float64, copy=False)
    return _even(stamps) or _uneven(stamps, abs(resolution))


def epoch_unit(stamp: float) -> float | None:
    """The seconds in one unit of a stamp that counts from 1970."""
    low, high = _EPOCH_SECONDS
    return next((unit for unit in (1, 1e-3, 1e-6, 1e-9) if low < stamp * unit < high), None)


def _even(stamps: Array) -> Clock | None:
    steps = np.diff(stamps)
    shortest, longest, span = steps.min(), steps.max(), float(stamps[-1] - stamps[0])
    if not 0 < longest < 1.4 * shortest:
        return None
    error = float(longest - shortest) / span
    digits, rate = _roundest(len(steps) / span, error)
    # linspace(0, duration, n) is a common way to write an axis, and is one step too long.
    other_digits, other = _roundest(len(stamps) / span, error)
    return Clock(other if other_digits <= min(3, digits - 2) else rate, ())


def _uneven(stamps: Array, resolution: float) -> Clock | None:
    moves = np.isfinite(stamps)
    moves[1:] &= stamps[1:] != stamps[:-1]
    ticks = np.flatnonzero(moves)
    repeats = len(ticks) < 0.99 * len(stamps)
    ticks = ticks[int(repeats) :]  # the recording may start part-way through a tick
    counts, steps = np.diff(ticks), np.diff(stamps[ticks])
    forward = (steps / counts)[steps > 0]
    if len(forward) < 2:
        return None
    # Gaps only lengthen steps, so the short side of the usual step shows the clock's own jitter.
    short, usual = np.quantile(forward, [0.01, 0.4], method="lower", overwrite_input=True)
    slack = max(usual / 2, 3 * (usual - short), 2 * resolution)
    coarse = repeats or _only_rounded(steps, usual)
    gaps = (steps < -slack) | (steps > (usual + slack) * (counts + coarse))
    starts = np.union1d(ticks[1:][gaps], ticks[:-1][gaps & (counts > 1)])
    lost = steps[gaps & (steps > 0)].sum()
    counts, steps = counts[~gaps], steps[~gaps]
    span = float(steps.sum())
    if span <= 0:
        return None
    rate = counts.sum() / span
    error = np.abs(steps - counts / rate).max() * math.sqrt(gaps.sum() + 1) / span
    doubt = "is too coarse to show a missing sample" if coarse else ""
    # Stamps of when rows were written, in bursts, look like this too.
    doubt = "is more gap than recording" if lost > span else doubt
    return Clock(_roundest(rate, error)[1], tuple(starts.tolist()), doubt)


def _only_rounded(steps: Array, usual: float) -> bool:
    """Steps of 1, 1, 1, 2 in the stamps' last digit are a step of 1.25, with nothing missing."""
    last_digit = math.isclose(usual, 10 ** round(math.log10(usual)), rel_tol=0.01)
    doubles = np.flatnonzero(np.abs(steps - 2 * usual) < usual / 2)
    if not last_digit or len(doubles) < 16:
        return False
    # Rounding comes at even distances, and lost samples do not.
    closest, furthest = np.quantile(doubles[8:] - doubles[:-8], [0.1, 0.9], method="nearest")
    return bool(furthest - closest <= 2)


def _roundest(rate: float, relative_error: float) -> tuple[int, float]:
    """The value with the fewest digits that the measurement allows, and their number."""
    for digits in range(1, 8):
        rounded = float(f"{rate:.{digits}g}")
        if abs(rounded / rate - 1) <= max(relative_error, 2e-7):
            break
    return digits, rounded
