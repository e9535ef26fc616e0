"""Seconds at the usual size, at ten times the windows, and with far more features than windows."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from threadpoolctl import threadpool_limits

import faultda
from benchmarks.common import best_seconds, command_seconds, spectra
from faultda.methods import METHODS

SIZES = {"Usual": (1400, 600), "Ten times": (14_000, 600), "d ≫ n": (300, 20_000)}


def fit_and_predict(method, data):
    method().fit(*data).predict(data[2])


def stored_run(folder, trials):
    config = {
        "dataset": "simulated",
        "window": 256,
        "domains": {load: {"load": load} for load in range(4)},
        "sampling": 40,
        "methods": {
            f"k = {k}": {"method": "tca", "components": k, "classifier": "knn"}
            for k in range(2, 12)
        },
    }
    faultda.run(config, trials=trials, out=folder, name=f"{trials}", progress=False)
    return Path(folder, f"{trials}")


def measure():
    problems = {name: spectra(*size) for name, size in SIZES.items()}
    fit_and_predict(METHODS["auto"], problems["Usual"])
    with threadpool_limits(1):
        for name, method in METHODS.items():
            if name in ("cnn", "envelope"):
                continue
            work = {size: partial(fit_and_predict, method, data) for size, data in problems.items()}
            yield {"Work": f"`{name}`"} | {
                size: f"{best_seconds(work[size], 2):.2f}" for size in SIZES
            }
    with TemporaryDirectory() as folder:
        runs = [stored_run(folder, trials) for trials in (15, 150)]
        for command in ("table", "report"):
            usual, tenfold = (command_seconds(command, run) for run in runs)
            yield {
                "Work": f"`faultda {command}`",
                "Usual": f"{usual:.2f}",
                "Ten times": f"{tenfold:.2f}",
            }
