"""A fault that strikes steadily: a comb of lines at the harmonics of its order."""

from typing import NamedTuple

import numpy as np

from faultda.core.numerics import Array
from faultda.features.bearing.lines import POINTS_A_BIN, Lines, Spectra, surprise_of_sum

HARMONICS = np.arange(1, 5)
#: Noise reaches this surprise at about one tooth in 50.
SEEN = 4.0
#: A tooth takes the tallest line within half a bin, which gives noise about e tries.
_TRIES_A_TOOTH = 1.0
#: The chance that noise makes a part's comb, anywhere in the orders and bands searched.
_FALSE_ALARMS = 1e-3
#: The chance that noise adds the rest of a comb to one stray line.
_FALSE_HARMONICS = 1e-2


class Combs(NamedTuple):
    """The best comb in each row of the spectra."""

    orders: Array  #: (rows,)
    teeth: Array  #: (rows, harmonics) surprises
    sidebands: Array  #: (rows,) how many are seen
    surprises: Array  #: (rows,) of the whole comb, allowing for the orders and rows searched
    real: Array  #: (rows,) whether neither noise nor other lines explain it
    depths: Array  #: (rows,) of modulation


def line_map(spectra: Spectra, lines: Lines) -> Array:
    """At each point of the spectra, the surprise of a line within half a bin, else 0."""
    peaks = np.zeros((len(spectra.power), spectra.power.shape[1] + 3), np.float32)
    surprises = np.maximum(lines.surprises - _TRIES_A_TOOTH, 0)
    peaks[lines.rows, spectra.places(lines.orders) + 1] = surprises
    widened = np.maximum(np.maximum(peaks[:, :-2], peaks[:, 2:]), peaks[:, 1:-1])
    widened[:, [0, -1]] = 0  # what a tooth beyond either end reads
    return widened


def best_combs(
    spectra: Spectra, lines: Array, low: float, high: float, spacing: float, paired: bool
) -> Combs:
    """Search a `line_map` from order `low` to `high`.

    Sidebands lie at `spacing`, unless it is 0. `paired` strikes may alternate in strength, as a
    ball's on the two races do, which puts lines half way between the teeth.
    """
    orders = np.linspace(low, high, int((high - low) / spectra.step * len(HARMONICS)) + 2)
    offsets = np.array([0, -spacing, spacing] if spacing else [0.0])
    places = spectra.places(HARMONICS[:, None] * orders + offsets[:, None, None])
    heights = lines.take(places, axis=1)  # (rows, offsets, harmonics, orders)
    # Logarithms, so that four modest teeth beat one tall line that belongs to something else.
    votes = np.log1p(heights / SEEN).sum(axis=2)
    votes = votes[:, 0] + votes[:, 1:].sum(axis=1) / 2
    # Neighbouring orders tie, and the middle one is nearest the truth.
    ties = votes == votes.max(axis=1, keepdims=True)
    best = np.argmax(np.cumsum(ties, axis=1) > ties.sum(axis=1, keepdims=True) // 2, axis=1)
    rows = np.arange(len(lines))
    heights, found = heights[rows, :, :, best], orders[best]
    teeth, seen = heights[:, 0], heights > SEEN

    # With and without sidebands, each in every row and at every resolvable order.
    tries = len(rows) * max(1, len(orders) / POINTS_A_BIN) * (2 if spacing else 1)
    surprises = np.maximum(_surprise(teeth), _surprise(heights)) - np.log(tries)
    without_tallest = np.maximum(_surprise(teeth, 1), _surprise(heights, 1))
    real = (surprises > -np.log(_FALSE_ALARMS)) & (without_tallest > -np.log(_FALSE_HARMONICS))
    # Even harmonics alone are a comb of twice the order.
    real &= seen[:, 0, 0] | (seen[:, 0, 1] & seen[:, 0, 2])
    real[real] = ~_among_equals(spectra, rows[real], found[real], spacing, paired)
    depths = spectra.depths(rows[:, None], found[:, None] * HARMONICS) * (teeth > 0)
    return Combs(found, teeth, seen[:, 1:].sum(axis=(1, 2)), surprises, real, comb_depth(depths))


def comb_depth(teeth: Array) -> Array:
    """One depth from those of (..., harmonics) teeth.

    A higher harmonic that towers over the rest is probably something else's, and is cut down.
    """
    limit = np.maximum(teeth[..., :1], np.sort(teeth)[..., -2:-1])
    return np.linalg.norm(np.minimum(teeth, limit), axis=-1)


def _surprise(heights: Array, left_out: int = 0) -> Array:
    lowest_first = np.sort(heights.reshape(len(heights), -1))
    terms = lowest_first.shape[1] - left_out
    return surprise_of_sum(lowest_first[:, :terms].sum(axis=1, dtype=np.float64), terms)


def _among_equals(
    spectra: Spectra, rows: Array, orders: Array, spacing: float, paired: bool
) -> Array:
    """Whether each comb is only every n-th line of a finer one, as a knock on another shaft
    would make: then the teeth have neighbours within about 4 dB of them."""
    if not len(rows):
        return np.zeros(0, bool)
    gaps = orders[:, None] / np.arange(3 if paired else 2, 65)  # (combs, n)
    teeth = orders[:, None] * HARMONICS
    sides = teeth[:, None, None] + np.array([-1, 1])[:, None] * gaps[..., None, None]

    def power(at: Array) -> Array:
        places = np.minimum(spectra.places(at), spectra.power.shape[1] - 1).reshape(len(rows), -1)
        where = rows[:, None], places
        return (spectra.power[where] / spectra.floor[where]).reshape(at.shape)

    # The weaker side counts, because a comb that merely passes by has neighbours on one.
    equal = np.log(power(sides) / power(teeth)[:, None, None]).mean(axis=3).min(axis=2) > -1
    own_sidebands = np.abs(gaps[..., None] - [1, spacing, 2 * spacing]).min(axis=2) < spectra.bin
    return (equal & ~own_sidebands & (gaps > 2 * spectra.bin)).any(axis=1)
