"""The shaft's angle over time, from a tachometer, for speeds that change within a recording."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from faultda.core.errors import InputError
from faultda.core.numerics import Array

#: No shaft changes speed by this factor from one pulse to the next; a lost pulse doubles a gap.
_LARGEST_JUMP = 1.6


@dataclass(frozen=True, eq=False)
class Pulses:
    """When evenly spaced marks on the shaft passed, in seconds from the first sample."""

    times_s: Array
    per_turn: float = 1

    def __post_init__(self) -> None:
        times = np.asarray(self.times_s, dtype=np.float64).ravel()
        object.__setattr__(self, "times_s", times)
        if not 0 < self.per_turn < np.inf:
            raise InputError(f"the pulses in a turn must be above 0, not {self.per_turn}.")
        if len(times) < 3:
            raise InputError(f"order tracking needs 3 pulses or more, but there are {len(times)}.")
        gaps = np.diff(times)
        if not (np.isfinite(times).all() and (gaps > 0).all()):
            raise InputError("pulse times must be finite, and each later than the one before.")
        jumps = np.abs(np.diff(np.log(gaps)))
        if jumps.max() > np.log(_LARGEST_JUMP):
            raise InputError(
                f"a pulse seems to be lost or doubled near {times[jumps.argmax() + 1]:.4g} s. "
                "Check the tachometer, or give the speed in rpm."
            )

    @classmethod
    def from_tachometer(cls, channel: ArrayLike, rate_hz: float, per_turn: float = 1) -> Self:
        """The rising edges of a square, sine or spike signal of shape (n,)."""
        signal = np.asarray(channel, dtype=np.float64).ravel()
        low, high = signal.min(), signal.max()
        # An edge counts once it has crossed the middle third, so that noise adds none.
        lower, upper = low + (high - low) / 3, high - (high - low) / 3
        outside = np.flatnonzero((signal < lower) | (signal > upper))
        is_high = signal[outside] > upper
        edges = outside[1:][is_high[1:] & ~is_high[:-1]]
        early = (signal[edges] - upper) / (signal[edges] - signal[edges - 1])
        return cls((edges - early) / rate_hz, per_turn)

    @property
    def turns(self) -> Array:
        """How far the shaft had turned at each pulse."""
        return np.arange(len(self.times_s)) / self.per_turn

    @property
    def rpm(self) -> float:
        """The mean speed."""
        return float(60 * self.turns[-1] / (self.times_s[-1] - self.times_s[0]))

    def timed_from(self, start_s: float) -> Self:
        return type(self)(self.times_s - start_s, self.per_turn)

    def within(self, start_s: float, stop_s: float) -> Self:
        """The pulses of one stretch, timed from its start."""
        inside = (self.times_s >= start_s) & (self.times_s <= stop_s)
        return type(self)(self.times_s[inside] - start_s, self.per_turn)

    def times_of_even_angles(self, count: int) -> Array:
        """`count` times from the first pulse on, between which the shaft turns equally far."""
        turns, times = self.turns, self.times_s
        wanted = np.linspace(0, turns[-1], count, endpoint=False)
        # A cubic between pulses, because straight lines would jerk the shaft once a pulse.
        slopes, gaps = np.gradient(times), np.diff(times)
        before = (wanted * self.per_turn).astype(np.intp)
        share = wanted * self.per_turn - before
        leaving, arriving = (slopes[:-1] - gaps)[before], (gaps - slopes[1:])[before]
        bend = (1 - share) * leaving + share * arriving
        return times[before] + share * (gaps[before] + (1 - share) * bend)
