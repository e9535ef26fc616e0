"""How a recording departs from one training recording, in dB that an engineer can check."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.ndimage import maximum_filter1d

from faultda.core.numerics import Array
from faultda.diagnosis.likeness import DB_A_CELL, TONE_ORDERS, beyond_speed, in_orders
from faultda.diagnosis.profiles import Profile, background, smoothed
from faultda.features.profile import CELL, Grid

#: Speeds within this many cells (0.8%) are one operating point. Under another load an induction
#: motor slips by more.
SAME_POINT = 1.6
#: A change counts only past this many standard errors of the two spectra.
_ERRORS = 2.5
#: The standard error of one Fourier bin under a Hann taper, in dB.
_BIN_ERROR = 6.0
_WIDE = 4  # floor bands to either side
#: Half orders, and above them thirds of an octave.
_ORDERS = np.r_[TONE_ORDERS, TONE_ORDERS[-1] * 2 ** (np.arange(1, 40) / 3)]
#: At another speed tones meet other resonances, and only the first harmonics compare.
_LOW_ORDERS = TONE_ORDERS[:10]
#: The share of the old tones that must keep their level, to within so many dB. Where the stated
#: speeds agree, less will do.
_KEPT, _KEPT_STATED, _KEPT_DB = 0.75, 0.55, 6.0
#: In a single window, what stands this far over its surroundings is no noise.
_LINE_DB = 13.0
_LINE_PLAY = 4  # cells to either side


class Change(NamedTuple):
    db: float
    hz: float


class Changes(NamedTuple):
    """The greatest of each kind, beyond what noise and the change of speed explain."""

    floor: Change
    tones: Change
    bursts: Change
    lines: Change  #: of the envelope
    quiet: Change  #: the floor's greatest fall


@dataclass(frozen=True, eq=False)
class Departure:
    new: Profile
    old: Profile
    shift: float  #: how much faster the machine runs in `new`, in cells
    grid: Grid

    @cached_property
    def same_point(self) -> bool:
        """A stated speed may be wrong, and hum makes any two speeds look alike. But a fault
        takes no tone away, so at one operating point the old tones are still in place."""
        if abs(self.shift) > SAME_POINT:
            return False
        before, edges = self.old.tones, self.grid.tones
        now = maximum_filter1d(self.new.tones, 2 * _LINE_PLAY + 1)
        standing = (before - background(before) > _LINE_DB) & (edges[:-1] < 10 * self._shaft_hz)
        bins = standing * np.minimum(np.diff(edges), self.grid.bin_hz)
        enough = _KEPT_STATED if np.isfinite(self.new.rpm + self.old.rpm) else _KEPT
        return bool(bins[now > before - _KEPT_DB].sum() >= enough * bins.sum())

    @cached_property
    def changes(self) -> Changes:
        grid, floor = self.grid, self._floor
        doubt = self._doubt(2 * _WIDE * np.diff(grid.floor))
        bursts = self.new.bursts - self.old.bursts - self._doubt(2 * grid.bursts[:1])
        return Changes(
            floor=_greatest(floor - doubt, grid.floor[1:]),
            tones=self._tones(),
            bursts=_greatest(bursts, grid.bursts),
            lines=self._lines(),
            quiet=_greatest(-floor - doubt, grid.floor[1:]),
        )

    @property
    def db(self) -> Array:
        return np.array([change.db for change in self.changes])

    @property
    def gain_db(self) -> float:
        """The rise of the whole floor."""
        return float(np.median(self._floor))

    def without_gain(self) -> "Departure":
        floor, tones = self.new.floor - self.gain_db, self.new.tones - self.gain_db
        return Departure(
            self.new._replace(floor=floor, tones=tones), self.old, self.shift, self.grid
        )

    @cached_property
    def _floor(self) -> Array:
        rise = smoothed(self.new.floor - self.old.floor, _WIDE)
        level = np.median(rise, axis=1, keepdims=True)
        return rise - level + beyond_speed(level, np.array(self.shift))

    @property
    def _shaft_hz(self) -> Array:
        return self.old.shaft_hz * np.exp(CELL * self.shift)

    def _doubt(self, width_hz: Array) -> Array:
        variance = (1 / self.new.windows + 1 / self.old.windows) / np.maximum(
            width_hz / self.grid.bin_hz, 2
        )
        return _ERRORS * _BIN_ERROR * np.sqrt(variance)

    def _tones(self) -> Change:
        """An old tone may have moved with the speed, or stayed, as mains hum does."""
        speeds_hz = np.array([self.old.shaft_hz, self._shaft_hz])
        orders = _ORDERS if self.same_point else _LOW_ORDERS
        orders = orders[: max(2, np.searchsorted(orders * speeds_hz.max(), self.grid.tones[-1]))]
        [now] = in_orders(self.new.tones[None], self.grid, orders, speeds_hz[1:])
        moved, stayed = in_orders(self.old.tones[None], self.grid, orders, speeds_hz)
        usual = np.maximum(moved + DB_A_CELL * max(self.shift, self.shift / 2), stayed)
        edges_hz = orders * self._shaft_hz
        rise = now - usual - self._doubt(np.diff(edges_hz))
        if not self.same_point:
            # A tone between the harmonics, such as an inverter's, may land anywhere.
            rise = np.minimum(rise, now - moved[:, ::2].max(axis=1, keepdims=True))
            rise[:, ::2] = 0
        return _greatest(rise, (edges_hz[:-1] + edges_hz[1:]) / 2)

    def _lines(self) -> Change:
        """At another operating point lines come and go, so only one deeper than all counts."""
        edges = self.grid.envelope
        low = edges[:-1] < 20 * self._shaft_hz
        now, before = (np.vstack([one.envelope, one.whitened]) for one in (self.new, self.old))
        clear = (now - background(now) > _line_db(self.new)) & low
        usual = maximum_filter1d(before, 2 * _LINE_PLAY + 1)
        if not self.same_point:
            width_db = 10 * np.log10(np.maximum(np.diff(edges), self.grid.bin_hz))
            old = (before - background(before) > _line_db(self.old)) & low
            deepest = np.max(before + width_db, axis=1, keepdims=True, where=old, initial=-300)
            usual = np.maximum(usual, deepest - width_db)
        return _greatest(clear * (now - usual), edges)


def _line_db(profile: Profile) -> float:
    """How far noise stands over its median about once in a million bins. Averaging calms it."""
    return _LINE_DB / max(1.0, float(profile.windows)) ** 0.35


def _greatest(rise_db: Array, hz: Array) -> Change:
    by_band = rise_db.max(axis=0)
    return Change(max(0.0, float(by_band.max())), float(hz[by_band.argmax()]))
