"""Whether the speed holds within a recording, from how its lines move."""

from itertools import combinations

import numpy as np
from scipy import fft

from faultda.core.numerics import Array
from faultda.diagnosis.profiles import USUAL_RPM
from faultda.diagnosis.spectra import shiftable, shifted_products, standing_db, tone_lines
from faultda.features.bearing import Pulses
from faultda.features.profile import (
    CELL,
    USABLE_SHARE,
    envelope_density,
    impact_band,
    in_bands,
    normalised,
    power_density,
)

#: Frames are short enough for a line to survive a fast ramp, and long enough to place it.
_FRAME_TURNS, _FRAMES = 7, 6
_LOWEST_ORDER, _HIGHEST_ORDER = 0.4, 16
#: Noise seldom stands this far over its median, taken over this many bins.
_CLEAR_DB, _AROUND = 8.0, 32
#: What the lines of noise add up to, so that frames without a line match nothing.
_QUIET = 100.0
#: In cells: a steady speed may wander by 5%, and no ramp is looked for past a factor of three.
_WANDER, _REACH = 10, 220
#: Two frames have moved if a shift improves the correlation of their lines by this much.
_GAIN = 0.27
#: The speed changes if this share of the pairs of frames has moved.
_MOVED = 0.3


def speed_change(samples: Array, rate_hz: float, rpm: float | None) -> float:
    """By what share the speed changes within (n,) samples at least; 0 if it is steady."""
    shaft_hz = (rpm or USUAL_RPM) / 60
    frame = fft.next_fast_len(int(_FRAME_TURNS * rate_hz / shaft_hz), real=True)
    count, top_hz = min(_FRAMES, len(samples) // frame), USABLE_SHARE * rate_hz
    highest = min(_HIGHEST_ORDER, 0.45 * top_hz / shaft_hz)
    if count < 3 or highest < 2:
        return 0.0
    starts = np.arange(count) * (len(samples) - frame) // (count - 1)
    rows, _ = normalised(np.array([samples[start : start + frame] for start in starts]))
    bin_hz = rate_hz / frame
    bins = bin_hz * np.arange(0.5, highest * shaft_hz / bin_hz + 3)
    envelopes = envelope_density(impact_band(rows, rate_hz, top_hz), frame, rate_hz)
    both = [in_bands(*density, bins) for density in (power_density(rows, rate_hz), envelopes)]
    heights = standing_db(10 * np.log10(np.stack(both, axis=1), dtype=np.float32), _AROUND)
    cells = shaft_hz * np.exp(np.arange(np.log(_LOWEST_ORDER), np.log(highest), CELL))
    places = cells[:-1] / bin_hz - 1
    below, share = places.astype(int), (places % 1).astype(np.float32)
    in_cells = heights[..., below] * (1 - share) + heights[..., below + 1] * share
    return _change(tone_lines(in_cells - _CLEAR_DB, cells, bin_hz))


def _change(lines: Array) -> float:
    """From the lines of (frames, kinds, cells), compared in every pair of frames."""
    earlier, later = np.array(list(combinations(range(len(lines)), 2))).T
    ready, shifts = shiftable(lines, _REACH), np.arange(-_REACH, _REACH + 1)
    energy = np.vecdot(lines, lines).sum(axis=1) + _QUIET
    alike = shifted_products(ready[later], ready[earlier], shifts)
    alike /= np.sqrt(energy[earlier] * energy[later])[:, None]
    moved = alike.max(axis=1) > alike[:, np.abs(shifts) <= _WANDER].max(axis=1) + _GAIN
    if moved.sum() < _MOVED * len(moved):
        return 0.0
    return float(np.expm1(CELL * np.median(np.abs(shifts[alike[moved].argmax(axis=1)]))))


def pulse_change(pulses: Pulses) -> float:
    """The same from one turn of a tachometer to another."""
    turns_s = np.diff(pulses.times_s[:: max(1, round(pulses.per_turn))])
    change = float(turns_s.max() / turns_s.min() - 1) if len(turns_s) else 0.0
    return change * (change > CELL * _WANDER)
