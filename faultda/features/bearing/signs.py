"""The strongest sign of each part in a recording, and which of them names the fault."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from faultda.core.numerics import Array
from faultda.features.bearing.bursts import PLACES, find_bursts, ripples_of
from faultda.features.bearing.combs import HARMONICS, SEEN, best_combs, comb_depth, line_map
from faultda.features.bearing.families import SPEED_ERROR
from faultda.features.bearing.lines import SMEAR
from faultda.features.bearing.reference import Match
from faultda.features.bearing.survey import Survey

#: Rolling elements slip, and makers differ, so a true order lies this near the calculated one.
SLIP = 0.02
#: Undamaged bearings show their frequencies too, in the narrow band of some resonance, while a
#: spall's impacts fill a wide one. So a comb must modulate a band of 25 orders by the first
#: depth, and a wider band by less, down to the second. From `cwru-extended` and `sqi-mfs`.
DEEP, SHALLOW, _NARROW_ORDERS = 0.28, 0.15, 25
#: Against healthy recordings, a sign must be this many times as deep as theirs (6 dB).
_GROWTH = 2.0
#: It then needs only this share of the depths above.
_SHARE_OF_DEPTH = 1 / 3
#: A cage comb is also what a spalled ball makes, so this many standard deviations of the ball's
#: bursts leave the part open.
_HINT_OF_BURSTS = 3.5
#: The cage is so slow that its harmonics blur together within fewer of its turns.
_FEWEST_STRIKES = 6

_DB = 10 / np.log(10)


class Sign(NamedTuple):
    part: str
    in_bursts: bool
    row: int
    order: float  #: as found
    harmonics: int
    sidebands: int
    score: float  #: the surprise of a comb, or the standard deviations of bursts
    depth: float
    strength_db: float
    severity_db: float
    real: bool  #: neither noise nor other lines explain it
    marked: bool  #: real, and more than a healthy bearing shows


def signs_of(survey: Survey, orders: Mapping[str, float], healthy: Match | None) -> list[Sign]:
    """A comb for each part, and the ball's bursts."""
    lines = line_map(survey.spectra, survey.lines)
    signs = [_comb(survey, lines, orders, part, healthy) for part in orders]
    return [*signs, _bursts(survey, orders["ball"], healthy)] if "ball" in orders else signs


def decisive(signs: list[Sign]) -> Sign | None:
    """The sign that names the faulty part, if one does."""
    marked = sorted((sign for sign in signs if sign.marked), key=lambda sign: -sign.depth)
    combs = [sign for sign in marked if not sign.in_bursts and sign.part != "cage"]
    combs = [sign for sign in combs if not _is_sideband(sign, combs)]
    if combs and combs[0].depth >= DEEP:
        return combs[0]
    if bursts := [sign for sign in marked if sign.in_bursts]:
        return bursts[0]
    cage = next((sign for sign in marked if sign.part == "cage"), None)
    if combs and not (cage and cage.depth > 2 * combs[0].depth):
        return None if rival_of(combs[0], signs) else combs[0]
    hinted = any(sign.in_bursts and sign.score > _HINT_OF_BURSTS for sign in signs)
    return cage if cage and not hinted else None


def rival_of(sign: Sign, signs: list[Sign]) -> Sign | None:
    """Another race whose comb is at least half as deep."""
    races = (other for other in signs if other.part in {"inner", "outer"} - {sign.part})
    return next((race for race in races if race.real and race.depth > sign.depth / 2), None)


def _is_sideband(sign: Sign, combs: list[Sign]) -> bool:
    """In many bearings the ball's order lies one shaft order from a race's."""
    gaps = [abs(sign.order - other.order) for other in combs if other.depth > sign.depth / 2]
    return sign.part == "ball" and any(abs(gap - 1) < SMEAR * sign.order for gap in gaps)


