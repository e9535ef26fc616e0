"""Whether a recording comes from a machine like the one that was learned from.

It goes by the floor of the spectrum: resonances belong to the machine, and stay put when its
speed changes, while tones move.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from faultda.core.numerics import Array
from faultda.features.power import FLOOR, standardised_rows

#: The same rig at another speed or load correlates above one of these, in the floor's fine
#: detail or in its broad relief; noise and other machines stay below both.
_DETAIL = 0.53
_RELIEF = 0.76
#: Floors too flat to correlate match within this.
_FLOOR_DB = 1.0
#: How much more or less of its power a recording may hold in tones.
_TONALITY_DB = 15.0
_BANDS = 32


@dataclass(frozen=True)
class Signature:
    """Of one channel of one recording."""

    detail: Array  #: the mean of the `bands` step's view of the floor
    floor_db: Array  #: medians of the mean spectrum in wide bands, less their level
    relief_db: Array  #: those without their slopes
    tonality_db: float  #: all the power against the floor's
    has_tones: bool

    @classmethod
    def of(cls, windows: Array, detail: Array, distinct_windows: int) -> "Signature":
        # A full taper, so that a strong tone does not leak into the floor.
        tapered = standardised_rows(windows.astype(np.float64)) * np.hanning(windows.shape[1])
        power = np.mean(np.abs(np.fft.rfft(tapered)[:, 1:]) ** 2, axis=0) + FLOOR
        bands = np.array_split(power, min(_BANDS, len(power) // 16))
        floor = np.array([np.median(band) for band in bands])
        tallest = max(band.max() / median for band, median in zip(bands, floor, strict=True))
        # Noise alone stays under this, however few windows are averaged.
        by_chance = (1 + 4 / np.sqrt(distinct_windows)) ** 2
        floor_db, tonality_db = 10 * np.log10(floor), 10 * np.log10(power.mean() / floor.mean())
        floor_db -= floor_db.mean()
        return cls(detail, floor_db, _relief(floor_db), tonality_db, bool(tallest > by_chance))

    def resembles(self, other: "Signature") -> bool:
        if abs(self.tonality_db - other.tonality_db) > _TONALITY_DB:
            return False
        # Once more without the outer bands, where any sloping noise resembles any other.
        views = slice(None), slice(4, -8)
        detail = np.mean([_correlation(self.detail[view], other.detail[view]) for view in views])
        reliefs = self.relief_db, other.relief_db
        both_in_relief = min(map(np.std, reliefs)) > _FLOOR_DB
        if detail >= _DETAIL or (both_in_relief and _correlation(*reliefs) >= _RELIEF):
            return True
        same_floor = (self.floor_db - other.floor_db).std() <= _FLOOR_DB
        return bool(same_floor and self.has_tones == other.has_tones)


def _relief(floor_db: Array) -> Array:
    """What is left without the slopes that coloured noise has too."""
    frequency = np.arange(len(floor_db)) + 0.5
    slopes = np.c_[np.ones_like(frequency), frequency, np.log(frequency)]
    return floor_db - slopes @ np.linalg.lstsq(slopes, floor_db)[0]


def _correlation(first: Array, second: Array) -> float:
    return float(standardised_rows(np.array([first, second])).prod(axis=0).mean())


def is_familiar(new: Sequence[Signature], known: Sequence[Sequence[Signature]]) -> bool:
    """Every channel must resemble that channel of some training recording."""
    return all(any(own.resembles(old[c]) for old in known) for c, own in enumerate(new))
