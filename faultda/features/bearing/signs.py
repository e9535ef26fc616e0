"""The strongest sign of each part in a recording, and whether a healthy bearing could show it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from faultda.core.numerics import Array
from faultda.features.bearing.bursts import PLACES, find_bursts, ripples_of
from faultda.features.bearing.combs import HARMONICS, SEEN, best_combs, comb_depth, line_map
from faultda.features.bearing.families import SPEED_ERROR
from faultda.features.bearing.reference import Match
from faultda.features.bearing.survey import Survey

#: Rolling elements slip, and makers differ, so a true order lies this near the calculated one.
_SLIP = 0.02
#: Undamaged bearings show their frequencies too, in the narrow band of some resonance, while a
#: spall's impacts fill a wide one. So a comb must modulate a band of 25 orders by the first
#: depth, and a wider band by less, down to the second. From `cwru-extended` and `sqi-mfs`.
DEEP, _SHALLOW, _NARROW_ORDERS = 0.28, 0.15, 25
#: Where neither the shaft's own lines nor healthy recordings vouch for the speed, a sound
#: bearing's line may be taken for another part's. Set after `hit-rig` showed one.
_SHALLOW_AT_A_STATED_SPEED = 0.2
#: Against healthy recordings, a sign must be this many times as deep as theirs (6 dB), and then
#: needs only this share of the depths above.
_GROWTH, _SHARE_OF_DEPTH = 2.0, 1 / 3
_MOST_POLES, _MOTOR_SLIP = 8, 0.04
#: A part's harmonics blur together in a recording that holds fewer of its strikes.
_FEWEST_STRIKES = 6

_DB = 10 / np.log(10)


class Sign(NamedTuple):
    part: str
    row: int
    order: float  #: as found
    score: float  #: the surprise of a comb, or the standard deviations of bursts
    strength_db: float
    severity_db: float
    real: bool  #: neither noise nor other lines explain it
    marked: bool  #: real, and more than a healthy bearing shows
    in_bursts: bool = False  #: else it is a comb, with these:
    depth: float = 0.0
    harmonics: int = 0
    sidebands: int = 0


def signs_of(survey: Survey, orders: Mapping[str, float], healthy: Match | None) -> list[Sign]:
    """A comb for each part, and the ball's bursts."""
    lines = line_map(survey.spectra, survey.lines)
    signs = [_comb(survey, lines, orders, part, healthy) for part in orders]
    return [*signs, _bursts(survey, orders["ball"], healthy)] if "ball" in orders else signs


def sideband_spacing(part: str, orders: Mapping[str, float]) -> float:
    """A spall passes the load zone with the part that carries it. The outer race stands still."""
    return {"inner": 1.0, "ball": orders.get("cage", 0.0)}.get(part, 0.0)


def _comb(
    survey: Survey, lines: Array, orders: Mapping[str, float], part: str, healthy: Match | None
) -> Sign:
    spectra = survey.spectra
    low, high = _range_of(part, orders, _SLIP if survey.speed_found else _SLIP + SPEED_ERROR)
    combs = best_combs(spectra, lines, low, high, sideband_spacing(part, orders), part == "ball")
    rows, teeth = np.arange(len(lines))[:, None], combs.orders[:, None] * HARMONICS
    floor = spectra.floor[rows, np.minimum(spectra.places(teeth), spectra.floor.shape[1] - 1)]
    severity = strength = np.maximum(combs.depths**2 / floor.sum(axis=1), 1)
    needed, doubtful = _depths_needed(survey, part), _may_be_a_drives(combs.orders)
    if healthy:
        usual = comb_depth(healthy.depths_at(rows, teeth))
        beyond = _beyond(usual, needed, healthy.at_this_speed)
        beyond = np.maximum(beyond, needed * doubtful)
        needed = np.where(healthy.alike, beyond, needed)
        grown = np.maximum(combs.depths / usual * healthy.louder, 1) ** 2
        severity = np.where(healthy.alike, grown, strength)
    else:
        needed = needed if survey.speed_found else np.maximum(needed, _SHALLOW_AT_A_STATED_SPEED)
        # Two standard errors more, or a short recording would reach the depth by chance.
        needed = needed + np.sqrt(2 * floor.mean(axis=1) / spectra.averages)
    real = combs.real & (low / spectra.bin >= _FEWEST_STRIKES)
    marked = real & (combs.depths >= needed) & ~(doubtful & survey.bands.tonal)
    among = marked if marked.any() else real
    row = int(np.argmax(combs.depths * among if among.any() else combs.surprises))
    return Sign(
        part,
        row,
        order=float(combs.orders[row]),
        score=float(combs.surprises.max()),
        strength_db=float(_DB * np.log(strength[row])),
        severity_db=float(_DB * np.log(severity.max(where=among, initial=1))),
        real=bool(real[row]),
        marked=bool(marked[row]),
        depth=float(combs.depths[row]),
        harmonics=int((combs.teeth[row] > SEEN).sum()),
        sidebands=int(combs.sidebands[row]),
    )


