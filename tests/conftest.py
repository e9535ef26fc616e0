import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings
from rigs import write_rig
from threadpoolctl import threadpool_limits

from faultda.cli import main

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def one_thread():
    with threadpool_limits(1):
        yield


@pytest.fixture(autouse=True)
def sandbox(tmp_path, monkeypatch):
    """Every test is offline and works in a folder of its own."""
    monkeypatch.setenv("FAULTDA_OFFLINE", "1")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def real_data():
    if not os.environ.get("FAULTDA_DATA"):
        pytest.skip("set FAULTDA_DATA to test on the real recordings")
    return Path(os.environ["FAULTDA_DATA"])


@pytest.fixture
def cli():
    """Calls the command line in this process, and checks its exit status."""

    def call(*arguments, status=0):
        arguments = [str(argument) for argument in arguments]
        if arguments[0] == "run" and "--jobs" not in arguments:
            arguments += ["--jobs", "1"]
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return call


@pytest.fixture
def rig(tmp_path):
    """A config, as a dict, over a small rig of recordings in the test's folder."""
    return write_rig(tmp_path)
