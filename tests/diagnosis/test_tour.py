import io
import shlex
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from faultda.cli import main


def test_the_tour_ends_in_a_page_and_leaves_a_command_that_works(cli):
    told = cli("tour", "my tour").stderr
    page = Path("my tour/evidence.html").read_text("utf-8")
    assert "SIMULATED" in told
    assert "SIMULATED" in page
    assert "Severity over time" in page

    words = shlex.split(told.partition(": faultda ")[2].splitlines()[0])
    verdicts = pd.read_csv(io.StringIO(cli(*words, "--format", "csv").stdout))
    assert list(verdicts["condition"]) == ["healthy"] * 6 + ["faulty"] * 8
    assert set(verdicts["part"][6:]) == {"inner"}
    assert verdicts["severity_db"][6:].is_monotonic_increasing


@pytest.mark.parametrize("earlier_tour", [False, True])
def test_the_tour_overwrites_no_recording_or_manifest(cli, earlier_tour):
    Path("faultda-tour").mkdir()
    if earlier_tour:
        cli("tour")
    manifest = Path("faultda-tour/healthy.csv")
    edited = "file,label,rpm\nhealthy/simulated_2026-03-01.wav,healthy,1800\n"
    manifest.write_text(edited)
    assert CliRunner().invoke(main, ["tour"]).exit_code == (0 if earlier_tour else 2)
    assert manifest.read_text() == edited
