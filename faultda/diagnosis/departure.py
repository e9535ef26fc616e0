"""How a recording departs from one training recording, in dB that an engineer can check."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from faultda.core.numerics import Array
from faultda.diagnosis import lines
from faultda.diagnosis.change import Change, greatest
from faultda.diagnosis.likeness import beyond_speed
from faultda.diagnosis.pairing import Pairing
from faultda.diagnosis.spectra import smoothed
from faultda.diagnosis.tones import peak_hz, tone_rises

#: A change counts only past this many standard errors of the two spectra.
_ERRORS = 2.5
#: The standard error of one Fourier bin under a Hann taper, in dB.
_BIN_ERROR = 6.0
#: In the lowest bands of burstiness, tones that beat look like impacts.
_TONAL_BANDS = 2
_WIDE = 4  # floor bands to either side


class Changes(NamedTuple):
    """The greatest of each kind, beyond what noise and the change of speed explain."""

    floor: Change
    tones: Change
    bursts: Change
    lines: Change  #: of the envelope
    quiet: Change  #: the floor's greatest fall


class Departure(Pairing):
    @cached_property
    def changes(self) -> Changes:
        grid, (floor, _) = self.new.grid, self._floor
        doubt = self._doubt(2 * _WIDE * np.diff(grid.floor))
        bursts = self.new.profile.bursts - self.known.profile.bursts[self.at]
        bursts[:, :_TONAL_BANDS] = 0
        return Changes(
            floor=greatest(floor, doubt, grid.floor[1:]),
            tones=self._tones(),
            bursts=greatest(bursts, self._doubt(2 * grid.bursts[:1]), grid.bursts),
            lines=lines.envelope_rise(self),
            quiet=greatest(-floor, doubt, grid.floor[1:]),
        )

    @cached_property
    def db(self) -> Array:
        return np.array([change.db for change in self.changes])

    @cached_property
    def lone_tone(self) -> Change:
        return lines.tone_rise(self)

    @property
    def gain_db(self) -> float:
        """The rise of the whole floor."""
        return self._floor[1]

    @property
    def old_bursts_db(self) -> float:
        return float(self.known.profile.bursts[self.at, :, _TONAL_BANDS:].max())

    @cached_property
    def has_new_line(self) -> bool:
        """Whether the old recording lacks the envelope line that rose most."""
        return bool(self.changes.lines.db) and lines.is_new(self, self.changes.lines)

    def without_gain(self) -> "Departure":
        return replace(self, discount_db=self.gain_db)

    @cached_property
    def _floor(self) -> tuple[Array, float]:
        """Its rise in each band, and the middle one of those."""
        floor = self.new.retuned_floor(self.comparison.stretch) - self.discount_db
        rise = smoothed(floor - self.known.profile.floor[self.at], _WIDE)
        level = np.sort(rise)[:, rise.shape[1] // 2, None]
        gain = beyond_speed(level, self.shift)
        return rise - level + gain, float(gain.mean())

    def _doubt(self, width_hz: Array) -> Array:
        variance = 1 / self.new.profile.windows + 1 / self.known.profile.windows[self.at]
        bins = np.maximum(width_hz / self.new.grid.bin_hz, 2)
        return _ERRORS * _BIN_ERROR * np.sqrt(variance / bins)

    def _tones(self) -> Change:
        grid, old_hz = self.new.grid, float(self.known.shaft_hz[self.at])
        tones = self.new.profile.tones - self.discount_db, self.known.profile.tones[self.at]
        stated = bool(np.isfinite(self.known.profile.rpm[self.at]))
        edges_hz, rise, noisy = tone_rises(
            *tones, grid, old_hz, self.shift, self.same_point, stated
        )
        change = greatest(rise, noisy * self._doubt(np.diff(edges_hz)), np.arange(len(edges_hz)))
        if not change.db:
            return change
        return change._replace(hz=peak_hz(tones[0], grid, edges_hz[int(change.hz) :][:2]))
