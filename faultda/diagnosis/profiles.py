"""A recording as its mean spectra, and the lines that stand out in them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from faultda.core.numerics import Array, row_blocks
from faultda.data.sampling import cut
from faultda.features.base import Windows
from faultda.features.profile import Grid, Spectra
from faultda.model import Model

#: Stands in for an unknown shaft speed, where it only says which frequencies to look at.
USUAL_RPM = 1800.0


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
