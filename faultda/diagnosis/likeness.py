"""How far a recording is from each training recording, in several views that survive a change of
speed, load or level."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from faultda.core.numerics import Array
from faultda.diagnosis.profiles import Profile, background, modulation_lines, smoothed, tone_lines
from faultda.features.power import band_means
from faultda.features.profile import CELL, Grid

#: Power grows with speed by anything from nothing (electrical noise) to its fourth power (impacts
#: and imbalance), which is this many dB for each cell of speed.
DB_A_CELL = 40 * CELL / np.log(10)
#: In cells: how far off two stated speeds may be (4%), and two unstated ones (2.5 times).
_STATED_PLAY, _UNSTATED_PLAY = 8, 184
#: Bearing lines may slip by this many cells against the shaft's.
_SLIP = 3
#: Load and temperature move resonances by a few percent.
_STRETCHES = np.arange(-8, 9) / 100
#: They count as moved if that takes a third off the misfit of the floor's shape.
_PLAINLY = 0.4
_BROAD_BAND = 8
#: The floor's detail is compared at two scales, in bands: from, to, and the width of a patch.
#: Each patch is correlated by itself, so that a load which changes one range spoils no other.
_SCALES = ((0.1, 4, 16), (2, 20, 64))
#: Band edges in shaft orders, which put each harmonic in the middle of a band.
TONE_ORDERS = np.arange(0.25, 8.5, 0.5)
_ENVELOPE_ORDERS = np.arange(0.375, 20, 0.25)
_STRIKE_ORDERS = np.geomspace(1, 300, 25)
#: What noise alone amounts to in each view, so that two featureless views count as alike.
_QUIET_LINES = np.array([[500.0], [0.1], [0.1]], np.float32)
_QUIET_DETAIL, _QUIET_FLOOR, _QUIET_BURSTS = (0.02, 0.1), 0.1, 0.02


class Distances(NamedTuple):
    """One value for each training recording. Each is about the logarithm of a misfit."""

    detail: Array  #: of the floor: the resonances that are excited
    shape: Array  #: of the floor, broadly
    level: Array
    bursts: Array
    tones: Array  #: at low shaft orders
    envelope: Array
    strikes: Array  #: the envelope spectrum's slope, which shows how long an impact lasts
    lines: Array  #: of the envelope: the rate of the impacts
    whitened_lines: Array
    tone_lines: Array  #: up to high orders, where gears mesh


class Comparison(NamedTuple):
    distances: Distances
    #: In cells, how much faster the machine runs than in each training recording.
    shift: Array
    #: How much higher the floor lies than the change of speed explains.
    gain_db: Array


class Views:
    """What is compared of a profile, or of a stack of them."""

    def __init__(self, profile: Profile, grid: Grid) -> None:
        self.profile, self.grid = profile, grid

    @cached_property
    def patches(self) -> list[Array]:
        """At each scale, the floor's detail in patches: (..., channels, patches, bands)."""
        return [_patches(self.profile.floor, *scale) for scale in _SCALES]

    @cached_property
    def lines(self) -> Array:
        """Tones up to order 50 and both envelopes' lines up to 20: (..., 3, channels, cells)."""
        profile, edges = self.profile, self.grid.envelope
        tones = profile.tones[..., : len(edges) - 1]
        orders = edges[:-1] / profile.shaft_hz[..., None, None]
        kinds = [
            tone_lines(tones - background(tones) - 4, edges, self.grid.bin_hz) * (orders < 50),
            modulation_lines(profile.envelope, edges) * (orders < 20),
            modulation_lines(profile.whitened, edges) * (orders < 20),
        ]
        return np.stack(kinds, axis=-3)

    @cached_property
    def line_energy(self) -> Array:
        return np.square(self.lines).sum(axis=(-1, -2)).T.reshape(3, -1) + _QUIET_LINES

    @cached_property
    def shape(self) -> Array:
        return _broad(self.profile.floor, self.grid, np.zeros(1))[..., 0, :]

    @cached_property
    def tones(self) -> Array:
        return in_orders(self.profile.tones, self.grid, TONE_ORDERS, self.profile.shaft_hz)

    @cached_property
    def envelope(self) -> Array:
        return in_orders(self.profile.whitened, self.grid, _ENVELOPE_ORDERS, self.profile.shaft_hz)

    @cached_property
    def strikes(self) -> Array:
        return in_orders(self.profile.envelope, self.grid, _STRIKE_ORDERS, self.profile.shaft_hz)


