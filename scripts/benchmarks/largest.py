"""Linear-kernel MRMI on 50,000 windows of 600 features, in a process of its own."""

import multiprocessing
import resource
import sys

from threadpoolctl import threadpool_limits

from benchmarks.common import best_seconds, spectra
from faultda.methods import MRMI


def fit():
    data = spectra(50_000, 600)
    # One thread, as in a trial of `faultda run`.
    with threadpool_limits(1):
        seconds = best_seconds(lambda: MRMI().fit(*data).predict(data[2]), repeats=1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak * (1 if sys.platform == "darwin" else 1024)


def measure():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        seconds, peak = pool.apply(fit)
    yield {
        "Work": "MRMI, 50,000 windows of 600 features, one thread",
        "Measured": f"{seconds:.0f} s, {peak / 1e9:.2f} GB",
        "Target": "120 s, 3 GB" + " (missed)" * (seconds > 120 or peak > 3e9),
    }
