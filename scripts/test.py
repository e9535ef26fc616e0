"""Set up faultda if need be, then run ruff, mypy and the tests. Arguments go to pytest."""

import os
import subprocess
import sys

from environment import ROOT, hand_over, prepare

CHECKS = (["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"])

if __name__ == "__main__":
    python = prepare("dev")
    os.chdir(ROOT)
    for check in CHECKS:
        if status := subprocess.call([python, "-m", *check]):
            sys.exit(status)
    hand_over(python, "-m", "pytest", "-q", "-n", "auto", *sys.argv[1:])
