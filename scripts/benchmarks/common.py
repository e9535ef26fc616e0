import atexit
import compileall
import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from time import perf_counter

import numpy as np

from faultda.core.numerics import unit_rows

ROOT = Path(__file__).parents[2]
RELEASE = "22bd9c2"  # faultda 0.1.0


def best_seconds(work, repeats=3):
    """The fastest of a few calls, so that imports and other processes do not count."""
    times = []
    for _ in range(repeats):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return min(times)


@cache
def released():
    """A folder that holds the last release, to time beside this one. Needs git and the history."""
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    archive = subprocess.check_output(["git", "archive", RELEASE, "faultda", "configs"], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return folder


def _invocation(arguments, code):
    """What `subprocess` needs to run the command line in the folder `code`."""
    compileall.compile_dir(Path(code, "faultda"), quiet=1)  # as installing it would
    command = [sys.executable, "-m", "faultda", *map(str, arguments)]
    return {"args": command, "cwd": code, "env": os.environ | {"PYTHONPATH": str(code)}}


def command_seconds(*arguments, repeats=1, code=ROOT):
    """Of the command line in the folder `code`. Give it absolute paths."""
    call = _invocation(arguments, code)
    return best_seconds(lambda: subprocess.run(**call, check=True, capture_output=True), repeats)


def peak_megabytes(*arguments, code=ROOT):
    """Of the largest of the command's processes."""
    process = subprocess.Popen(**_invocation(arguments, code), stdout=subprocess.DEVNULL)
    return os.wait4(process.pid, 0)[2].ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def spectra(windows, features, classes=10):
    """Simulated features like normalised spectra; two sevenths are source, as in CWRU C→D."""
    rng = np.random.default_rng(0)
    labels, n_source = rng.integers(classes, size=windows), windows * 2 // 7
    X = rng.standard_normal((windows, features))
    X += 2 * rng.normal(size=(classes, features))[labels]
    X[n_source:] += rng.normal(size=features)
    X = unit_rows(np.abs(X, out=X))
    return X[:n_source], labels[:n_source], X[n_source:]
