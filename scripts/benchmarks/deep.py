"""A default `cnn` fit beside the recipe of the UDTL benchmark, on one thread."""

import math

import numpy as np

from benchmarks.common import best_seconds
from faultda.methods.deep import CNN

WINDOWS = 1000  # in each domain, as in cwru_deep
UDTL = {"backbone": "udtl", "batch": 64, "learning_rate": 0.001}
UDTL_STEPS = 300 * math.ceil(WINDOWS / UDTL["batch"])  # 300 epochs


def fit_seconds(**settings):
    source, target = np.random.default_rng(0).normal(size=(2, WINDOWS, 1, 1024))
    method = CNN(adaptation="cdan", **settings)
    return best_seconds(lambda: method.fit(source, np.arange(WINDOWS) % 10, target), repeats=2)


def step_seconds(steps, **settings):
    """By difference, which leaves out the time that setting up takes."""
    return (fit_seconds(steps=2 + steps, **settings) - fit_seconds(steps=2, **settings)) / steps


def measure():
    fit, step, udtl_step = fit_seconds(), step_seconds(100), step_seconds(10, **UDTL)
    udtl_fit = udtl_step * UDTL_STEPS
    yield {
        "Work": f"cnn with cdan, {CNN.steps} steps",
        "Measured": f"{fit:.1f} s ({1000 * step:.1f} ms a step)",
    }
    yield {
        "Work": f"UDTL's network and batches, 10 steps scaled to its {UDTL_STEPS:,}",
        "Measured": f"{udtl_fit:.0f} s ({1000 * udtl_step:.0f} ms a step): {udtl_fit / fit:.0f}×",
    }
