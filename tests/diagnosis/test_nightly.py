"""The commands, as a scheduled job uses them."""

import io
import json
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from diagnosis.machines import RATE_HZ, record, write_manifest

import faultda
from faultda.data.catalog import Recording
from faultda.diagnosis import batch
from faultda.diagnosis.times import time_of

CALL = "diagnose", "--model", "rig.model", "--rate", RATE_HZ, "--rpm", 1500
SOUND, WORN = "tonight/2024-05-01_0300.npy", "tonight/pump/2024-05-02_0300.npy"


@pytest.fixture(autouse=True)
def tonight(labelled):
    labelled.save("rig.model")
    Path("tonight/pump").mkdir(parents=True)
    Path("tonight/README.md").write_text("Not a recording.")
    np.save(SOUND, record("normal", seconds=1))
    np.save(WORN, record("outer", seconds=1))


def test_a_folder_gives_every_column(cli):
    table = pd.read_csv(io.StringIO(cli(*CALL, "tonight", "--format", "csv").stdout))
    assert " ".join(table.columns) == (
        "file label confidence runner_up runner_up_confidence status "
        "condition part reason severity_db rms time"
    )
    assert [*map(Path, table["file"])] == [Path(SOUND), Path(WORN)]
    assert list(table["time"]) == ["2024-05-01T03:00:00", "2024-05-02T03:00:00"]
    assert table["rms"][1] == pytest.approx(np.load(WORN).std(), rel=1e-3)


def test_fail_on(cli):
    np.save("quiet.npy", np.load(SOUND) / 100)
    cli(*CALL, "tonight")
    cli(*CALL, SOUND, "--fail-on", "undecided")
    cli(*CALL, SOUND, "quiet.npy", "--fail-on", "faulty")
    cli(*CALL, SOUND, "quiet.npy", "--fail-on", "undecided", status=1)
    cli(*CALL, "tonight", "--fail-on", "faulty", status=1)


def test_an_unreadable_file_costs_no_other_its_verdict(cli):
    Path("tonight/cut.npy").write_bytes(Path(SOUND).read_bytes()[:999])
    result = cli(*CALL, "tonight", "gone.npy", "--format", "json", "--fail-on", "faulty", status=2)
    rows = json.loads(result.stdout, parse_constant=pytest.fail)
    assert [row["status"] for row in rows] == ["ok", "unreadable", "ok", "unreadable"]
    assert [row["label"] for row in rows] == ["normal", "unknown", "outer", "unknown"]
    assert "cut.npy" in result.stderr
    assert "gone.npy" in result.stderr


@pytest.mark.parametrize("together", [False, True])
def test_workers_change_no_verdict(labelled, monkeypatch, together):
    monkeypatch.setattr(batch, "_WORTH_A_WORKER", 1)
    monkeypatch.setattr(batch, "_BYTES_A_TASK", 2**18)
    options = {"rate_hz": RATE_HZ, "rpm": 1500, "bearing": "6203", "together": together}
    one, two = (labelled.diagnose(["tonight", "gone"], jobs=jobs, **options) for jobs in (1, 2))
    assert one.equals(two)


def test_the_report_holds_the_verdicts(cli):
    cli(*CALL, "tonight", "--bearing", 6203, "--report", "tonight.html")
    page = Path("tonight.html").read_text("utf-8")
    assert "outer race" in page
    assert "2024-05-01_0300.npy" in page


def test_a_name_stays_text_in_a_spreadsheet(cli):
    Path(SOUND).rename("=1+1.npy")
    assert "\n'=1+1.npy,normal," in cli(*CALL, "=1+1.npy", "--format", "csv").stdout


def test_a_model_needs_none_of_the_heavy_libraries():
    command = [sys.executable, "-X", "importtime", "-m", "faultda", *map(str, CALL), SOUND]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "numpy" in loaded
    assert not loaded & {"sklearn", "pandas", "matplotlib", "scipy.signal", "scipy.stats"}


def test_train_refuses_one_recording_under_two_labels(cli):
    manifest = Path(write_manifest(["normal", "outer"], seconds=1))
    np.save("copy.npy", 3 * np.load("train_101.npy")[500:])
    manifest.write_text(f"{manifest.read_text()}\ncopy.npy,cage,{RATE_HZ},1500")
    assert "two labels" in cli("train", manifest, "--out", "new.model", status=2).stderr
    assert not Path("new.model").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["diagnose", SOUND], "--model"),
        (["diagnose", SOUND, "--bearing", 6203, "--rate", RATE_HZ], "--rpm"),
        ([*CALL, SOUND, "--train", "train.csv"], "not both"),
        ([*CALL, SOUND, "--bearing", 6203, "--fault-order", 3], "not both"),
        ([*CALL, SOUND, "--fault-order", "nan"], "above zero"),
        ([*CALL, SOUND, "--report", "nowhere/page.html"], "does not exist"),
        ([*CALL, SOUND, "--report", SOUND], "is no"),
        ([*CALL, "tonight", "--pulses", "pulses.txt"], "one recording"),
        (["train", "tonight", "--out", "new.model"], "--healthy"),
        (["train", "simulated", "--out", "new.model", "--healthy", "norml"], "'normal'"),
        (["train", "simulated", "--out", SOUND], "is no model"),
    ],
)
def test_a_mistaken_call_says_the_way_out(cli, arguments, message):
    assert message in cli(*arguments, status=2).stderr


def test_one_label_must_be_the_healthy_one():
    with pytest.raises(faultda.InputError, match="--healthy"):
        faultda.train(write_manifest(["outer"], seconds=1))


@pytest.mark.parametrize(
    ("name", "stated", "expected"),
    [
        ("ims/2004.02.16.06.12.39", "", (2004, 2, 16, 6, 12, 39)),
        ("pump_20240131T101500.wav", "", (2024, 1, 31, 10, 15)),
        ("2024-01-31.csv", "31.03.2023 9:05", (2023, 3, 31, 9, 5)),
        ("a.csv", "2024-01-31 10:00", (2024, 1, 31, 10)),
        ("a.csv", "1706695200", (2024, 1, 31, 10)),
        ("a.csv", "03/04/2024", None),
        ("serial_20249999.csv", "", None),
    ],
)
def test_a_recordings_time(name, stated, expected):
    recording = Recording(name, Path(name), "", 0, time=stated)
    assert time_of(recording) == (expected and datetime(*expected))
