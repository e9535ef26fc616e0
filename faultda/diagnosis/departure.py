"""How a recording departs from one training recording, in dB that an engineer can check."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.ndimage import maximum_filter1d

from faultda.core.numerics import Array
from faultda.diagnosis.likeness import Comparison, beyond_speed
from faultda.diagnosis.spectra import smoothed
from faultda.diagnosis.tones import at_mains, peak_hz, tone_rises
from faultda.diagnosis.views import Views
from faultda.features.profile import CELL

#: Speeds within this many cells (0.8%) are one operating point. Under another load an induction
#: motor slips by more.
SAME_POINT = 1.6
#: A change counts only past this many standard errors of the two spectra.
_ERRORS = 2.5
#: The standard error of one Fourier bin under a Hann taper, in dB.
_BIN_ERROR = 6.0
#: What a line must rise by in a single window before any of it counts.
_LINE_ERROR = 3.5
#: In the lowest bands of burstiness, tones that beat look like impacts.
_TONAL_BANDS = 2
_WIDE = 4  # floor bands to either side
#: The share of the old tones that must keep their level, to within so many dB. Where the stated
#: speeds agree, less will do.
_KEPT, _KEPT_STATED, _KEPT_DB = 0.75, 0.55, 6.0
#: In a single window, what stands this far over its surroundings is no noise.
_LINE_DB = 13.0
#: A line came out of the noise if it stood no higher than the first, and shows once whitened from
#: the second.
_NOISE_DB, _WHITENED_DB = 2.0, 6.0
_HUM_BINS = 6  # to either side; a loud tone leaks that far
_SAME_BAND = 0.8
#: Shaft tones this many cells apart (15%) are told from each other.
_ANOTHER_TONE = 28
_LINE_PLAY = 4  # cells to either side


class Change(NamedTuple):
    db: float  #: beyond doubt
    hz: float
    measured_db: float  #: with the doubt; 0 if nothing is beyond it


class Changes(NamedTuple):
    """The greatest of each kind, beyond what noise and the change of speed explain."""

    floor: Change
    tones: Change
    bursts: Change
    lines: Change  #: of the envelope
    quiet: Change  #: the floor's greatest fall


@dataclass(frozen=True, eq=False)
class Departure:
    new: Views
    known: Views  #: a stack
    comparison: Comparison  #: of the two
    at: int  #: the place in the stack of the old recording
    discount_db: float = 0.0  #: taken off the new recording's level

    @cached_property
    def shift(self) -> float:
        """In cells; 0 if the shaft's tone belies the stated speed by being where it was."""
        shift = float(self.comparison.shift[self.at])
        if abs(shift) < _ANOTHER_TONE or not self._has_shaft_tone(self.new.standing_db, 0):
            return shift
        was_there = self._has_shaft_tone(self.known.standing_db[self.at], 0)
        moved = self._has_shaft_tone(self.new.standing_db, shift) and shift < 0
        return 0.0 if was_there and not moved else shift

    def _has_shaft_tone(self, standing_db: Array, shift: float) -> bool:
        place = np.log(self.known.shaft_hz[self.at] / self.new.grid.tones[0]) / CELL + shift
        near = standing_db[0, :, max(0, int(place) - 6) : max(0, int(place) + 7)]
        return bool(near.max(initial=0) > _LINE_DB)

    @property
    def speeds_stated(self) -> bool:
        return bool(np.isfinite(self.new.profile.rpm + self.known.profile.rpm[self.at]))

    @cached_property
    def same_point(self) -> bool:
        """A stated speed may be wrong, and hum makes any two speeds look alike. But a fault
        takes no tone away, so at one operating point the old tones are still in place."""
        if abs(self.comparison.shift[self.at]) > SAME_POINT:
            return False
        grid, known = self.new.grid, self.known
        before, now = known.line_spectra[self.at, 0], _nearby(self.new.line_spectra[0])
        tall = (known.standing_db[self.at, 0] > _LINE_DB) & self._below_order(10)
        if not self.speeds_stated:
            tall &= ~at_mains(grid.envelope[:-1], _HUM_BINS * grid.bin_hz)
        bins = tall * np.minimum(np.diff(grid.envelope), grid.bin_hz)
        kept = bins[now - self.discount_db > before - _KEPT_DB].sum()
        return bool(kept >= (_KEPT_STATED if self.speeds_stated else _KEPT) * bins.sum())

    @cached_property
    def changes(self) -> Changes:
        grid, (floor, _) = self.new.grid, self._floor
        doubt = self._doubt(2 * _WIDE * np.diff(grid.floor))
        bursts = self.new.profile.bursts - self.known.profile.bursts[self.at]
        bursts[:, :_TONAL_BANDS] = 0
        return Changes(
            floor=_greatest(floor, doubt, grid.floor[1:]),
            tones=self._tones(),
            bursts=_greatest(bursts, self._doubt(2 * grid.bursts[:1]), grid.bursts),
            lines=self._lines(),
            quiet=_greatest(-floor, doubt, grid.floor[1:]),
        )

    @cached_property
    def db(self) -> Array:
        return np.array([change.db for change in self.changes])

    @property
    def gain_db(self) -> float:
        """The rise of the whole floor."""
        return self._floor[1]

    @property
    def old_bursts_db(self) -> float:
        return float(self.known.profile.bursts[self.at, :, _TONAL_BANDS:].max())

    @property
    def has_new_line(self) -> bool:
        """Whether the envelope line that rose most has risen out of the noise."""
        return self.changes.lines.measured_db > max(self._line_heights_db.max() - _NOISE_DB, 0)

    @property
    def line_is_beat(self) -> bool:
        """Tones that beat make a line too. Unlike impacts, they leave none once whitened."""
        return bool(self._line_heights_db[1].max() < _WHITENED_DB)

    @cached_property
    def _line_heights_db(self) -> Array:
        """Of that line, in the plain and the whitened envelope: (2, channels)."""
        cell = np.searchsorted(self.new.grid.envelope, self.changes.lines.hz)
        return self.new.standing_db[1:, :, max(0, cell - 2) : cell + 3].max(axis=2)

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

    @cached_property
    def shaft_hz(self) -> float:
        return float(self.known.shaft_hz[self.at] * np.exp(CELL * self.shift))

    def _below_order(self, order: float) -> Array:
        return self.new.grid.envelope[:-1] < order * self.shaft_hz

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
        change = _greatest(rise, noisy * self._doubt(np.diff(edges_hz)), np.arange(len(edges_hz)))
        if not change.db:
            return change
        return change._replace(hz=peak_hz(tones[0], grid, edges_hz[int(change.hz) :][:2]))

    def _lines(self) -> Change:
        """At another operating point, or in a narrower band, lines come and go. There only one
        that is deeper than all the old ones counts."""
        new, known, grid, low = self.new, self.known, self.new.grid, self._below_order(20)
        before = known.line_spectra[self.at, 1:]
        usual = _nearby(before)
        if not self.same_point or known.coverage < _SAME_BAND:
            width_db = 10 * np.log10(np.maximum(np.diff(grid.envelope), grid.bin_hz))
            old = _clear(known.standing_db[self.at, 1:], known.profile.windows[self.at])
            old &= self._below_order(20 * max(1, np.exp(-CELL * self.shift)))
            deepest = np.where(old, before + width_db, -np.inf).max(axis=2, keepdims=True)
            usual = np.maximum(usual, deepest - width_db)
        # The lowest bins only show the level drifting.
        clear = low & (grid.envelope[:-1] > 4 * grid.bin_hz)
        clear = clear & _clear(new.standing_db[1:], new.profile.windows)
        rise = (clear * (new.line_spectra[1:] - usual)).max(axis=0)
        return _greatest(rise, _LINE_ERROR / np.sqrt(new.profile.windows), grid.envelope)


def _nearby(spectra_db: Array) -> Array:
    return maximum_filter1d(spectra_db, 2 * _LINE_PLAY + 1)


def _clear(standing_db: Array, windows: Array) -> Array:
    """Noise stands so high about once in a million bins. Averaging over windows calms it."""
    return standing_db > _LINE_DB / max(1.0, float(windows)) ** 0.35


def _greatest(rise_db: Array, doubt_db: Array, hz: Array) -> Change:
    """Among (channels, bands)."""
    sure_db = rise_db - doubt_db
    at = sure_db.argmax()
    db = max(0.0, float(sure_db.flat[at]))
    return Change(db, float(hz[at % rise_db.shape[1]]), float(rise_db.flat[at]) if db else 0.0)
