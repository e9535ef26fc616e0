"""Set up faultda if need be, then run ruff, mypy and the tests. Arguments go to pytest.

With --lowest, run the quick tests on the lowest versions that pyproject.toml allows, in an
environment of their own. Those versions need Python 3.11 or 3.12.
"""

import os
import sys

from environment import ROOT, call, hand_over, prepare

CHECKS = (["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"])
#: Between them these reach every dependency.
QUICK_TESTS = (
    "tests/data",
    "tests/config",
    "tests/features/test_steps.py",
    "tests/methods/test_against_references.py",
    "tests/experiment/test_runs.py",
    "tests/report",
)


def lowest_versions():
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    requirements = project["dependencies"] + project["optional-dependencies"]["datasets"]
    return [requirement.replace(">=", "==") for requirement in requirements]


if __name__ == "__main__":
    os.chdir(ROOT)
    arguments = sys.argv[1:]
    if arguments[:1] == ["--lowest"]:
        python = prepare("test", lowest_versions(), ".venv-lowest")
        arguments[:1] = QUICK_TESTS
    else:
        python = prepare("dev")
        for check in CHECKS:
            if status := call([python, "-m", *check]):
                sys.exit(status)
    hand_over(python, "-m", "pytest", "-q", "-n", "auto", *arguments)
