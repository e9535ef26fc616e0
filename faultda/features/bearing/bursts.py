"""A spalled ball strikes in bursts, as the spall rolls in and out of the raceways.

Each burst starts at its own phase, so the envelope spectrum has humps at the ball's harmonics,
and no lines. Humps at even spacing are a peak in the cepstrum of the envelope.
"""

from typing import NamedTuple

import numpy as np

from faultda.core.numerics import Array
from faultda.features.bearing.lines import BINS_A_VALUE, Spectra

#: Where the spectrum is read, in multiples of the ball's order.
PLACES = 0.5 + (np.arange(64) + 0.5) / 16
#: Delays from one strike to the next, in the ball's periods.
_DELAYS = np.arange(50, 331) / 100
#: A ball skids outside the load zone, so it is more often late than early. From `cwru`.
_ON_TIME = (_DELAYS >= 0.96) & (_DELAYS <= 1.08)
#: Standard deviations for the next strike, and for the one after, which keeps two stray knocks
#: from counting. Noise stays under 4.
_NEXT, _ONE_AFTER = 5.0, 2.5
#: With fewer bins from hump to hump, lines would pass for humps.
_FEWEST_BINS = 80


def _transform() -> Array:
    """From log power to the size of its ripple at each delay, without the smooth trend."""
    trend = np.linalg.qr(np.vander(PLACES, 4))[0]
    ripples = np.cos(2 * np.pi * PLACES[:, None] * _DELAYS)
    return (ripples - trend @ (trend.T @ ripples)) * 2 / len(PLACES)


_TRANSFORM = _transform()


class Bursts(NamedTuple):
    """For each row of the spectra."""

    orders: Array
    ripples: Array  #: half the natural logarithm of the humps' power over that between them
    scores: Array  #: in standard deviations of noise
    real: Array


def find_bursts(spectra: Spectra, order: float, usable: Array) -> Bursts:
    """In the `usable` rows, at about the ball's `order`."""
    cepstra = spectra.background(PLACES * order) @ _TRANSFORM
    # The logarithm of a median of n values from k segments has a variance of about 2 / (n k).
    values = 4 * order / spectra.bin / BINS_A_VALUE * spectra.averages
    scores = cepstra / np.sqrt(2 * 2 / values) * usable[:, None]
    rows, first = np.arange(len(scores)), np.where(_ON_TIME, scores, -np.inf).argmax(axis=1)
    score, delays = scores[rows, first], _DELAYS[first]
    from_echo = np.abs(_DELAYS - 2 * delays[:, None])
    real = (score > _NEXT) & (np.where(from_echo < 0.1, scores, 0).max(axis=1) > _ONE_AFTER)
    real &= score >= np.where(from_echo < 0.25, 0, scores).max(axis=1)
    real &= real.sum() >= min(2, usable.sum())  # bands overlap, so true bursts show in two
    visible = order / spectra.bin >= _FEWEST_BINS and 3.5 * order < spectra.highest_order
    return Bursts(order / delays, cepstra[rows, first], score * visible, real & visible)


def ripples_of(background: Array) -> Array:
    """The largest ripple at the ball's period, in rows of log power at `PLACES`."""
    return (background @ _TRANSFORM[:, _ON_TIME]).max(axis=1)
