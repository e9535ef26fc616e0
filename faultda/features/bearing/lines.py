"""Spectral lines, and how unlikely noise is to have made each."""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from scipy import special

from faultda.core.numerics import Array

POINTS_A_BIN = 2
#: Bins that a Hann window needs for one independent value, and that it spreads a line over.
BINS_A_VALUE, BINS_A_LINE = 2.0, 1.5
#: A line's power is gathered over this share of its frequency on each side.
SMEAR = 0.004
#: The floor is the median of this many bins, or of one order if that is more.
_FLOOR_BINS = 64
#: The background follows humps that the floor ignores, and is still wider than any line.
_BACKGROUND_BINS = 10


class Lines(NamedTuple):
    """The local maxima that stand over the floor."""

    rows: Array
    orders: Array
    surprises: Array  #: minus the natural logarithm of the chance that noise reaches so high

    def where(self, keep: Array) -> "Lines":
        return Lines(*(column[keep] for column in self))


class Spectra:
    """Rows of power at every `step` orders from 0, each the mean of `averages` segments."""

    def __init__(self, power: Array, step: float, averages: int) -> None:
        self.power, self.step, self.averages = power, step, averages
        self._block = min(max(_FLOOR_BINS * POINTS_A_BIN, round(1 / step)), power.shape[1])
        self._median = np.float32(special.gammaincinv(averages, 0.5) / averages)

    @property
    def bin(self) -> float:
        """The resolution, in orders."""
        return self.step * POINTS_A_BIN

    @property
    def highest_order(self) -> float:
        return self.step * (self.power.shape[1] - 1)

    def on_orders_of(self, shaft: float) -> "Spectra":
        """The same spectra, for a shaft that turns `shaft` times as fast as was thought."""
        moved = Spectra(self.power, self.step / shaft, self.averages)
        moved.floor = self.floor
        return moved

    @cached_property
    def floor(self) -> Array:
        """The mean power of the noise under the lines."""
        return floor_of(self.power, self._block) / self._median

    @cached_property
    def lines(self) -> Lines:
        left, centre, right = self.power[:, :-2], self.power[:, 1:-1], self.power[:, 2:]
        floor = self.floor[:, 1:-1]
        tall = centre > floor * (1 + 1 / self.averages**0.5)
        rows, places = np.nonzero(tall & (centre > left) & (centre >= right))
        before, top, after = (np.log(side[rows, places]) for side in (left, centre, right))
        shift = (before - after) / np.minimum(2 * (before - 2 * top + after), -1e-9)
        ratios, surprises = _noise_tail(self.averages, self._block)
        ratio = top - np.log(floor[rows, places])
        return Lines(rows, (places + 1 + shift) * self.step, np.interp(ratio, ratios, surprises))

    def background(self, orders: Array) -> Array:
        """The (rows, len(orders)) logarithms of the power between the lines."""
        block = _BACKGROUND_BINS * POINTS_A_BIN
        medians = np.log(block_medians(self.power, block) / self._median)
        return between(medians, (orders / self.step + 0.5) / block - 0.5)

    def depths(self, rows: Array, orders: Array) -> Array:
        """The amplitude of whatever stands over the floor around each order, in its row."""
        reach = np.maximum(SMEAR * orders, BINS_A_LINE * self.bin)
        low, high = self.places(orders - reach), self.places(orders + reach + self.step)
        excess = self._running_excess[rows, high] - self._running_excess[rows, low]
        return np.sqrt(np.maximum(excess, 0) / (POINTS_A_BIN * BINS_A_LINE))

    def places(self, orders: Array) -> Array:
        """The nearest points; one past the last for orders beyond it."""
        return np.rint(orders / self.step).astype(np.intp).clip(0, self.power.shape[1])

    @cached_property
    def _running_excess(self) -> Array:
        totals = np.zeros((len(self.power), self.power.shape[1] + 1))
        np.cumsum(self.power - self.floor, axis=1, dtype=np.float64, out=totals[:, 1:])
        return totals


def between(rows: Array, places: Array) -> Array:
    """Each row at fractional places, by straight lines, and level beyond its ends."""
    places = places.clip(0, rows.shape[1] - 1)
    before = places.astype(np.intp)
    rises = np.diff(rows, axis=1, append=rows[:, -1:])
    share = (places - before).astype(rows.dtype)
    return rows.take(before, axis=1) + rises.take(before, axis=1) * share


def floor_of(rows: Array, block: int) -> Array:
    """Each row's medians over blocks of about `block` points, joined by straight lines."""
    length = rows.shape[1]
    block = length // max(1, length // block)
    return between(block_medians(rows, block), (np.arange(length) + 0.5) / block - 0.5)


def block_medians(rows: Array, block: int) -> Array:
    count = rows.shape[1] // block
    blocks = rows[:, : count * block].reshape(len(rows), count, block)
    return np.sort(blocks)[..., block // 2]  # several times as fast as np.median


def surprise_of_sum(total: Array | float, terms: int) -> Array:
    """The surprise of a sum of independent surprises (Fisher's method)."""
    powers = np.arange(terms)
    logs = special.xlogy(powers, np.asarray(total)[..., None]) - special.gammaln(powers + 1)
    return total - np.log(np.exp(logs).sum(axis=-1))


@cache
def _noise_tail(averages: int, block: int) -> tuple[Array, Array]:
    """Log ratios to the floor, and their surprises.

    The floor is itself an estimate, from a median that is about half as efficient as a mean.
    So the ratio follows an F distribution, and a short recording needs a taller line.
    """
    values = max(1.0, block / POINTS_A_BIN / BINS_A_VALUE / 2) * averages
    ratios = np.linspace(0, 16, 400)
    chance = special.fdtrc(2 * averages, 2 * values, np.exp(ratios))
    return ratios, -np.log(np.maximum(chance, 1e-300))
