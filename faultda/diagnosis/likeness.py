"""How far a recording is from each training recording, in each view."""

from typing import NamedTuple

import numpy as np

from faultda.core.numerics import Array
from faultda.diagnosis.spectra import in_orders, shifted_products
from faultda.diagnosis.views import ORDERS, QUIET_LINES, REACH, STRETCHES, Views
from faultda.features.profile import CELL

#: Power grows with speed by anything from nothing (electrical noise) to its fourth power (impacts
#: and imbalance), which is this many dB for each cell of speed.
DB_A_CELL = 40 * CELL / np.log(10)
#: In cells: how far off two stated speeds may be (4%), and two unstated ones (2.5 times).
_STATED_PLAY, _UNSTATED_PLAY = 8, 184
#: Bearing lines may slip by this many cells against the shaft's.
_SLIP = 3
#: Resonances count as moved if that takes a third off the misfit of the floor's shape.
_PLAINLY = 0.4


class Distances(NamedTuple):
    """One value for each training recording. Each is about the logarithm of a misfit."""

    detail: Array  #: of the floor: the resonances that are excited
    shape: Array  #: of the floor, broadly
    level: Array
    bursts: Array
    tones: Array  #: at low shaft orders
    envelope: Array
    strikes: Array  #: the envelope spectrum's slope, which shows how long an impact lasts
    lines: Array  #: of the envelope: the rate of the impacts
    whitened_lines: Array
    tone_lines: Array  #: up to high orders, where gears mesh


class Comparison(NamedTuple):
    distances: Distances
    #: In cells, how much faster the machine runs than in each training recording.
    shift: Array
    #: How much higher the floor lies than the change of speed explains.
    gain_db: Array
    #: The share by which the resonances have moved since the training recording of the most like
    #: shape; 0 unless they plainly have.
    stretch: float = 0.0


def compare(new: Views, known: Views) -> Comparison:
    """`new` is of one profile, and `known` of a stack."""
    shift, alike = _aligned(new, known)
    shaft_hz = known.shaft_hz * np.exp(CELL * shift)
    gain_db = beyond_speed(_mean(new.profile.floor - known.profile.floor), shift)
    details = (np.vecdot(*pair) for pair in zip(new.patches, known.patches, strict=True))
    shapes = np.log(1.02 - np.vecdot(new.shapes(STRETCHES), known.shape)).mean(axis=1)

    def in_orders_apart(name: str, noise: float) -> Array:
        now = in_orders(getattr(new.profile, name), new.grid, ORDERS[name], shaft_hz)
        return _mean(np.log(noise + (now - known.in_orders[name]).var(axis=2)))

    distances = Distances(
        detail=sum(_mean(np.log(1.1 - detail)) for detail in details) / np.array(len(new.patches)),
        shape=(shapes + 2 * np.abs(STRETCHES)).min(axis=1),
        # Capped, since a fault grows louder with time and stays the same fault.
        level=np.log1p(np.minimum(np.abs(gain_db), 9) ** 2 / 9),
        bursts=_mean(np.log(1.02 - np.vecdot(new.bursts, known.bursts))),
        tones=in_orders_apart("tones", 1.0),
        envelope=in_orders_apart("whitened", 0.1),
        strikes=in_orders_apart("envelope", 0.05),
        lines=1 - alike[:, 1],
        whitened_lines=1 - alike[:, 2],
        tone_lines=1 - alike[:, 0],
    )
    stretch = STRETCHES[(shapes.min(axis=0) + _PLAINLY * (STRETCHES != 0)).argmin()]
    return Comparison(distances, shift, gain_db, float(stretch))


def beyond_speed(rise_db: Array, shift: Array | float) -> Array:
    """What is left of a change of level once the change of speed has explained what it can."""
    most = DB_A_CELL * shift
    return np.maximum(rise_db - np.maximum(most, 0), np.minimum(rise_db - np.minimum(most, 0), 0))


def _mean(values: Array) -> Array:
    """For each recording of a stack."""
    return values.reshape(len(values), -1).sum(axis=1) / values[0].size


def _aligned(new: Views, known: Views) -> tuple[Array, Array]:
    """The shift that best lays each known recording's lines on the new one's, and there the
    likeness of each kind of line."""
    stated = np.log(new.profile.rpm / known.profile.rpm) / CELL
    play = np.where(np.isnan(stated), _UNSTATED_PLAY, _STATED_PLAY)
    stated = np.where(np.isnan(stated), 0, stated).clip(play - REACH, REACH - play)
    shifts = np.arange(int((stated - play).min()) - 1, int((stated + play).max()) + 2)
    (lines, energy), (known_lines, known_energy) = new.lines, known.lines
    products = shifted_products(lines, known_lines, shifts) + QUIET_LINES[:, None]
    alike = products / np.sqrt(energy * known_energy)[..., None]
    off = np.abs(shifts - stated[:, None])
    # Lines that fit no shift well leave the speed as it was stated.
    doubt = 0.02 * np.minimum(off / 2, 1) + 0.15 * (off > _STATED_PLAY)
    score = alike.sum(axis=1)
    best = np.where(off <= play[:, None], score - doubt, -np.inf).argmax(axis=1)
    before, at, after = (score[np.arange(len(best)), best + step] for step in (-1, 0, 1))
    between = (after - before) / np.maximum(4 * at - 2 * (before + after), 1e-9)
    near = np.abs(shifts - shifts[best, None]) <= _SLIP
    return shifts[best] + between.clip(-0.5, 0.5), (alike * near[:, None]).max(axis=2)
