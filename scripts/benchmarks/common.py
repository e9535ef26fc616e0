import subprocess
import sys
from time import perf_counter

import numpy as np

from faultda.core.numerics import unit_rows


def best_seconds(work, repeats=3):
    """The fastest of a few calls, so that imports and other processes do not count."""
    times = []
    for _ in range(repeats):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return min(times)


def command_seconds(*arguments, repeats=1):
    command = [sys.executable, "-m", "faultda", *map(str, arguments)]
    return best_seconds(lambda: subprocess.run(command, check=True, capture_output=True), repeats)


def spectra(windows, features, classes=10):
    """Simulated features like normalised spectra; two sevenths are source, as in CWRU C→D."""
    rng = np.random.default_rng(0)
    labels, n_source = rng.integers(classes, size=windows), windows * 2 // 7
    X = rng.standard_normal((windows, features))
    X += 2 * rng.normal(size=(classes, features))[labels]
    X[n_source:] += rng.normal(size=features)
    X = unit_rows(np.abs(X, out=X))
    return X[:n_source], labels[:n_source], X[n_source:]
