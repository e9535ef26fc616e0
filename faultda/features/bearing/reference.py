"""What a machine's envelope spectra look like while it is healthy."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import maximum_filter1d

from faultda.core.errors import InputError
from faultda.core.numerics import Array
from faultda.features.bearing.combs import HARMONICS
from faultda.features.bearing.lines import SMEAR, between
from faultda.features.bearing.pulses import Pulses
from faultda.features.bearing.survey import NothingToSee, Survey, survey_of

#: Orders are kept on a logarithmic grid, which suits every speed and any slip.
_LOWEST_ORDER, _HIGHEST_ORDER = 0.1, 80.0
#: A healthy line may move by this many cells (1.2%) when the load changes.
_DRIFT = 3
#: Noise reaches this surprise about once in a thousand bins.
_CLEAR = 7.0
#: A line counts as healthy if a tenth of the recordings show it, so that among many
#: recordings one mislabelled does not hide a fault.
_QUANTILE = 0.9
#: Bands are alike if they share this much of the range that they cover together.
_ALIKE = 0.3


class Reference(NamedTuple):
    """Plain arrays, with one row for each channel and band."""

    channels: Array  #: (rows,)
    bands_hz: Array  #: (rows, 2)
    levels: Array  #: (rows,) each band's RMS
    lines: Array  #: (rows, cells) the depth of the lines that healthy recordings show
    background: Array  #: (rows, cells) the logarithm of the power between the lines

    def matched_to(self, survey: Survey) -> tuple["Reference", Array]:
        """The row most like each of the survey's, and whether it is alike enough."""
        if self.channels.max() != survey.channels.max():
            raise InputError(
                f"the healthy recordings have {self.channels.max() + 1} channels, and this one "
                f"has {survey.channels.max() + 1}."
            )
        likeness = _likeness(survey.channels, survey.bands_hz, self)
        rows = likeness.argmax(axis=1)
        return Reference(*(array[rows] for array in self)), likeness.max(axis=1) > _ALIKE

    def background_at(self, orders: Array) -> Array:
        return between(self.background, _cells(orders))

    def depths_at(self, rows: Array, orders: Array) -> Array:
        """How deep a healthy line may be there. One within the noise might have gone unseen."""
        cells = np.rint(_cells(orders)).astype(np.intp).clip(0, self.lines.shape[1] - 1)
        return np.maximum(
            self.lines[rows, cells], np.sqrt(2 * np.exp(self.background[rows, cells]))
        )


def healthy_reference(
    recordings: Iterable[tuple[ArrayLike, float, float | Pulses]],
    orders: Mapping[str, float] | None = None,
) -> Reference:
    """From the (samples, rate in Hz, rpm or pulses) of one machine's healthy recordings.

    It serves any bearing whose orders are below 18. For a larger one, pass its `orders`.
    """
    highest = max(_HIGHEST_ORDER, highest_order(orders) if orders else 0)
    each = []
    for samples, rate_hz, speed in recordings:
        with suppress(NothingToSee):
            each.append(_reference_of(survey_of(samples, rate_hz, speed, highest), highest))
    if not each:
        raise InputError("no healthy recording is long enough to show a bearing's frequencies.")
    widest = max(each, key=lambda one: (one.bands_hz.max(), len(one.levels)))
    likeness = [_likeness(widest.channels, widest.bands_hz, one) for one in each]
    rows = []
    for row in range(len(widest.levels)):
        alike = [
            (one, like[row].argmax())
            for one, like in zip(each, likeness, strict=True)
            if like[row].max() > _ALIKE
        ]
        rows.append(
            (
                np.median([one.levels[at] for one, at in alike]),
                np.quantile([one.lines[at] for one, at in alike], _QUANTILE, 0, method="higher"),
                np.mean([one.background[at] for one, at in alike], axis=0),
            )
        )
    return Reference(widest.channels, widest.bands_hz, *map(np.array, zip(*rows, strict=True)))


def highest_order(orders: Mapping[str, float]) -> float:
    """Far enough for the last harmonic and its sideband, at a speed that is stated too low."""
    return 1.1 * len(HARMONICS) * max(*orders.values(), 2.0) + 1.5


def _reference_of(survey: Survey, highest: float) -> Reference:
    grid = _LOWEST_ORDER * np.exp(SMEAR * np.arange(int(_cells(np.array(highest)))))
    clear = survey.lines.where(survey.lines.surprises > _CLEAR)
    cells = np.rint(_cells(clear.orders)).astype(np.intp).clip(0, len(grid) - 1)
    lines = np.zeros((len(survey.levels), len(grid)), np.float32)
    np.maximum.at(lines, (clear.rows, cells), survey.spectra.depths(clear.rows, clear.orders))
    return Reference(
        survey.channels,
        survey.bands_hz,
        survey.levels,
        maximum_filter1d(lines, 2 * _DRIFT + 1),
        survey.spectra.background(grid),
    )


def _cells(orders: Array) -> Array:
    return np.log(np.maximum(orders, _LOWEST_ORDER) / _LOWEST_ORDER) / SMEAR


def _likeness(channels: Array, bands_hz: Array, other: Reference) -> Array:
    """For each pair of bands of one channel, their overlap over the range of both."""
    (low, high), (other_low, other_high) = bands_hz.T[..., None], other.bands_hz.T
    overlap = np.minimum(high, other_high) - np.maximum(low, other_low)
    likeness = overlap / (np.maximum(high, other_high) - np.minimum(low, other_low))
    return np.where(channels[:, None] == other.channels, likeness, -1)
