"""What a recording says of a bearing, in a form that an engineer can check."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import nan

import numpy as np
from numpy.typing import ArrayLike

from faultda.core.errors import InputError
from faultda.core.numerics import Array
from faultda.features.bearing.pulses import Pulses
from faultda.features.bearing.reference import Match, Reference, highest_order
from faultda.features.bearing.signs import Sign, decisive, rival_of, sideband_spacing, signs_of
from faultda.features.bearing.survey import NothingToSee, Survey, mean_rpm, survey_of

PART_NAMES = {"inner": "inner race", "outer": "outer race", "ball": "ball", "cage": "cage"}
_POINTS = 600


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The envelope spectrum that the evidence rests on, small enough to keep for every file."""

    highest_order: float
    depths: Array  #: of modulation: the greatest in each of equal steps from order 0
    healthy: Array | None  #: what the healthy recordings reach, at the same orders
    orders: Mapping[str, float]  #: of each part: as found for `marked`, else as calculated
    marked: str | None  #: the part whose lines it shows, even if they are too faint to count
    sideband_spacing: float  #: of that part, in orders, or 0


@dataclass(frozen=True, eq=False)
class Evidence:
    part: str | None  #: inner, outer, ball or cage. None does not mean healthy.
    reason: str
    rpm: float
    speed_found: bool = False  #: else `rpm` is the stated speed
    #: Whether the bearing shows more than a healthy one does, even if no one part stands out.
    suspect: bool = False
    strength_db: float = nan  #: of the lines over the floor
    #: Of the lines over those of the healthy recordings; without these it is `strength_db`.
    severity_db: float = nan
    band_hz: tuple[float, float] | None = None
    channel: int = 0
    spectrum: Spectrum | None = None


def find_evidence(
    samples: ArrayLike,
    rate_hz: float,
    speed: float | Pulses,
    orders: Mapping[str, float],
    healthy: Reference | None = None,
) -> Evidence:
    """Look for each part's fault frequency in (n,) or (channels, n) samples.

    `speed` is in rpm and may be 3% off, or it is a tachometer's pulses. `orders` are those of
    `bearing_orders`. With the `healthy` reference of the same machine, shallower faults count.
    """
    if not orders:
        raise InputError("bearing evidence needs the fault order of at least one part.")
    try:
        survey = survey_of(samples, rate_hz, speed, highest_order(orders))
    except NothingToSee as cause:
        return Evidence(None, str(cause), mean_rpm(speed))
    match = healthy.matched_to(survey) if healthy else None
    signs = signs_of(survey, orders, match)
    named = decisive(signs)
    shown = named or max(
        signs, key=lambda sign: (sign.marked, sign.real, sign.real * sign.depth, sign.score)
    )
    low, high = survey.bands_hz[shown.row]
    return Evidence(
        part=named.part if named else None,
        reason=_reason(shown, signs, bool(named), survey, speed, healthy is not None),
        rpm=survey.rpm,
        speed_found=survey.speed_found,
        suspect=shown.marked,
        strength_db=shown.strength_db * shown.real,
        severity_db=shown.severity_db * shown.real,
        band_hz=(float(low), float(high)),
        channel=int(survey.channels[shown.row]),
        spectrum=_spectrum(shown, survey, orders, match),
    )


def _reason(
    sign: Sign, signs: list[Sign], named: bool, survey: Survey, speed: float | Pulses, judged: bool
) -> str:
    source = "tracked" if isinstance(speed, Pulses) else "found" if survey.speed_found else "stated"
    at = f"at {survey.rpm:.0f} rpm ({source})"
    if not sign.real:
        return f"no fault frequency of the bearing stands out {at}"
    name, hz = PART_NAMES.get(sign.part, sign.part), f"{sign.order * survey.rpm / 60:.4g} Hz"
    if sign.in_bursts:
        lines = f"bursts of strikes at {hz}, {sign.strength_db:.0f} dB over the floor"
    else:
        lines = (
            f"{_counted(sign.harmonics, 'harmonic')} of {hz}"
            + (f" with {_counted(sign.sidebands, 'sideband')}" if sign.sidebands else "")
            + f", {sign.strength_db:.0f} dB over the floor"
        )
    if named:
        growth = f" and {sign.severity_db:.0f} dB over healthy" if judged else ""
        return f"{name}: {lines}{growth}, {at}"
    if not sign.marked:
        usual = "the healthy recordings show as much" if judged else "healthy bearings show as much"
        return f"faint lines of the {name} ({lines}) {at}, but {usual}"
    rival = rival_of(sign, signs) if sign.part != "cage" else None
    other = PART_NAMES[rival.part if rival else "ball"]
    return f"the {name} shows ({lines}) {at}, but so does the {other}, which leaves the part open"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _spectrum(
    sign: Sign, survey: Survey, orders: Mapping[str, float], healthy: Match | None
) -> Spectrum:
    spectra = survey.spectra
    top = min(
        spectra.highest_order, highest_order({sign.part: sign.order} if sign.real else orders)
    )
    edges = np.linspace(0, top, _POINTS + 1)
    power = spectra.power[sign.row, : int(top / spectra.step) + 2]
    depths = np.sqrt(np.maximum.reduceat(power, spectra.places(edges[:-1])))
    usual = None
    if healthy and healthy.alike[sign.row]:
        usual = healthy.depths_at(np.array(sign.row), edges[1:]).astype(np.float16)
    marked = sign.part if sign.real else None
    return Spectrum(
        top,
        depths.astype(np.float16),
        usual,
        {**orders, sign.part: sign.order} if marked else dict(orders),
        marked,
        sideband_spacing(sign.part, orders) if marked else 0.0,
    )
