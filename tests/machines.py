"""Simulated machines for the bearing evidence: what can pass for a fault, and true faults."""

from typing import NamedTuple

import numpy as np
from scipy import fft

from faultda.data.bearings import BEARINGS, bearing_orders

ORDERS = bearing_orders("6205")
DISTURBANCES = ("hum", "gears", "shaft", "buzz", "knocks", "other shaft")


class Case(NamedTuple):
    samples: np.ndarray
    rate_hz: float
    rpm: float
    orders: dict[str, float]


def ringing(force, rate_hz, resonance_hz, damping=0.04):
    ratio = fft.rfftfreq(len(force), 1 / rate_hz) / resonance_hz
    rung = fft.irfft(fft.rfft(force) / (1 - ratio**2 + 2j * damping * ratio), len(force))
    return rung / (rung.std() or 1)


def strikes(turns, order, rng, load_order=0.0, slip=0.01):
    """Impulses `order` times a turn, where `turns` is the shaft's angle at each sample."""
    at = np.cumsum(1 + slip * rng.normal(size=int(turns[-1] * order))) / order
    sizes = (0.6 + 0.4 * np.cos(2 * np.pi * load_order * at)) * rng.lognormal(0, 0.2, len(at))
    # On a finer grid first, because rounding the times to samples would add lines of its own.
    count = len(turns)
    places = (4 * np.interp(at, turns, np.arange(count))).astype(int)
    return fft.irfft(fft.rfft(np.bincount(places, sizes, 4 * count))[: count // 2 + 1], count)


def machine(part=None, seed=0, seconds=2.0, rpm=1800, rate_hz=12_000, size=1.0, orders=ORDERS):
    """Noise and shaft tones, with a spall on `part`. `rpm` may be a (first, last) pair."""
    rng, count = np.random.default_rng(seed), int(seconds * rate_hz)
    turns = shaft_turns(rpm, count, rate_hz)
    samples = rng.normal(size=count) + 0.5 * ringing(rng.normal(size=count), rate_hz, 3100)
    samples += sum(np.sin(2 * np.pi * (k * turns + rng.random())) / k for k in (1, 2, 3))
    if part:
        load_order = {"inner": 1.0, "ball": orders["cage"]}.get(part, 0.0)
        samples += size * ringing(strikes(turns, orders[part], rng, load_order), rate_hz, 3100)
    return samples


def shaft_turns(rpm, count, rate_hz):
    return np.cumsum(np.linspace(*np.broadcast_to(rpm, 2), count)) / 60 / rate_hz


def without_fault(seed, seconds, disturbances=DISTURBANCES[:3]):
    """Any bearing of the table at any speed, stated up to 3% off, under some disturbances."""
    rng = np.random.default_rng([seed, int(seconds)])
    rate_hz, rpm = rng.choice([5120, 12_000, 25_600]), rng.uniform(600, 3600)
    count = int(seconds * rate_hz)
    turns = shaft_turns(rpm * (1 + rng.choice([0, 0.002]) * rng.normal(size=2)), count, rate_hz)
    cycles = np.arange(count) / rate_hz * rng.choice([50, 60]) * (1 + 5e-4 * rng.normal())
    resonance_hz = rng.uniform(0.1, 0.4) * rate_hz

    def wave(phase):
        return np.sin(2 * np.pi * ((phase + rng.random()) % 1).astype(np.float32))

    def tones(phase, most):
        harmonics = range(1, rng.integers(2, most + 1))
        return sum(rng.lognormal(0, 0.7) / k**0.5 * wave(k * phase) for k in harmonics)

    def modulated(order):
        return 1 + rng.uniform(0, 0.8) * wave(order * turns)

    def rung(force):
        return ringing(force, rate_hz, resonance_hz)

    teeth, other_teeth = rng.integers(15, 60, size=2)
    makers = {
        "hum": lambda: tones(cycles, 12),
        "shaft": lambda: tones(turns, 20) + rung(rng.normal(size=count) * modulated(1)),
        "gears": lambda: tones(teeth * turns, 4) * modulated(1) * modulated(teeth / other_teeth),
        "buzz": lambda: rung(strikes(cycles, 2, rng, slip=0)),
        "knocks": lambda: rung(rng.normal(size=count) * (rng.random(count) < 5 / rate_hz)),
        "other shaft": lambda: rung(strikes(turns, teeth / other_teeth, rng, slip=0)),
    }
    samples = rng.normal(size=count) + rng.uniform(0, 2) * rung(rng.normal(size=count))
    for name in disturbances:
        samples += (rng.random() < 0.75) * 10 ** rng.uniform(-1, 1.3) * makers[name]()
    orders = bearing_orders(rng.choice(list(BEARINGS)))
    return Case(samples, float(rate_hz), rpm * rng.uniform(0.97, 1.03), orders)
