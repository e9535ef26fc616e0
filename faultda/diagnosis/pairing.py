"""A recording beside one training recording: how their speeds and operating points relate."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from faultda.core.numerics import Array
from faultda.diagnosis.likeness import Comparison
from faultda.diagnosis.spectra import nearby
from faultda.diagnosis.tones import at_mains
from faultda.diagnosis.views import Views
from faultda.features.profile import CELL

#: Speeds within this many cells (0.8%) are one operating point. Under another load an induction
#: motor slips by more.
SAME_POINT = 1.6
#: In a single window, what stands this far over its surroundings is no noise.
LINE_DB = 13.0
#: The share of the old tones that must keep their level, to within so many dB. Where the stated
#: speeds agree, less will do.
_KEPT, _KEPT_STATED, _KEPT_DB = 0.75, 0.55, 6.0
_HUM_BINS = 6  # to either side; a loud tone leaks that far
#: Shaft tones this many cells apart (15%) are told from each other.
_ANOTHER_TONE = 28


@dataclass(frozen=True, eq=False)
class Pairing:
    new: Views
    known: Views  #: a stack
    comparison: Comparison  #: of the two
    at: int  #: the place in the stack of the old recording
    discount_db: float = 0.0  #: taken off the new recording's level

    @cached_property
    def shift(self) -> float:
        """In cells; 0 if the shaft's tone belies the stated speed by being where it was."""
        shift = float(self.comparison.shift[self.at])
        new, old = self.new.standing_db, self.known.standing_db[self.at]
        if abs(shift) < _ANOTHER_TONE or not self._has_shaft_tone(new, 0):
            return shift
        # At a higher speed, the tone there may be an old harmonic.
        is_new = shift < 0 or not self._has_shaft_tone(old, shift)
        moved = is_new and self._has_shaft_tone(new, shift)
        return 0.0 if self._has_shaft_tone(old, 0) and not moved else shift

    @cached_property
    def shaft_hz(self) -> float:
        return float(self.known.shaft_hz[self.at] * np.exp(CELL * self.shift))

    @property
    def speeds_stated(self) -> bool:
        return bool(np.isfinite(self.new.profile.rpm + self.known.profile.rpm[self.at]))

    @property
    def same_speed(self) -> bool:
        return bool(abs(self.comparison.shift[self.at]) <= SAME_POINT)

    @cached_property
    def same_point(self) -> bool:
        """A stated speed may be wrong, and hum makes any two speeds look alike. But a fault
        takes no tone away, so at one operating point the old tones are still in place."""
        if not self.same_speed:
            return False
        grid, known = self.new.grid, self.known
        before, now = known.line_spectra[self.at, 0], nearby(self.new.line_spectra[0])
        tall = (known.standing_db[self.at, 0] > LINE_DB) & self.below_order(10)
        bins = (tall * np.minimum(np.diff(grid.envelope), grid.bin_hz)).T
        kept = bins * (now - self.discount_db > before - _KEPT_DB).T
        if self.speeds_stated:
            return bool(kept.sum() >= _KEPT_STATED * bins.sum())
        own = ~at_mains(grid.envelope[:-1], _HUM_BINS * grid.bin_hz)
        return bool(kept.sum() >= _KEPT * bins.sum() and kept[own].sum() >= _KEPT * bins[own].sum())

    def below_order(self, order: float) -> Array:
        return self.new.grid.envelope[:-1] < order * self.shaft_hz

    def _has_shaft_tone(self, standing_db: Array, shift: float) -> bool:
        place = np.log(self.known.shaft_hz[self.at] / self.new.grid.tones[0]) / CELL + shift
        near = standing_db[0, :, max(0, int(place) - 6) : max(0, int(place) + 7)]
        return bool(near.max(initial=0) > LINE_DB)
