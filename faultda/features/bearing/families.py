"""Harmonics of the shaft and of the mains: they give the true speed, and are no evidence."""

import numpy as np

from faultda.core.numerics import Array
from faultda.features.bearing.envelopes import Envelopes
from faultda.features.bearing.lines import Lines

#: A stated speed may be 3% off.
SPEED_ERROR = 0.035
MAINS_HZ, _MAINS_ERROR = (50, 60), 0.002
_NUMBERS = np.arange(1, 13)
#: For each n from 2 up, which harmonics are not multiples of n.
_NOT_MULTIPLES = _NUMBERS % _NUMBERS[1:, None] > 0
#: Surprises. Noise reaches the first about once in 3,000 bins. A family needs the second in
#: all, and no one line counts for more than the third.
_CLEAR, _ENOUGH, _CERTAIN = 8.0, 16.0, 24.0
#: How far a harmonic's peak may lie from its place: in bins, and as a share of its frequency.
_BLUR, _WANDER = 0.5, 0.001
#: The tallest first harmonic keeps this share of its weight within a quarter of a bin.
_ANCHORED = 0.75
#: The row given to lines of the vibration itself, among those of its envelopes.
_TONE = -1


def shaft_and_other_lines(
    envelopes: Envelopes, shaft_hz: float, tracked: bool
) -> tuple[float | None, Lines]:
    """The shaft's speed over the stated one, if it shows, and the lines that are neither the
    shaft's nor the mains'."""
    lines, tones, width = envelopes.spectra.lines, envelopes.tones.lines, envelopes.spectra.bin
    # A line from any of many bands is the less surprising.
    in_any_band = lines._replace(surprises=lines.surprises - np.log(len(envelopes.bands.levels)))
    tones = tones._replace(rows=np.full_like(tones.rows, _TONE))
    clear = Lines(*map(np.concatenate, zip(in_any_band, tones, strict=True)))
    clear = without_hum = clear.where(clear.surprises > _CLEAR)
    for mains_hz in MAINS_HZ:
        spacings, teeth = _candidates(clear, mains_hz / shaft_hz, _MAINS_ERROR, width)
        if teeth.any():
            mains = spacings[teeth.sum(axis=0).argmax()]
            lines = _without(lines, mains, width)
            if round(mains) == 1:  # the hum would pass for the shaft of a two-pole motor
                without_hum = _without(clear, mains, width)
    shaft = 1.0 if tracked else _shaft(without_hum, width) or _shaft(clear, width)
    return shaft, _without(lines, shaft or 1.0, width)


def _shaft(lines: Lines, width: float) -> float | None:
    spacings, teeth = _candidates(lines, 1.0, SPEED_ERROR, width)
    # Every n-th harmonic alone counts for nothing: it may be a fault whose order is nearly whole.
    support = (_NOT_MULTIPLES @ teeth).min(axis=0)
    return float(spacings[support.argmax()]) if (support > _ENOUGH).any() else None


def _without(lines: Lines, fundamental: float, width: float) -> Lines:
    miss = np.abs(lines.orders - np.rint(lines.orders / fundamental) * fundamental)
    return lines.where(miss > _BLUR * width + _WANDER * lines.orders)


def _candidates(lines: Lines, nominal: float, error: float, width: float) -> tuple[Array, Array]:
    """Spacings near `nominal` that fit the tallest first harmonic (failing that, the second),
    and the (harmonics, spacings) surprises of the lines that each explains."""
    numbers = np.rint(lines.orders / nominal)
    near = np.abs(lines.orders - numbers * nominal) < error * numbers * nominal + _BLUR * width
    keep = near & (numbers >= 1) & (numbers <= len(_NUMBERS))
    numbers, orders = numbers[keep], lines.orders[keep]
    # Many bands show each line, and a hundredth of a bin tells them apart finely enough.
    grain = width / 100
    spacings = (np.unique(np.rint(orders / numbers / grain)) * grain).clip(
        nominal * (1 - error), nominal * (1 + error)
    )
    miss = (orders - numbers * spacings[:, None]) / (_BLUR * width + _WANDER * orders)
    closeness, surprises = np.maximum(1 - miss**2, 0), lines.surprises[keep]
    unbalance = (numbers == 1) & (lines.rows[keep] == _TONE)
    lowest = next((which for which in (unbalance, numbers == 1) if which.any()), numbers == 2)
    anchor = (closeness * surprises)[:, lowest].max(axis=1, initial=0)
    fits = anchor > _ANCHORED * anchor.max(initial=0)
    support = closeness[fits] * np.minimum(surprises, _CERTAIN)
    teeth = [support[:, numbers == number].max(axis=1, initial=0) for number in _NUMBERS]
    return spacings[fits], np.array(teeth)