def sideband_spacing(part: str, orders: Mapping[str, float]) -> float:
    """A spall passes the load zone with the part that carries it. The outer race stands still."""
    return {"inner": 1.0, "ball": orders.get("cage", 0.0)}.get(part, 0.0)


def _comb(
    survey: Survey,
    lines: Array,
    orders: Mapping[str, float],
    part: str,
    healthy: Match | None,
) -> Sign:
    spectra, order = survey.spectra, orders[part]
    reach = SLIP if survey.speed_found else SLIP + SPEED_ERROR
    # Where two parts' ranges overlap, each keeps the half nearer to itself.
    middles = np.sqrt(order * np.array(list(orders.values())))
    low = middles[middles < order * 0.999].max(initial=order * (1 - reach))
    high = middles[middles > order * 1.001].min(initial=order * (1 + reach))
    combs = best_combs(spectra, lines, low, high, sideband_spacing(part, orders))
    rows, teeth = np.arange(len(lines))[:, None], combs.orders[:, None] * HARMONICS
    floor = spectra.floor[rows, np.minimum(spectra.places(teeth), spectra.floor.shape[1] - 1)]
    strength = np.maximum(combs.depths**2 / floor.sum(axis=1), 1)

    widths = np.diff(survey.bands_hz)[:, 0] / (survey.rpm / 60)
    least = DEEP if part == "cage" else SHALLOW
    needed, severity = np.clip(DEEP * np.sqrt(_NARROW_ORDERS / widths), least, DEEP), strength
    if healthy:
        usual = comb_depth(healthy.depths_at(rows, teeth))
        # Few recordings say less about how far healthy ones vary.
        growth = _GROWTH + 1 / max(healthy.at_this_speed, 1)
        least_known = needed * (_SHARE_OF_DEPTH if healthy.at_this_speed else 1)
        known = np.maximum(np.minimum(growth * usual, usual + DEEP), least_known)
        needed = np.where(healthy.alike, known, needed)
        grown = np.maximum(combs.depths / usual * healthy.louder, 1) ** 2
        severity = np.where(healthy.alike, grown, strength)
    else:
        # Two standard errors more, or a short recording would reach the depth by chance.
        needed = needed + np.sqrt(2 * floor.mean(axis=1) / spectra.averages)
    real = combs.real & (order / spectra.bin >= _FEWEST_STRIKES)
    marked = real & (combs.depths >= needed)
    among = marked if marked.any() else real
    row = int(np.argmax(combs.depths * among if among.any() else combs.surprises))
    return Sign(
        part,
        False,
        row,
        float(combs.orders[row]),
        int((combs.teeth[row] > SEEN).sum()),
        int(combs.sidebands[row]),
        float(combs.surprises.max()),
        float(combs.depths[row]),
        float(_DB * np.log(strength[row])),
        float(_DB * np.log(severity[among].max() if among.any() else severity[row])),
        bool(real[row]),
        bool(marked[row]),
    )


def _bursts(survey: Survey, order: float, healthy: Match | None) -> Sign:
    bursts = find_bursts(survey.spectra, order)
    marked, severity = bursts.real, 2 * _DB * bursts.ripples
    if healthy:
        usual = healthy.background_at(PLACES * order)
        marked = marked & (~healthy.alike | (bursts.ripples > _GROWTH * ripples_of(usual)))
        deeper = (survey.spectra.background(PLACES * order) - usual).max(axis=1)
        severity = np.where(healthy.alike, _DB * (deeper + 2 * np.log(healthy.louder)), severity)
    row = int(np.argmax(bursts.scores * marked if marked.any() else bursts.scores))
    return Sign(
        "ball",
        True,
        row,
        float(bursts.orders[row]),
        0,
        0,
        float(bursts.scores[row]),
        0.0,
        float(2 * _DB * bursts.ripples[row]),
        max(0.0, float(severity[row])),
        bool(bursts.real[row]),
        bool(marked[row]),
    )
