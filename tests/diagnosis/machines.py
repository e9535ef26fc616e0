"""A simulated machine whose faults leave its resonances alone, and ways to train on it."""

import zlib
from pathlib import Path

import numpy as np

RATE_HZ = 12_000
ORDERS = {"inner": 4.947, "outer": 3.053}  # of a 6203
#: How each fault of the shaft multiplies its first eight harmonics.
TONE_FAULTS = {
    "imbalance": [4, 1, 1, 1, 1, 1, 1, 1],
    "misalignment": [1, 5, 2, 2.5, 1, 1, 1, 1],
    "looseness": [1, 1, 5, 5, 5, 5, 5, 5],
}
LABELS = ("normal", *TONE_FAULTS, *ORDERS)


def record(label, rpm=1500, seconds=3, machine=0, take=0, orders=ORDERS, strength=1.0):
    """Acceleration. `rpm` may be a pair, for a ramp from one speed to another."""
    build = np.random.default_rng(machine)
    rng = np.random.default_rng([machine, zlib.crc32(f"{label}{rpm}".encode()), take])
    count = int(RATE_HZ * seconds)
    hz = np.fft.rfftfreq(count, 1 / RATE_HZ)
    modes_hz = np.r_[build.uniform(80, 600, 3), build.uniform(600, 5400, 7)]
    damping, ratios = build.uniform(0.02, 0.06, (10, 1)), hz / modes_hz[:, None]
    modes = 2 * damping / (1 - ratios**2 + 2j * damping * ratios)
    structure = build.uniform(0.3, 1, 10) @ modes + 0.05
    ringing = (build.uniform(0, 1, 10) * (modes_hz > 1000)) @ modes

    turns, speed = shaft_turns(rpm, seconds), np.mean(rpm) / 1500
    harmonics = np.arange(1, 9)
    sizes = 0.1 * build.uniform(0.5, 1.5, 8) / harmonics**1.2 * rng.lognormal(0, 0.15, 8)
    sizes *= TONE_FAULTS.get(label, 1) * (
        1 + 4 * np.interp(25 * speed * harmonics, hz, abs(structure))
    )
    tones = sizes @ np.cos(2 * np.pi * (np.outer(harmonics, turns) + rng.random((8, 1))))
    hum = build.uniform(0, 0.05) * np.sin(2 * np.pi * 100 * np.arange(count) / RATE_HZ)
    spectrum = np.fft.rfft(rng.normal(size=count)) * structure * 0.3 * speed**1.2
    if label in orders:
        gaps = (1 + 0.005 * rng.normal(size=int(turns[-1] * orders[label]) - 2)) / orders[label]
        load = 1 + 0.7 * (label == "inner") * np.cos(2 * np.pi * np.cumsum(gaps))
        impacts = np.bincount(np.searchsorted(turns, np.cumsum(gaps)), load, count)[:count]
        spectrum += np.fft.rfft(impacts) * ringing * strength * build.uniform(3, 8) * speed**1.5
    return np.fft.irfft(spectrum, count) + tones * speed**2 + hum + rng.normal(0, 0.02, count)


def shaft_turns(rpm, seconds):
    first, last = np.broadcast_to(rpm, 2)
    return np.cumsum(np.linspace(first, last, int(RATE_HZ * seconds))) / 60 / RATE_HZ


def write_manifest(labels, rpm=1500, name="train.csv", **how):
    rows = ["file,label,rate_hz,rpm"]
    for take, label in enumerate(labels, 100):
        np.save(file := f"{Path(name).stem}_{take}.npy", record(label, rpm, take=take, **how))
        rows.append(f"{file},{label},{RATE_HZ},{rpm}")
    Path(name).write_text("\n".join(rows))
    return name
