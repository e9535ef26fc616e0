"""Reading a 128 MB CSV, beside pyarrow. Each has a fresh process."""

import multiprocessing
import resource
import sys
import tempfile
from pathlib import Path

import numpy as np
from pyarrow import csv

from benchmarks.common import best_seconds
from faultda.data.catalog import Recording
from faultda.data.signals import load_signals

CSV_BYTES = 128e6


def write_csv(path):
    """Time and three channels, to six decimals."""
    count = int(CSV_BYTES / 39.3)
    values = np.c_[np.arange(count) / 25600, np.random.default_rng(0).normal(size=(count, 3))]
    np.savetxt(path, values, "%.6f", ",", header="time,x,y,z", comments="")


def ours(path):
    load_signals([Recording(path.name, path, "", 0, channels=("y",))], print)


def pyarrow(path):
    csv.read_csv(path)


def seconds_and_peak(read, path):
    seconds = best_seconds(lambda: read(path))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak * (1 if sys.platform == "darwin" else 1024)


def in_a_fresh_process(work, *arguments):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(work, arguments)


def measure():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.csv")
        in_a_fresh_process(write_csv, path)
        size = path.stat().st_size
        seconds, peak = in_a_fresh_process(seconds_and_peak, ours, path)
        peer, _ = in_a_fresh_process(seconds_and_peak, pyarrow, path)
    yield {
        "Work": f"One channel of a {size / 1e6:.0f} MB CSV, checked and with its rate",
        "faultda": f"{seconds:.2f} s, {peak / 1e6:.0f} MB",
        "pyarrow, parsing only": f"{peer:.2f} s",
        "Ratio": f"{seconds / peer:.1f}×",
    }
