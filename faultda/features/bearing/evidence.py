"""What a recording says of a bearing, in a form that an engineer can check."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import nan

import numpy as np
from numpy.typing import ArrayLike

from faultda.core.errors import InputError
from faultda.core.numerics import Array
from faultda.features.bearing.naming import weigh
from faultda.features.bearing.pulses import Pulses
from faultda.features.bearing.reference import Match, Reference, highest_order
from faultda.features.bearing.signs import Sign, sideband_spacing, signs_of
from faultda.features.bearing.survey import NothingToSee, Survey, mean_rpm, stretches_of, survey_of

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
    Of a recording of millions of samples, the worst stretch is reported.
    """
    if not orders:
        raise InputError("bearing evidence needs the fault order of at least one part.")
    each = (
        _evidence(stretch, rate_hz, its_speed, orders, healthy)
        for stretch, its_speed in stretches_of(samples, rate_hz, speed)
    )
    return max(each, key=lambda e: (bool(e.part), e.suspect, bool(e.spectrum), e.severity_db))


def _evidence(
    samples: Array,
    rate_hz: float,
    speed: float | Pulses,
    orders: Mapping[str, float],
    healthy: Reference | None,
) -> Evidence:
    try:
        survey = survey_of(samples, rate_hz, speed, highest_order(orders))
    except NothingToSee as cause:
        return Evidence(None, str(cause), mean_rpm(speed))
    match = healthy.matched_to(survey) if healthy else None
    sign, rival = weigh(signs_of(survey, orders, match))
    source = "tracked" if isinstance(speed, Pulses) else "found" if survey.speed_found else "stated"
    low, high = survey.bands.edges_hz[sign.row]
    return Evidence(
        part=sign.part if sign.marked and not rival else None,
        reason=_reason(sign, rival, survey.rpm, source, bool(match and match.alike[sign.row])),
        rpm=survey.rpm,
        speed_found=survey.speed_found,
        suspect=sign.marked,
        strength_db=sign.strength_db if sign.real else 0.0,
        severity_db=sign.severity_db if sign.real else 0.0,
        band_hz=(float(low), float(high)),
        channel=int(survey.bands.channels[sign.row]),
        spectrum=_spectrum(sign, survey, orders, match),
    )


def _reason(sign: Sign, rival: Sign | None, rpm: float, source: str, compared: bool) -> str:
    at = f"at {rpm:.0f} rpm ({source})"
    if not sign.real:
        return f"no fault frequency of the bearing stands out {at}"
    name, hz = PART_NAMES.get(sign.part, sign.part), f"{sign.order * rpm / 60:.4g} Hz"
    what = (
        "bursts of strikes at" if sign.in_bursts else f"{_counted(sign.harmonics, 'harmonic')} of"
    )
    sidebands = f" with {_counted(sign.sidebands, 'sideband')}" if sign.sidebands else ""
    lines = f"{what} {hz}{sidebands}, {sign.strength_db:.0f} dB over the floor"
    if not sign.marked:
        usual = "little more than when healthy" if compared else "as it may in a sound bearing"
        return f"the {name} shows faintly ({lines}) {at}, {usual}"
    if rival:
        return f"the {name} shows ({lines}) {at}, but it may be the {PART_NAMES[rival.part]}"
    growth = f" and {sign.severity_db:.0f} dB over healthy" if compared else ""
    return f"{name}: {lines}{growth}, {at}"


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
