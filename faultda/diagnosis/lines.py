"""Single lines, of the spectrum or of an envelope, that one recording has and another lacks."""

import numpy as np

from faultda.core.numerics import Array
from faultda.diagnosis.change import Change, greatest
from faultda.diagnosis.likeness import DB_A_CELL
from faultda.diagnosis.pairing import LINE_DB, Pairing
from faultda.diagnosis.spectra import nearby
from faultda.diagnosis.tones import LOW_ORDER
from faultda.features.profile import CELL, Grid

#: What a line must rise by in a single window before any of it counts.
_LINE_ERROR = 3.5
_HIGHEST_ORDER = 20  # of an envelope's lines
#: At another operating point, tones that stand lower than this come and go on healthy rigs.
_TALL_DB = 18.0
#: A line that came this near to being clear was already there.
_ALMOST_DB = 3.5
#: A line is plainly there, or plainly missing, this far to either side of being clear.
_MARGIN_DB = 2.0
#: A beat stands this high in the plain envelope, and no higher than this in the whitened one.
_BEAT_DB, _WHITENED_DB = 14.0, 5.0
#: With less of the old recording's frequencies than this, an envelope is another one.
_SAME_BAND = 0.8


def tone_rise(pair: Pairing) -> Change:
    """The greatest rise of one tone, which noise or a louder neighbour may hide in its band."""
    new, shift = pair.new, round(pair.shift)
    now, stayed = new.line_spectra[0], nearby(pair.known.line_spectra[pair.at, 0])
    moved = np.roll(stayed, shift, axis=1) + DB_A_CELL * max(shift, 0)
    peaks = (now == nearby(now)) & _resolved(new.grid)
    if pair.same_point:
        peaks &= new.standing_db[0] > LINE_DB
    else:
        peaks &= (new.standing_db[0] > _TALL_DB) & pair.below_order(LOW_ORDER)
    return _greatest(pair, peaks * (now - pair.discount_db - np.maximum(stayed, moved)))


def envelope_rise(pair: Pairing) -> Change:
    """At another operating point, or in a narrower band, lines come and go. There only one
    that is deeper than all the old ones counts."""
    new, known = pair.new, pair.known
    before = known.line_spectra[pair.at, 1:]
    usual = nearby(before)
    if not pair.same_point or known.coverage < _SAME_BAND:
        old = _clear(known.standing_db[pair.at, 1:], known.profile.windows[pair.at])
        old &= pair.below_order(_HIGHEST_ORDER * max(1, np.exp(-CELL * pair.shift)))
        width_db = _width_db(new.grid)
        deepest = np.where(old, before + width_db, -np.inf).max(axis=2, keepdims=True)
        usual = np.maximum(usual, deepest - width_db)
    clear = _searched(pair) & _clear(new.standing_db[1:], new.profile.windows)
    # Tones that beat make tall lines too. Unlike impacts, they leave none once whitened.
    plain, whitened = nearby(new.standing_db[1:])
    clear[0] &= (plain < _BEAT_DB) | (whitened > _WHITENED_DB)
    return _greatest(pair, (clear * (new.line_spectra[1:] - usual)).max(axis=0))


def is_new(pair: Pairing, line: Change) -> bool:
    """Whether the old recording lacks this envelope line, both in Hz and in shaft orders."""
    old = _heights_db(pair.known.standing_db[pair.at])
    cell = np.searchsorted(pair.new.grid.envelope, line.hz)
    cells = np.clip([cell, cell - round(pair.shift)], 0, len(old) - 1)
    return not _clear(old[cells] + _ALMOST_DB, pair.known.profile.windows[pair.at]).any()


def rhythms_differ(pair: Pairing) -> bool:
    """Whether, at one speed, the deepest envelope line of either is missing from the other."""
    if not pair.same_speed:
        return False
    new, known, at = pair.new, pair.known, pair.at
    # Whitening turns the shaft's own tone into humps below its second harmonic.
    searched = _searched(pair) & ~pair.below_order(1.5)
    windows = min(new.profile.windows, known.profile.windows[at])

    def lacks(other_db: Array, standing_db: Array, whitened_db: Array) -> bool:
        tall = searched & _clear(standing_db[2] - _MARGIN_DB, windows)
        if not tall.any():
            return False
        cell = np.where(tall, whitened_db + _width_db(new.grid), -np.inf).max(axis=0).argmax()
        return not _clear(_heights_db(other_db)[cell] + _MARGIN_DB, windows)

    now, before = new.standing_db, known.standing_db[at]
    return lacks(before, now, new.line_spectra[2]) or lacks(now, before, known.line_spectra[at, 2])


def _heights_db(standing_db: Array) -> Array:
    """Near each cell, the tallest line of either envelope in any channel."""
    return nearby(standing_db[1:].max(axis=(0, 1)))


def _width_db(grid: Grid) -> Array:
    return 10 * np.log10(np.maximum(np.diff(grid.envelope), grid.bin_hz))


def _resolved(grid: Grid) -> Array:
    """The lowest bins only show the level drifting."""
    return grid.envelope[:-1] > 4 * grid.bin_hz


def _searched(pair: Pairing) -> Array:
    return _resolved(pair.new.grid) & pair.below_order(_HIGHEST_ORDER)


def _clear(standing_db: Array, windows: Array) -> Array:
    """Noise stands so high about once in a million bins. Averaging over windows calms it."""
    return standing_db > LINE_DB / max(1.0, float(windows)) ** 0.35


def _greatest(pair: Pairing, rise_db: Array) -> Change:
    return greatest(
        rise_db, _LINE_ERROR / np.sqrt(pair.new.profile.windows), pair.new.grid.envelope
    )
