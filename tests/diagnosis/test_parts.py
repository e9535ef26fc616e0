"""Bearing evidence in verdicts."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from diagnosis.machines import RATE_HZ, record, shaft_turns, write_manifest

import faultda

ORDERS_6205 = {"inner": 5.415, "outer": 3.585}
IMS = "inner=8.908,outer=7.092,ball=8.394,cage=0.443"


def test_the_bearing_alone_names_the_part_and_never_says_healthy(verdict):
    for part in ("inner", "outer"):
        row = verdict(None, record(part), bearing="6203", rpm=1530)
        assert (row.part, row.condition, row.label) == (part, "faulty", "unknown")
        assert row.reason.startswith(f"{part} race")
    row = verdict(None, record("normal"), bearing="6203")
    assert (row.part, row.condition, row.status) == ("", "undecided", "ok")


def test_healthy_recordings_let_a_shallow_fault_show(healthy_only, verdict):
    shallow = record("outer", strength=0.25)
    assert verdict(None, shallow, bearing="6203").part == ""
    row = verdict(healthy_only, shallow, bearing="6203")
    assert (row.part, row.condition) == ("outer", "faulty")
    assert verdict(healthy_only, record("normal"), bearing="6203").condition == "healthy"


def test_evidence_backs_a_label_or_vetoes_it(labelled, verdict):
    row = verdict(labelled, record("outer"), bearing="6203")
    assert (row.label, row.part) == ("outer", "outer")
    mislabelled = replace(labelled, parts={"outer": ["inner"]})
    row = verdict(mislabelled, record("outer"), bearing="6203")
    assert (row.label, row.runner_up, row.part) == ("unknown", "outer", "outer")


def test_a_model_keeps_its_bearing_and_gives_the_part_that_training_lacks(verdict):
    faultda.train(write_manifest(["normal", "inner"]), bearing="6203").save("rig.model")
    row = verdict(None, record("outer"), model="rig.model")
    assert (row.label, row.part, row.condition) == ("unknown", "outer", "faulty")


def test_a_new_machine_with_another_bearing(labelled, verdict):
    samples = record("inner", machine=1, orders=ORDERS_6205)
    assert verdict(labelled, samples).label == "unknown"
    row = verdict(labelled, samples, bearing="6205")
    assert (row.label, row.part, row.condition) == ("inner", "inner", "faulty")


def test_fault_orders_without_a_part_are_looked_for(cli):
    np.save("new.npy", record("outer"))
    call = "diagnose", "new.npy", "--rate", RATE_HZ, "--rpm", 1500, "--fail-on", "faulty"
    assert "order 3.053: 4 harmonics" in cli(*call, "--fault-order", 3.053, status=1).stdout
    assert "undecided" in cli(*call, "--fault-order", 4.4).stdout


@pytest.mark.parametrize("order", [-1, 0, float("nan"), float("inf"), "many", None])
def test_a_bad_fault_order_is_refused(verdict, order):
    with pytest.raises(faultda.InputError, match="fault order must be a number above zero"):
        verdict(None, record("outer", seconds=1), fault_orders={"outer": order})


def test_a_tachometer_makes_up_for_a_ramp(labelled, verdict):
    samples, turns = record("outer", (900, 2100)), shaft_turns((900, 2100), 3)
    assert verdict(None, samples, bearing="6203").status == "unsteady"
    with_tacho = np.c_[samples, np.sin(4 * np.pi * turns)]
    np.savetxt("pulses.txt", np.flatnonzero(np.diff(np.floor(turns))) / RATE_HZ)
    for model in (None, labelled):
        rows = [
            verdict(model, with_tacho, bearing="6203", rpm=None, tacho=2, pulses_per_rev=2),
            verdict(model, samples, bearing="6203", rpm=None, pulses="pulses.txt"),
        ]
        assert {(row.part, row.condition, row.status) for row in rows} == {
            ("outer", "faulty", "ok")
        }


def test_ims_from_its_first_snapshots(real_data):
    files = sorted((real_data / "ims").iterdir())
    rows = [f"{file},healthy,20000,2000,1" for file in files[:15]]
    Path("first.csv").write_text("\n".join(["file,label,rate_hz,rpm,channel", *rows]))
    notices = []
    model = faultda.train("first.csv", bearing=IMS, notify=notices.append)
    assert not notices
    table = model.diagnose(files[15:], rate_hz=20000, rpm=2000, jobs=1)
    running, stopped = table[:-2], table[-2:]
    failing = running[running["time"] >= "2004-02-16T06:12"]
    assert set(running[running["time"] < "2004-02-16"]["condition"]) == {"healthy"}
    assert set(failing["part"]) == {"outer"}
    assert running["severity_db"].rank().corr(running["time"].rank()) > 0.8
    assert set(stopped["status"]) == {"idle"}


def test_a_misstated_speed_names_no_other_part(labelled, verdict):
    """At two thirds of its speed, an outer fault strikes as often a turn as an inner one."""
    rpm = 1500 * 3.053 / 4.947
    assert verdict(None, record("outer"), bearing="6203", rpm=rpm).part != "outer"
    row = verdict(labelled, record("outer"), bearing="6203", rpm=rpm)
    assert (row.label, row.part, row.condition) == ("unknown", "", "faulty")
    assert "check the speed" in row.reason


def test_a_healthy_recording_whose_bearing_shows_a_fault_is_left_out(verdict):
    notices, manifest = [], write_manifest(["normal"] * 3)
    np.save("train_101.npy", record("outer", take=5))
    model = faultda.train(manifest, bearing="6203", notify=notices.append)
    assert [notice.split()[0] for notice in notices] == ["train_101.npy"]
    assert verdict(model, record("outer")).condition == "faulty"


@pytest.mark.parametrize("rpm", [1260, 1330, 1405])
def test_an_inverters_tones_are_no_ball_fault(verdict, rpm):
    """They beat at twice the drive's frequency: 4.05 orders, beside the 6203's 3.99."""

    def driven(rpm):
        seconds, drive_hz = np.arange(3 * RATE_HZ) / RATE_HZ, rpm / 1480 * 50
        sidebands = np.array([-4, -2, 2, 4])[:, None]
        tones = np.sin(2 * np.pi * (2500 + sidebands * drive_hz) * seconds + sidebands**2)
        return record("normal", rpm) + 0.1 * tones.sum(axis=0)

    np.save("old.npy", driven(1480))
    model = faultda.train("old.npy", healthy="ok", rate_hz=RATE_HZ, rpm=1480, bearing="6203")
    assert verdict(model, driven(rpm), rpm=rpm).part == ""