def _range_of(part: str, orders: Mapping[str, float], reach: float) -> tuple[float, float]:
    """Where two parts' ranges overlap, each keeps the half nearer to itself, unless slip alone
    could swap them."""
    order = orders[part]
    middles = [
        (order * other) ** 0.5 for other in orders.values() if abs(other / order - 1) > _SLIP
    ]
    return (
        max([order * (1 - reach), *(middle for middle in middles if middle < order)]),
        min([order * (1 + reach), *(middle for middle in middles if middle > order)]),
    )


def _depths_needed(survey: Survey, part: str) -> Array:
    widths = np.diff(survey.bands.edges_hz)[:, 0] / (survey.rpm / 60)
    depths = np.clip(DEEP * np.sqrt(_NARROW_ORDERS / widths), _SHALLOW, DEEP)
    # Tones beat with one another, and much besides the cage is as slow as it is.
    return np.where(survey.bands.tonal | (part == "cage"), DEEP, depths)


def _beyond(usual: Array, needed_alone: Array, recordings_at_this_speed: int) -> Array:
    """The depth that counts where healthy recordings reach the `usual` one."""
    # Few recordings say less about how far healthy ones vary, and those at other speeds little.
    growth = _GROWTH + 1 / max(recordings_at_this_speed, 1)
    least = needed_alone * (_SHARE_OF_DEPTH if recordings_at_this_speed else 1)
    return np.maximum(np.minimum(growth * usual, usual + DEEP), least)


def _may_be_a_drives(orders: Array) -> Array:
    """An inverter's tones beat at twice the frequency that it feeds the motor. That is the number
    of poles in shaft orders, and a little more by the motor's slip."""
    poles = np.clip(2 * np.floor(orders / 2), 2, _MOST_POLES)
    return (orders > poles) & (orders < poles * (1 + _MOTOR_SLIP))


def _bursts(survey: Survey, order: float, healthy: Match | None) -> Sign:
    bursts = find_bursts(survey.spectra, order, ~survey.bands.tonal)
    marked, severity = bursts.real, 2 * _DB * bursts.ripples
    if healthy:
        usual = healthy.background_at(PLACES * order)
        marked = marked & (~healthy.alike | (bursts.ripples > _GROWTH * ripples_of(usual)))
        deeper = (survey.spectra.background(PLACES * order) - usual).max(axis=1)
        severity = np.where(healthy.alike, _DB * (deeper + 2 * np.log(healthy.louder)), severity)
    among = marked if marked.any() else bursts.real
    row = int(np.argmax(bursts.scores * among if among.any() else bursts.scores))
    return Sign(
        "ball",
        row,
        order=float(bursts.orders[row]),
        score=float(bursts.scores[row]),
        strength_db=float(2 * _DB * bursts.ripples[row]),
        severity_db=max(0.0, float(severity[row])),
        real=bool(bursts.real[row]),
        marked=bool(marked[row]),
        in_bursts=True,
    )
