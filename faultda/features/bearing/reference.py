"""What a machine's envelope spectra look like while it is healthy."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import maximum_filter1d

from faultda.core.errors import InputError
from faultda.core.numerics import Array
from faultda.features.bearing.combs import HARMONICS, SEEN
from faultda.features.bearing.envelopes import Bands
from faultda.features.bearing.lines import SMEAR, Lines, between
from faultda.features.bearing.pulses import Pulses
from faultda.features.bearing.survey import NothingToSee, Survey, stretches_of, survey_of

#: Orders are kept on a logarithmic grid, which suits every speed and any slip.
_LOWEST_ORDER, _HIGHEST_ORDER = 0.1, 80.0
#: A healthy line may move by this many cells (1.2%) when the load changes.
_DRIFT = 3
#: A line counts as healthy if a tenth of the recordings show it, so that among many
#: recordings one mislabelled does not hide a fault.
_QUANTILE = 0.9
#: Bands are alike if they share this much of the range that they cover together.
_ALIKE = 0.3
#: Healthy lines deepen or fade with speed, so they are a guide only within this factor of it.
_SIMILAR_SPEED = 1.2


class Reference(NamedTuple):
    """Plain arrays. The first four are those of `Bands`."""

    channels: Array
    edges_hz: Array
    tonal: Array
    levels: Array
    lines: Array  #: (rows, cells) the depth of the lines that healthy recordings show
    background: Array  #: (rows, cells) the logarithm of the power between the lines
    rpms: Array  #: (recordings,)

    def matched_to(self, survey: Survey) -> "Match":
        if self.channels.max() != survey.bands.channels.max():
            raise InputError(
                f"the healthy recordings have {self.channels.max() + 1} channels, and this one "
                f"has {survey.bands.channels.max() + 1}."
            )
        likeness = _likeness(survey.bands, self)
        rows = likeness.argmax(axis=1)
        similar = np.abs(np.log(self.rpms / survey.rpm)) < np.log(_SIMILAR_SPEED)
        return Match(
            self.lines[rows],
            self.background[rows],
            np.maximum(survey.bands.levels, 1e-300) / np.maximum(self.levels[rows], 1e-300),
            likeness.max(axis=1) > _ALIKE,
            int(similar.sum()),
        )


class Match(NamedTuple):
    """For each row of a survey, the healthy row most like it."""

    lines: Array
    background: Array
    louder: Array  #: (rows,) the survey's RMS over the healthy one
    alike: Array  #: (rows,) whether the healthy recordings cover that band at all
    at_this_speed: int  #: how many healthy recordings were made at about the survey's speed

    def background_at(self, orders: Array) -> Array:
        return between(self.background, _cells(orders))

    def depths_at(self, rows: Array, orders: Array) -> Array:
        """How deep a healthy line may be there. One within the noise might have gone unseen."""
        cells = _nearest_cells(orders, self.lines.shape[1])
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
    grid = _LOWEST_ORDER * np.exp(SMEAR * np.arange(int(_cells(np.array(highest)))))
    summaries = []
    for samples, rate_hz, speed in recordings:
        for stretch, its_speed in stretches_of(samples, rate_hz, speed):
            with suppress(NothingToSee):
                summaries.append(_summary(survey_of(stretch, rate_hz, its_speed, highest), grid))
    if not summaries:
        raise InputError("no healthy recording is long enough to show a bearing's frequencies.")

    widest = max((one.bands for one in summaries), key=lambda b: (b.edges_hz.max(), len(b.levels)))
    # The more recordings there are, the taller the line that noise makes in one of them.
    clear = SEEN + np.log(min(len(summaries), 20))
    levels, lines, background = [], [], []
    for one in summaries:
        likeness = _likeness(widest, one.bands)
        rows, unlike = likeness.argmax(axis=1), likeness.max(axis=1) <= _ALIKE
        levels.append(np.where(unlike, np.nan, one.bands.levels[rows]))
        lines.append(_line_depths(one, clear)[rows] * ~unlike[:, None])
        background.append(np.where(unlike[:, None], np.nan, one.background[rows]))
    return Reference(
        widest.channels,
        widest.edges_hz,
        widest.tonal,
        np.nanmedian(levels, axis=0),
        np.quantile(lines, _QUANTILE, axis=0, method="higher").astype(np.float32),
        np.nanmean(np.array(background, np.float32), axis=0),
        np.array([one.rpm for one in summaries]),
    )


def highest_order(orders: Mapping[str, float]) -> float:
    """Far enough for the last harmonic and its sideband, at a speed that is stated too low."""
    return 1.1 * len(HARMONICS) * max(*orders.values(), 2.0) + 1.5


class _Summary(NamedTuple):
    """The little that is kept of each healthy recording."""

    bands: Bands
    rpm: float
    lines: Lines
    depths: Array  #: of each line
    background: Array


def _summary(survey: Survey, grid: Array) -> _Summary:
    lines = survey.lines.where(survey.lines.surprises > SEEN)
    return _Summary(
        survey.bands,
        survey.rpm,
        lines,
        survey.spectra.depths(lines.rows, lines.orders),
        survey.spectra.background(grid).astype(np.float16),
    )


def _line_depths(one: _Summary, clear: float) -> Array:
    depths = np.zeros(one.background.shape, np.float32)
    cells = _nearest_cells(one.lines.orders, one.background.shape[1])
    np.maximum.at(depths, (one.lines.rows, cells), one.depths * (one.lines.surprises > clear))
    return maximum_filter1d(depths, 2 * _DRIFT + 1).astype(np.float16)


def _nearest_cells(orders: Array, count: int) -> Array:
    return np.rint(_cells(orders)).astype(np.intp).clip(0, count - 1)


def _cells(orders: Array) -> Array:
    return np.log(np.maximum(orders, _LOWEST_ORDER) / _LOWEST_ORDER) / SMEAR


def _likeness(one: Bands, other: Bands | Reference) -> Array:
    """For each pair of bands of one channel and kind, their overlap over the range of both."""
    (low, high), (other_low, other_high) = one.edges_hz.T[..., None], other.edges_hz.T
    overlap = np.minimum(high, other_high) - np.maximum(low, other_low)
    likeness = overlap / (np.maximum(high, other_high) - np.minimum(low, other_low))
    same = (one.channels[:, None] == other.channels) & (one.tonal[:, None] == other.tonal)
    return np.where(same, likeness, -1)
