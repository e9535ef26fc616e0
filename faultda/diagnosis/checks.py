"""Whether a recording's samples can be trusted, and where in them the machine runs."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.ndimage import binary_dilation, binary_opening

from faultda.core.numerics import Array
from faultda.data.signals import Signal

#: A converter with nothing on it toggles its lowest bit or two, and one on a machine at rest
#: a few more.
DEAD_LEVELS, FEW_LEVELS = 3, 10
#: Levels are taken over blocks that hold every impact of a turn.
_BLOCK_SECONDS, _BLOCK_TURNS = 0.05, 1.5
#: The machine is idle where three blocks or more lie this far under its running level. No steady
#: recording of CWRU, SQI-MFS, IMS or the spur gears has such a stretch.
_IDLE_DB, _IDLE_BLOCKS = 15.0, 3
#: A knock's sharpest step is this many times that of every block but so many, or such a share.
_KNOCK, _KNOCK_BLOCKS, _KNOCK_SHARE = 3.0, 3, 0.25
#: So many equal samples in a row are no vibration.
_FROZEN = 32
#: Gaussian noise cut off at 2.9 standard deviations loses this share to either side.
_CLIPPED = 0.002


def converter_levels(samples: Array) -> int:
    """Distinct values in the poorest of the (channels, n), counted only as far as `FEW_LEVELS`."""

    def levels(channel: Array) -> int:
        glance = len(np.unique(channel[:256]))
        return glance if glance >= FEW_LEVELS else len(np.unique(channel))

    return min(FEW_LEVELS, *map(levels, samples))


def clipped_share(samples: Array) -> float:
    """Of samples that pile up at a channel's lowest or highest value; 0 unless they do."""
    worst = 0.0
    for channel in samples:
        low, high, share = channel.min(), channel.max(), 0.0
        for distance in (channel - low, high - channel):
            at_end = np.count_nonzero(distance <= 1e-4 * (high - low))
            # A coarse converter also repeats its extremes, but less than the levels next to them.
            if at_end > max(_CLIPPED * len(channel), 4):
                step = distance[distance > 1e-4 * (high - low)].min()
                near = np.count_nonzero(distance <= max(0.02 * (high - low), 1.5 * step)) - at_end
                share += at_end / len(channel) * (at_end > near)
        worst = max(worst, share)
    return worst


class Running(NamedTuple):
    spans: list[slice]  #: the unbroken stretches in which the machine runs undisturbed
    knock_s: float | None  #: when the first knock that was left out came


def running(signal: Signal, rpm: float | None) -> Running:
    channels, length = signal.samples.shape
    seconds = max(_BLOCK_SECONDS, _BLOCK_TURNS * 60 / rpm) if rpm else 2 * _BLOCK_SECONDS
    block = max(int(seconds * signal.rate_hz), 2 * _FROZEN)
    count = length // block
    good, knocks = np.ones(count + 1, bool), np.zeros(count, bool)
    if count > _IDLE_BLOCKS:
        blocks = signal.samples[:, : count * block].reshape(channels, count, block)
        idle, frozen = _idle(blocks), _frozen(blocks)
        knocks = _knocked(blocks) & ~frozen
        good[:-1] = ~(idle | knocks | frozen)
        good[-1] = good[-2]
    edges = sorted(
        {0, *(block * (1 + np.flatnonzero(np.diff(good)))).tolist(), *signal.breaks, length}
    )
    spans = [slice(start, stop) for start, stop in pairwise(edges) if good[start // block]]
    return Running(spans, knocks.argmax() * block / signal.rate_hz if knocks.any() else None)


def _idle(blocks: Array) -> Array:
    power = blocks.var(axis=2, dtype=np.float64)
    # What three blocks in a row reach, so that a knock does not count as the running level.
    loud = np.minimum(np.minimum(power[:, 2:], power[:, 1:-1]), power[:, :-2]).max(axis=1)
    quiet = (power <= loud[:, None] * 10 ** (-_IDLE_DB / 10)).any(axis=0)
    if not quiet.any():
        return quiet
    # The block beside an idle one is partly idle.
    return binary_dilation(binary_opening(quiet, np.ones(_IDLE_BLOCKS)))


def _knocked(blocks: Array) -> Array:
    """A fault strikes in every turn. A knock or a glitch towers over most blocks."""
    jumps = np.abs(np.diff(blocks)).max(axis=2)
    if jumps.shape[1] < 4 * _KNOCK_BLOCKS:
        return np.zeros(jumps.shape[1], bool)
    most = int(np.clip(_KNOCK_SHARE * jumps.shape[1], _KNOCK_BLOCKS, 4 * _KNOCK_BLOCKS))
    usual = np.sort(jumps)[:, -most - 1, None]
    return (jumps > _KNOCK * usual).any(axis=0)


def _frozen(blocks: Array) -> Array:
    """Where a recorder has filled a dropout with one value. In most blocks, such runs are the
    quiet between impacts under a coarse converter."""
    runs = blocks[..., : blocks.shape[2] // _FROZEN * _FROZEN].reshape(
        *blocks.shape[:2], -1, _FROZEN
    )
    frozen = (runs == runs[..., :1]).all(axis=3).any(axis=(0, 2))
    return binary_dilation(frozen) if 0 < frozen.mean() < 0.5 else np.zeros_like(frozen)


def speed_flaw(signal: Signal, rpm: float | None) -> str:
    """Why the stated speed and rate cannot both be right; empty if they can."""
    if rpm and rpm / 60 > signal.rate_hz / 8:
        return (
            f"{signal.rate_hz:g} samples a second cannot follow a shaft at {rpm:g} rpm: check "
            "that the rate is in Hz, not kHz, and the speed in rpm"
        )
    return ""
