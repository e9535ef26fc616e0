"""A small physical model of a bearing rig, for the demo and for tests without real recordings."""

import zlib

import numpy as np

from faultda.core.numerics import Array
from faultda.data.catalog import Recording
from faultda.data.columns import Column, Contents

#: Fault frequencies of the 6205 deep-groove ball bearing, in shaft orders.
BEARING_6205 = {"inner": 5.415, "outer": 3.585, "ball": 4.713, "cage": 0.398}

RATE_HZ = 12_000.0
SECONDS = 12

#: For each fault: its impact strength, and how hard it strikes each structural mode.
_FAULTS = {
    "inner_small": (1.0, (0.3, 1.0, 0.5)),
    "inner_large": (1.5, (0.8, 1.0, 0.2)),
    "outer_small": (1.0, (0.2, 0.6, 1.0)),
    "outer_large": (1.5, (1.0, 0.4, 0.7)),
    "ball": (1.0, (1.0, 0.3, 0.2)),
}
_MODES_HZ = np.array([1900.0, 3100.0, 4400.0])
_DAMPING = 0.035
_SLIP = 0.01
#: A defect on a turning part passes through the load zone at this order.
_LOAD_ZONE_ORDERS = {"inner": 1.0, "outer": 0.0, "ball": BEARING_6205["cage"]}


class SimulatedRecording(Recording):
    """Computed from its catalog row, and never stored."""

    def exists(self) -> bool:
        return True

    def read(self) -> Contents:
        fault, _, load = self.columns["file"].rpartition("_")
        samples = simulate(fault, int(load), float(self.columns["rpm"]))
        return Contents([Column("1", 1, samples)])

    def digest(self) -> str:
        return self.name


def simulate(label: str, load: int, rpm: float) -> Array:
    """Acceleration of one bearing at one condition: the same samples on every call."""
    rng = np.random.default_rng([zlib.crc32(label.encode()), load])
    count, shaft_hz = int(RATE_HZ * SECONDS), rpm / 60
    frequencies = np.fft.rfftfreq(count, 1 / RATE_HZ)
    # Load stiffens the contacts, which raises the resonances.
    ratios = frequencies / (_MODES_HZ[:, None] * (1 + 0.025 * load))
    modes = 2 * _DAMPING / (1 - ratios**2 + 2j * _DAMPING * ratios)

    roughness = np.fft.rfft(rng.normal(size=count))
    spectrum = roughness * (
        (0.10 + 0.04 * load) * modes.sum(axis=0) + 0.3 / (1 + frequencies / 200)
    )
    if label in _FAULTS:
        strength, mode_weights = _FAULTS[label]
        impacts = _impacts(label.split("_")[0], shaft_hz, count, rng)
        force = 3 * strength * (shaft_hz / 30) ** 1.5
        spectrum += force * np.fft.rfft(impacts) * (np.array(mode_weights) @ modes)

    angle = 2 * np.pi * shaft_hz * np.arange(count) / RATE_HZ
    tones = {1: 0.12, 2: 0.06, 3: 0.03, 23: 0.02 * (1 + load), 46: 0.01 * (1 + load)}
    shaft = sum(size * np.cos(order * angle + rng.uniform(0, 7)) for order, size in tones.items())
    sensor_noise = rng.normal(scale=0.05 + 0.012 * load, size=count)
    return np.fft.irfft(spectrum, count) + shaft * (shaft_hz / 30) ** 2 + sensor_noise


def _impacts(part: str, shaft_hz: float, count: int, rng: np.random.Generator) -> Array:
    period = 1 / (BEARING_6205[part] * shaft_hz)
    times = np.cumsum(period * (1 + _SLIP * rng.normal(size=int(SECONDS / period))))
    load_zone = 0.6 + 0.4 * np.cos(2 * np.pi * _LOAD_ZONE_ORDERS[part] * shaft_hz * times)
    sizes = load_zone * rng.lognormal(sigma=0.2, size=len(times))
    return np.bincount((times * RATE_HZ).astype(int), sizes, minlength=count)[:count]
