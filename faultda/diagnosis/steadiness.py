"""Whether the speed holds within a recording, from how its lines move."""

import numpy as np
from scipy import fft

from faultda.core.numerics import Array
from faultda.diagnosis.profiles import USUAL_RPM, background, tone_lines
from faultda.features.profile import (
    CELL,
    USABLE_SHARE,
    envelope_spectra,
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
    starts = np.linspace(0, len(samples) - frame, count).astype(int)
    rows, _ = normalised(np.lib.stride_tricks.sliding_window_view(samples, frame)[starts])
    bin_hz = rate_hz / frame
    bins = bin_hz * np.arange(0.5, highest * _FRAME_TURNS + 1)
    tones = in_bands(*power_density(rows, rate_hz), bins)
    levels = 10 * np.log10(np.hstack([tones, envelope_spectra(rows, rate_hz, top_hz, bins)[0]]))
    levels = levels.reshape(2 * count, -1)
    standing = levels - background(levels, _AROUND) - _CLEAR_DB
    cells = shaft_hz * np.exp(np.arange(np.log(_LOWEST_ORDER), np.log(highest), CELL))
    in_cells = np.array([np.interp(cells[:-1], bins[:-1] + bin_hz / 2, row) for row in standing])
    lines = tone_lines(in_cells.astype(np.float32), cells, bin_hz).reshape(count, 2, -1)
    shifts, alike = _correlations(lines)
    still = alike[:, np.abs(shifts) <= _WANDER].max(axis=1)
    moved = alike.max(axis=1) > still + _GAIN
    if moved.mean() < _MOVED:
        return 0.0
    return float(np.expm1(CELL * np.median(np.abs(shifts[alike[moved].argmax(axis=1)]))))


def _correlations(lines: Array) -> tuple[Array, Array]:
    """Of each pair of frames in (frames, kinds, cells), at each shift."""
    first, second = np.triu_indices(len(lines), 1)
    length = fft.next_fast_len(lines.shape[-1] + _REACH, real=True)
    spectra, shifts = fft.rfft(lines, length), np.arange(-_REACH, _REACH + 1)
    products = fft.irfft((spectra[first].conj() * spectra[second]).sum(axis=1), length)
    energy = np.square(lines).sum(axis=(1, 2)) + _QUIET
    return shifts, products[:, shifts] / np.sqrt(energy[first] * energy[second])[:, None]