def compare(new: Views, known: Views) -> Comparison:
    """`new` is of one profile, and `known` of a stack."""
    one, each, grid = new.profile, known.profile, new.grid
    shift, alike = _aligned(new, known)
    shaft_hz = each.shaft_hz * np.exp(CELL * shift)
    details = map(_correlation, new.patches, known.patches, _QUIET_DETAIL)
    gain_db = beyond_speed((one.floor - each.floor).mean(axis=(1, 2)), shift)
    tones = in_orders(one.tones[None], grid, TONE_ORDERS, shaft_hz) - known.tones
    envelope = in_orders(one.whitened[None], grid, _ENVELOPE_ORDERS, shaft_hz) - known.envelope
    strikes = in_orders(one.envelope[None], grid, _STRIKE_ORDERS, shaft_hz) - known.strikes
    distances = Distances(
        detail=np.mean([np.log(1.1 - detail).mean(axis=(1, 2)) for detail in details], axis=0),
        shape=(_shape_misfits(one, known) + 2 * np.abs(_STRETCHES)).min(axis=1),
        # Capped, since a fault grows louder with time and stays the same fault.
        level=np.log1p(np.minimum(np.abs(gain_db), 9) ** 2 / 9),
        bursts=np.log(1.02 - _correlation(one.bursts, each.bursts, _QUIET_BURSTS)).mean(axis=1),
        tones=np.log1p(tones.var(axis=2)).mean(axis=1),
        envelope=np.log(0.1 + envelope.var(axis=2)).mean(axis=1),
        strikes=np.log(0.05 + strikes.var(axis=2)).mean(axis=1),
        lines=1 - alike[1],
        whitened_lines=1 - alike[2],
        tone_lines=1 - alike[0],
    )
    return Comparison(distances, shift, gain_db)


def retuned(profile: Profile, known: Views) -> Profile:
    """With its resonances moved to where a training recording has them, if they plainly moved."""
    costs = _shape_misfits(profile, known).min(axis=0) + _PLAINLY * (_STRETCHES != 0)
    centres = known.grid.floor[1:]
    moved = centres * (1 + _STRETCHES[costs.argmin()])
    floor = [np.interp(moved, centres, channel) for channel in profile.floor]
    return profile._replace(floor=np.array(floor, np.float32))


def beyond_speed(rise_db: Array, shift: Array) -> Array:
    """What is left of a change of level once the change of speed has explained what it can."""
    most = DB_A_CELL * shift
    return rise_db - np.clip(rise_db, np.minimum(most, 0), np.maximum(most, 0))


def in_orders(spectra_db: Array, grid: Grid, orders: Array, shaft_hz: Array) -> Array:
    """Mean levels between the `orders` of each of n speeds, from (n or 1, channels, cells)."""
    edges = np.log(orders * shaft_hz[:, None] / grid.tones[0]) / CELL - 0.5
    cells = spectra_db[..., : max(int(edges.max()) + 3, 2)].astype(np.float64)
    low, high = edges[:, :-1], edges[:, 1:]
    means = [band_means(channel, low, high) for channel in 10 ** (cells.swapaxes(0, 1) / 10)]
    return 10 * np.log10(np.maximum(np.stack(means, axis=1), np.finfo(float).tiny))


