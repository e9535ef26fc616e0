"""A recording as its mean spectra, and the lines that stand out in them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from faultda.core.numerics import Array, row_blocks
from faultda.data.sampling import cut
from faultda.features.base import Windows
from faultda.features.profile import Grid, Spectra
from faultda.model import Model

#: Stands in for an unknown shaft speed, where it only says which frequencies to look at.
USUAL_RPM = 1800.0
#: The level between lines is a median over this many cells, 30% to either side.
_AROUND = 120
#: Slip and wandering speed spread a line over about this many cells.
_SPREAD = 1.5


class Profile(NamedTuple):
    """Spectra in dB, each of shape (channels, bands); a stack of profiles has one axis more."""

    floor: Array
    bursts: Array
    tones: Array
    envelope: Array
    whitened: Array  #: the envelope spectrum of the whitened signal
    rpm: Array  #: NaN where it is not known
    windows: Array  #: the length of the recording, in windows

    def up_to(self, grid: Grid) -> "Profile":
        """Without the bands that a lower sampling rate lacks."""
        spectra = [block[..., :width] for block, width in zip(self, grid.widths, strict=False)]
        return Profile._make([*spectra, self.rpm, self.windows])

    def take(self, rows: Array | int) -> "Profile":
        return Profile._make(block[rows] for block in self)

    @property
    def shaft_hz(self) -> Array:
        return np.where(np.isnan(self.rpm), USUAL_RPM, self.rpm) / 60


def stacked(profiles: Sequence[Profile]) -> Profile:
    return Profile(*map(np.array, zip(*profiles, strict=True)))


def step_of(model: Model) -> Spectra:
    [step] = model.steps
    assert isinstance(step, Spectra)
    return step


def profile_of(model: Model, stretches: Sequence[Array], rpm: float | None) -> Profile:
    """The mean of the model's features over windows that cover every (channels, n) stretch."""
    total, count = 0, 0
    for windows in _windows(stretches, model.window):
        total += model.features(Windows(windows, model.rate_hz)).sum(axis=0)
        count += len(windows)
    step = step_of(model)
    mean_db = (10 * np.log10(total / count)).astype(np.float32).reshape(len(stretches[0]), -1)
    blocks = np.split(mean_db, np.cumsum(step.grid.widths)[:-1], axis=1)
    samples = sum(s.shape[1] for s in stretches if s.shape[1] >= model.window)
    length = samples / model.rate_hz / step.seconds
    return Profile._make([*blocks, np.array(rpm or np.nan), np.array(length)])


def _windows(stretches: Sequence[Array], window: int) -> Iterator[Array]:
    """Overlapping by about half, and a few at a time."""
    for stretch in stretches:
        if (room := stretch.shape[1] - window) >= 0:
            starts = np.linspace(0, room, 1 + int(2 * room / window + 0.8)).astype(int)
            for rows in row_blocks(len(starts), window * len(stretch), 2**20):
                yield cut(stretch, starts[rows], window)


def smoothed(spectra_db: Array, bands: float) -> Array:
    return gaussian_filter1d(spectra_db, bands, mode="nearest")


def background(spectra_db: Array, around: int = _AROUND) -> Array:
    """The level between the lines, along the last axis."""
    cells = spectra_db.shape[-1]
    width, hop = min(around, cells // 2), around // 4
    nearby = np.lib.stride_tricks.sliding_window_view(spectra_db, width, axis=-1)[..., ::hop, :]
    medians = np.partition(nearby, width // 2)[..., width // 2]
    place = np.clip((np.arange(cells) - width / 2) / hop, 0, medians.shape[-1] - 1)
    below, share = place.astype(int), (place % 1).astype(np.float32)
    return medians[..., below] * (1 - share) + medians[..., np.ceil(place).astype(int)] * share


def tone_lines(standing_db: Array, edges_hz: Array, bin_hz: float) -> Array:
    """What stands over 0 dB. A line that covers many narrow cells counts no more for it."""
    weights = np.sqrt(np.minimum(np.diff(edges_hz) / bin_hz, 1), dtype=np.float32)
    return gaussian_filter1d(np.maximum(standing_db, 0) * weights, _SPREAD)


def modulation_lines(envelope_db: Array, edges_hz: Array) -> Array:
    """Each line's depth of modulation, spread over its cells so that their squares add up."""
    density, between = 10 ** (envelope_db / 10), 10 ** (background(envelope_db) / 10)
    power = np.maximum(density - 3 * between, 0) * np.diff(edges_hz).astype(np.float32)
    return np.sqrt(gaussian_filter1d(power, _SPREAD))
