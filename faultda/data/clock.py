"""What a time axis says: the true step between samples, and where samples are missing."""

import math
from typing import NamedTuple

import numpy as np

from faultda.core.numerics import Array

#: Seconds since 1970 for the years 2001 to 2096; a thousand times as much counts milliseconds.
_EPOCH_SECONDS = (1e9, 4e9)
_DRIFT = 1e-3  # allowed between a computer's clock and a converter's
_PIECE = 2**20  # stamps looked at together, which bounds the memory


class Clock(NamedTuple):
    rate: float  #: samples in one unit of the axis
    breaks: tuple[int, ...]  #: the first sample after each gap or restart
    doubt: str = ""  #: why the rate may be wrong


class _Piece(NamedTuple):
    steps: int  #: from sample to sample, without those across a gap
    span: float  #: their time
    wobble: float  #: how far a step may be off
    breaks: tuple[int, ...] = ()
    lost: float = 0.0  #: the time in gaps
    coarse: bool = False


def read_clock(stamps: Array) -> Clock | None:
    """None if the stamps do not advance."""
    starts = range(0, len(stamps) - 1, _PIECE)
    pieces = [_piece(stamps[start : start + _PIECE + 1], start) for start in starts]
    steps, span = sum(piece.steps for piece in pieces), sum(piece.span for piece in pieces)
    if span <= 0:
        return None
    breaks = tuple(start for piece in pieces for start in piece.breaks)
    error = max(piece.wobble for piece in pieces) * math.sqrt(len(breaks) + 1) / span
    digits, rate = _roundest(steps / span, error)
    # linspace(0, duration, n) is a common way to write an axis, and is one step too long.
    other_digits, other = _roundest((steps + 1) / span, error)
    if not breaks and other_digits <= min(3, digits - 2):
        rate = other
    # Stamps of when rows were written, in bursts, look like this too.
    if sum(piece.lost for piece in pieces) > span:
        return Clock(rate, breaks, "is more gap than recording")
    coarse = any(piece.coarse for piece in pieces)
    return Clock(rate, breaks, "is too coarse to show a missing sample" if coarse else "")


def follows_on(shift: float, duration: float, step: float) -> bool:
    """Whether a block that starts `shift` after one of `duration` continues it."""
    return abs(shift - duration) < step / 2 + _DRIFT * duration


def epoch_unit(stamp: float) -> float | None:
    """The seconds in one unit of a stamp that counts from 1970."""
    low, high = _EPOCH_SECONDS
    return next((unit for unit in (1, 1e-3, 1e-6, 1e-9) if low < stamp * unit < high), None)


def _piece(stamps: Array, start: int) -> _Piece:
    steps = np.diff(stamps.astype(np.float64, copy=False))
    shortest, longest = float(steps.min()), float(steps.max())
    if 0 < longest < 1.4 * shortest:
        return _Piece(len(steps), float(stamps[-1]) - float(stamps[0]), longest - shortest)

    moves = np.isfinite(stamps) & np.r_[True, steps != 0]
    repeats = np.count_nonzero(moves) < 0.99 * len(stamps)
    ticks = np.flatnonzero(moves)[int(repeats) :]  # a piece may start part-way through a tick
    counts, steps = np.diff(ticks), np.diff(stamps[ticks].astype(np.float64))
    forward = (steps / counts)[steps > 0]
    if len(forward) < 2:
        return _Piece(0, 0.0, 0.0)
    # Gaps only lengthen steps, so the short side of the usual step shows the clock's own jitter.
    short, usual = np.quantile(forward, [0.01, 0.4], method="lower")
    resolution = np.spacing(np.abs(stamps[ticks]).max()) if stamps.dtype.kind == "f" else 0
    slack = max(usual / 2, 3 * (usual - short), 2 * resolution)
    coarse = bool(repeats or _only_rounded(steps, usual))
    gaps = (steps < -slack) | (steps > (usual + slack) * (counts + coarse))
    breaks = start + np.union1d(ticks[1:][gaps], ticks[:-1][gaps & (counts > 1)])
    lost = float(steps[gaps & (steps > 0)].sum())
    counts, steps = counts[~gaps], steps[~gaps]
    count, span = int(counts.sum()), float(steps.sum())
    wobble = float(np.abs(steps - counts * span / count).max())
    return _Piece(count, span, wobble, tuple(breaks.tolist()), lost, coarse)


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
