"""Small made-up rigs, and ways to run on them."""

import sys
from pathlib import Path

import numpy as np
import yaml

import faultda
from faultda.config import load_config
from faultda.experiment.plan import Planner
from faultda.experiment.samplers import build_samplers

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "faultda"]
RATE_HZ = 8000
TONES_HZ = {"healthy": 500, "inner": 1100, "outer": 1900}


def tone(label, load, length=8000, noise=2.5):
    """Noisy enough that scores fall short of 100 and differ from draw to draw."""
    rng = np.random.default_rng([TONES_HZ[label], load])
    phase = 2 * np.pi * (TONES_HZ[label] + 12 * load) * np.arange(length) / RATE_HZ
    return np.sin(phase) + noise * rng.normal(size=length)


def write_rig(folder):
    lines = ["file,label,rate_hz,load"]
    for label in TONES_HZ:
        for load in range(3):
            np.save(folder / f"{label}_{load}.npy", tone(label, load))
            lines.append(f"{label}_{load}.npy,{label},{RATE_HZ},{load}")
    (folder / "rig.csv").write_text("\n".join(lines) + "\n")
    return {
        "dataset": {"manifest": "rig.csv"},
        "window": 128,
        "domains": {"A": {"load": 0}, "B": {"load": 1}},
        "sampling": {"A": [20, 10, 5], "B": 12},
        "methods": {"None": {"method": "none"}, "TCA": {"method": "tca", "components": 4}},
        "trials": 2,
    }


def save(config, name="rig.yaml"):
    Path(name).write_text(yaml.safe_dump(config, sort_keys=False, allow_unicode=True), "utf-8")
    return name


def run(config, **options):
    return faultda.run(config, **{"jobs": 1, "progress": False} | options)


def scores(table):
    """What must be equal between two runs of the same trials."""
    return table.drop(columns=["experiment", "seconds"]).fillna(-1).to_dict("records")


def samplers(config):
    """A sampler for the first task of each variant."""
    loaded = load_config(config)
    planner = Planner(loaded)
    sites = [(experiment, experiment.tasks[0]) for experiment in loaded.experiments]
    built = build_samplers(sites, planner, print)
    return [built[planner.draw_key(*site)] for site in sites]


def samples_used(windows, recording):
    """The positions in `recording` that these windows were cut from, whatever their unit."""

    def unit(rows):
        centred = rows - rows.mean(axis=1, keepdims=True)
        return centred / np.linalg.norm(centred, axis=1, keepdims=True)

    length = windows.shape[-1]
    candidates = np.lib.stride_tricks.sliding_window_view(recording, length)
    _, starts = np.nonzero(abs(unit(windows.reshape(-1, length)) @ unit(candidates).T) > 0.99)
    return {position for start in starts for position in range(start, start + length)}
