"""All that is read off a recording before any bearing is considered."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from faultda.core.errors import InputError
from faultda.core.numerics import Array
from faultda.features.bearing.envelopes import Bands, envelopes_of
from faultda.features.bearing.families import shaft_and_other_lines
from faultda.features.bearing.lines import Lines, Spectra
from faultda.features.bearing.pulses import Pulses

_FEWEST_TURNS, _FEWEST_SAMPLES = 4, 256
#: A survey takes 30 times the memory of its samples, so a long recording is read in stretches.
_STRETCH_SAMPLES, _STRETCH_TURNS = 2**21, 128


class NothingToSee(Exception):
    """The recording cannot show a bearing's frequencies. The message says why."""


class Survey(NamedTuple):
    """Envelope spectra, one row for each channel and band, on orders of the true speed."""

    spectra: Spectra
    lines: Lines  #: without those of the shaft and the mains
    bands: Bands
    rpm: float
    speed_found: bool


def stretches_of(
    samples: ArrayLike, rate_hz: float, speed: float | Pulses
) -> Iterator[tuple[Array, float | Pulses]]:
    """Equal pieces of a recording, each with its speed. All but the longest make one piece."""
    channels, rpm = np.atleast_2d(samples), mean_rpm(speed)
    if not (0 < rate_hz < np.inf and 0 < rpm < np.inf):
        raise InputError(f"the rate and the speed must be above 0, not {rate_hz} and {rpm}.")
    longest = max(_STRETCH_SAMPLES / len(channels), _STRETCH_TURNS * 60 / rpm * rate_hz)
    start = 0
    for piece in np.array_split(channels, int(channels.shape[1] / longest) + 1, axis=1):
        yield piece, speed.timed_from(start / rate_hz) if isinstance(speed, Pulses) else speed
        start += piece.shape[1]


def survey_of(
    samples: ArrayLike, rate_hz: float, speed: float | Pulses, highest_order: float
) -> Survey:
    channels, rpm = np.atleast_2d(samples), mean_rpm(speed)
    if not np.isfinite(channels).all():
        raise InputError("the recording holds NaN or infinite values.")
    channels = channels[:, : fft.prev_fast_len(max(channels.shape[1], 1), real=True)]
    seconds = channels.shape[1] / rate_hz
    turns = seconds * rpm / 60
    if isinstance(speed, Pulses):
        turns = np.count_nonzero((speed.times_s >= 0) & (speed.times_s < seconds)) / speed.per_turn
    if turns < _FEWEST_TURNS or channels.shape[1] < _FEWEST_SAMPLES:
        raise NothingToSee(
            f"{channels.shape[1]} samples over {turns:.2g} turns of the shaft are too few to "
            "show a bearing's frequencies"
        )
    if turns > channels.shape[1] / 4:
        raise NothingToSee(f"{rate_hz:g} samples a second are too few for a shaft at {rpm:g} rpm")
    if (channels == channels[:, :1]).all():
        raise NothingToSee("the signal is constant")

    if isinstance(speed, Pulses):
        speed = speed.within(0, seconds)
        rpm = speed.rpm
    envelopes = envelopes_of(channels, rate_hz, speed, highest_order)
    shaft, lines = shaft_and_other_lines(envelopes, rpm / 60, isinstance(speed, Pulses))
    scale = shaft or 1.0
    return Survey(
        envelopes.spectra.on_orders_of(scale),
        lines._replace(orders=lines.orders / scale),
        envelopes.bands,
        rpm * scale,
        shaft is not None,
    )


def mean_rpm(speed: float | Pulses) -> float:
    return speed.rpm if isinstance(speed, Pulses) else float(speed)
