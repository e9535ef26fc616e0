"""What is compared of a recording: views of its profile that survive a change of speed or level."""

import math
from functools import cached_property, lru_cache

import numpy as np

from faultda.core.numerics import Array
from faultda.diagnosis import spectra
from faultda.diagnosis.profiles import Profile
from faultda.diagnosis.spectra import direction, smoothed
from faultda.features.profile import CELL, Grid, means_between

#: For three spectra, the edges of their bands in shaft orders: the low harmonics, each in the
#: middle of a band; the whitened envelope; and the plain envelope's slope.
ORDERS = {
    "tones": np.arange(0.25, 8.5, 0.5),
    "whitened": np.arange(0.375, 20, 0.25),
    "envelope": np.geomspace(1, 300, 25),
}
#: Load and temperature move resonances by a few percent.
STRETCHES = np.arange(-8, 9) / 100
#: The most that lines are ever shifted, in cells: a speed about ten times as high.
REACH = 460
_BROAD_BAND = 8
#: The floor's detail is seen at two scales: from and to so many bands, in patches so wide, with
#: so much variance from noise. A load that changes one patch spoils no other.
_SCALES = ((0.1, 4, 16, 0.02), (2, 20, 64, 0.1))
#: What noise alone amounts to in the other views.
QUIET_LINES = np.array([500.0, 0.1, 0.1], np.float32)
_QUIET_SHAPE, _QUIET_BURSTS = 0.1, 0.02
#: Tones count up to this shaft order, where gears mesh, and then each envelope's lines.
_HIGHEST_LINES = np.array([50, 20, 20])[:, None, None]


class Views:
    """Of one profile, or with one axis more of a stack."""

    def __init__(self, profile: Profile, grid: Grid) -> None:
        self.profile, self.grid, self.shaft_hz = profile.up_to(grid), grid, profile.shaft_hz
        #: The share of the profile's frequencies that the grid covers.
        self.coverage = math.exp(CELL * (len(grid.tones) - 1 - profile.tones.shape[-1]))

    @cached_property
    def patches(self) -> list[Array]:
        """At each scale, the floor's detail: (channels, patches, bands)."""
        floor, patches = self.profile.floor, []
        for fine, coarse, width, quiet in _SCALES:
            detail = smoothed(floor, fine) - smoothed(floor, coarse)
            patches.append(direction(detail[..., _patches(floor.shape[-1], width)], quiet))
        return patches

    def shapes(self, stretches: Array) -> Array:
        """The floor in wide bands, with its frequencies stretched: (channels, stretches, bands)."""
        floor, hz = self.profile.floor, self.grid.floor
        width = min(_BROAD_BAND, max(1, len(hz) // 8))
        edges = np.interp(hz[::width] * (1 + stretches[:, None]), hz, np.arange(len(hz)))
        means = means_between(floor.reshape(-1, floor.shape[-1]), edges)
        return direction(means.reshape(*floor.shape[:-1], len(stretches), -1), _QUIET_SHAPE)

    @cached_property
    def shape(self) -> Array:
        return self.shapes(np.zeros(1))

    def retuned_floor(self, stretch: float) -> Array:
        """Of one profile, with resonances that have moved by this share moved back."""
        hz = self.grid.floor[1:]
        return np.array([np.interp(hz * (1 + stretch), hz, floor) for floor in self.profile.floor])

    @cached_property
    def bursts(self) -> Array:
        return direction(self.profile.bursts, _QUIET_BURSTS)

    @cached_property
    def line_spectra(self) -> Array:
        """The tones and both envelope spectra over the same cells: (3, channels, cells)."""
        tones, *envelopes = self.profile.tones, self.profile.envelope, self.profile.whitened
        return np.stack([tones[..., : envelopes[0].shape[-1]], *envelopes], axis=-3)

    @cached_property
    def standing_db(self) -> Array:
        return spectra.standing_db(self.line_spectra)

    @cached_property
    def lines(self) -> tuple[Array, Array]:
        """Each kind's lines, ready to shift, and their energy. A tone counts by its height, and
        an envelope line by its depth of modulation."""
        edges, standing = self.grid.envelope, self.standing_db
        tones = spectra.tone_lines(standing[..., :1, :, :] - 4, edges, self.grid.bin_hz)
        over_noise = np.maximum(1 - 3 * spectra.as_power(-standing[..., 1:, :, :]), 0)
        power = spectra.as_power(self.line_spectra[..., 1:, :, :]) * over_noise * np.diff(edges)
        depths = np.sqrt(smoothed(power, spectra.LINE_SPREAD))
        lines = np.concatenate([tones, depths], axis=-3, dtype=np.float32)
        lines *= edges[:-1] < _HIGHEST_LINES * self.shaft_hz[..., None, None, None]
        return spectra.shiftable(lines, REACH), np.vecdot(lines, lines).sum(axis=-1) + QUIET_LINES

    @cached_property
    def in_orders(self) -> dict[str, Array]:
        """For a stack, each of `ORDERS` at its own speed: (recordings, channels, bands)."""
        return {
            name: np.vstack(
                [
                    spectra.in_orders(one, self.grid, orders, shaft_hz[None])
                    for one, shaft_hz in zip(
                        getattr(self.profile, name), self.shaft_hz, strict=True
                    )
                ]
            )
            for name, orders in ORDERS.items()
        }


@lru_cache
def _patches(bands: int, width: int) -> Array:
    """The bands of each patch. Patches overlap by about half."""
    width = min(width, bands)
    starts = np.linspace(0, bands - width, max(1, round(2 * bands / width - 1))).astype(int)
    return starts[:, None] + np.arange(width)
