"""Time faultda beside its peers, and at ten times the usual size. Run it on a quiet machine.

pip install "skada==0.6.*" torch predictive-maintenance-mcp==0.13.0    # the peers
pip install --no-deps openconmo==0.0.6
python scripts/benchmark.py [SECTION...]

The sections are peers, commands, diagnosis, bearing, reading, deep, scale and largest.
"""

import multiprocessing
import os
import platform
import sys
from importlib import import_module
from pathlib import Path

from tabulate import tabulate

SECTIONS = ("peers", "commands", "diagnosis", "bearing", "reading", "deep", "scale", "largest")


def show(section):
    # The dense and time-domain peers are the reference solvers of the tests.
    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    rows = list(import_module(f"benchmarks.{section}").measure())
    print(f"\n{tabulate(rows, 'keys', 'pipe', disable_numparse=True)}", flush=True)


def main():
    chosen = sys.argv[1:] or SECTIONS
    if not set(chosen) <= set(SECTIONS):
        sys.exit(__doc__)
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    for section in chosen:
        # A fresh process each, or one section's imports and peak memory would count in the next.
        process = multiprocessing.get_context("spawn").Process(target=show, args=(section,))
        process.start()
        process.join()
        if process.exitcode:
            sys.exit(process.exitcode)


if __name__ == "__main__":
    main()