def _aligned(new: Views, known: Views) -> tuple[Array, Array]:
    """The shift that best lays each known recording's lines on the new one's, and there the
    likeness of each kind of line."""
    stated = np.log(new.profile.rpm / known.profile.rpm) / CELL
    play = np.where(np.isnan(stated), _UNSTATED_PLAY, _STATED_PLAY)
    stated = np.nan_to_num(stated)
    shifts = np.arange(int((stated - play).min()) - 1, int((stated + play).max()) + 2)
    products = shifted_products(new.lines, known.lines, shifts) + _QUIET_LINES[..., None]
    alike = products / np.sqrt(new.line_energy * known.line_energy)[..., None]
    off = np.abs(shifts - stated[:, None])
    # Lines that fit no shift well leave the speed as it was stated.
    doubt = 0.02 * np.minimum(off / 2, 1) + 0.15 * (off > _STATED_PLAY)
    score = alike.sum(axis=0)
    best = np.where(off <= play[:, None], score - doubt, -np.inf).argmax(axis=1)
    before, at, after = np.take_along_axis(score, best[:, None] + [-1, 0, 1], axis=1).T
    between = np.clip((after - before) / np.maximum(4 * at - 2 * (before + after), 1e-9), -0.5, 0.5)
    near = np.abs(shifts - shifts[best, None]) <= _SLIP
    return shifts[best] + between, np.where(near, alike, 0).max(axis=2)


def shifted_products(new: Array, known: Array, shifts: Array) -> Array:
    """Dot products (kinds, n, shifts) of (kinds, channels, cells), moved down by each of the
    consecutive shifts, with each of (n, kinds, channels, cells)."""
    cells, reach = new.shape[-1], int(np.abs(shifts).max())
    padded = np.zeros((*new.shape[:-1], cells + 2 * reach), new.dtype)
    padded[..., reach : reach + cells] = new
    moved = sliding_window_view(padded, cells, axis=-1)[..., shifts + reach, :]
    return (np.moveaxis(known, 0, 2) @ moved.swapaxes(-1, -2)).sum(axis=1)


def _shape_misfits(profile: Profile, known: Views) -> Array:
    """For each known recording and each stretch of the frequencies."""
    shapes = _broad(profile.floor, known.grid, _STRETCHES)
    return np.log(1.02 - _correlation(shapes, known.shape[:, :, None], _QUIET_FLOOR)).mean(axis=1)


def _patches(floor_db: Array, fine: float, coarse: float, width: int) -> Array:
    detail = smoothed(floor_db, fine) - smoothed(floor_db, coarse)
    width = min(width, detail.shape[-1])
    count = max(1, round(2 * detail.shape[-1] / width - 1))
    starts = np.linspace(0, detail.shape[-1] - width, count).astype(int)
    return detail[..., starts[:, None] + np.arange(width)]


def _broad(floor_db: Array, grid: Grid, stretches: Array) -> Array:
    """The floor in wide bands, with its frequencies stretched: (..., stretches, bands)."""
    width = min(_BROAD_BAND, max(1, len(grid.floor) // 8))
    moved = grid.floor[::width] * (1 + stretches[:, None])
    edges = np.interp(moved, grid.floor, np.arange(len(grid.floor))) - 0.5
    rows = np.repeat(floor_db.reshape(-1, floor_db.shape[-1]), len(stretches), axis=0)
    edges = np.tile(edges, (len(rows) // len(stretches), 1))
    means = band_means(rows.astype(np.float64), edges[:, :-1], edges[:, 1:])
    return means.reshape(*floor_db.shape[:-1], len(stretches), -1)


def _correlation(first: Array, second: Array, quiet: float) -> Array:
    """Along the last axis. Variation well under the variance `quiet` is of no account."""
    first, second = (x - x.mean(axis=-1, keepdims=True) for x in (first, second))
    quiet *= first.shape[-1]
    energies = (np.vecdot(first, first) + quiet) * (np.vecdot(second, second) + quiet)
    return (np.vecdot(first, second) + quiet) / np.sqrt(energies)
