"""Linear-kernel MRMI on up to 50,000 windows of 600 features, each size in a process of its own."""

import resource
import sys

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.common import best_seconds, spectra
from benchmarks.fresh import in_fresh_process
from faultda.methods import MRMI


def fit(windows, clustered):
    source, labels, target = spectra(windows, 600)
    if not clustered:
        # The neighbour search's worst case: no cluster lets it skip any pair.
        rng = np.random.default_rng(0)
        source, target = (rng.permuted(X, axis=0, out=X) for X in (source, target))
    # One thread, as in a trial of `faultda run`.
    with threadpool_limits(1):
        MRMI().fit(source[:200], labels[:200], target[:200])  # imports are no part of the time
        seconds = best_seconds(lambda: MRMI().fit(source, labels, target).predict(target), 1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak * (1 if sys.platform == "darwin" else 1024)


def measure():
    for features, clustered in {"ten classes": True, "noise alone": False}.items():
        tenth, _ = in_fresh_process(fit, 5_000, clustered)
        seconds, peak = in_fresh_process(fit, 50_000, clustered)
        yield {
            "MRMI on": features,
            "5,000 windows (s)": f"{tenth:.2f}",
            "50,000 (s)": f"{seconds:.1f}",
            "Ratio": f"{seconds / tenth:.1f}×",
            "Peak memory (GB)": f"{peak / 1e9:.2f}",
        }
