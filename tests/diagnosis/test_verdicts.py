"""Healthy takes a positive match, and only a known fault gets a name."""

from pathlib import Path

import numpy as np
import pytest
from diagnosis.machines import LABELS, RATE_HZ, TONE_FAULTS, record, shaft_turns, write_manifest
from scipy.signal import lfilter, resample_poly

import faultda
from faultda.data.builtin import builtin_catalog
from faultda.data.simulator import simulate

FAULTS = LABELS[1:]


@pytest.mark.parametrize("rpm", [1500, 1470])
def test_each_label_is_named_with_its_condition_and_a_reason(labelled, verdict, rpm):
    for label in LABELS:
        row = verdict(labelled, record(label, rpm), rpm=rpm)
        assert (row.label, row.status) == (label, "ok")
        assert row.condition == ("healthy" if label == "normal" else "faulty")
        assert ("healthy" if label == "normal" else label) in row.reason


@pytest.mark.parametrize("missing", FAULTS)
def test_a_fault_that_training_lacks_is_unknown_and_faulty(verdict, missing):
    model = faultda.train(write_manifest([x for x in LABELS if x != missing]))
    row = verdict(model, record(missing))
    assert (row.label, row.condition, row.status, row.confidence) == ("unknown", "faulty", "ok", 0)
    assert "over healthy" in row.reason
    assert verdict(model, record(missing, 1350, seconds=2), rpm=1350).condition != "healthy"


def test_healthy_recordings_alone_find_every_fault(healthy_only, verdict):
    sound = [verdict(healthy_only, record("normal", take=take)) for take in range(4)]
    faulty = [verdict(healthy_only, record(label)) for label in FAULTS]
    assert {(row.label, row.condition) for row in sound} == {("normal", "healthy")}
    assert {(row.label, row.condition) for row in faulty} == {("unknown", "faulty")}
    assert max(row.severity_db for row in sound) < 5 < min(row.severity_db for row in faulty)
    assert "near 25 Hz" in faulty[0].reason  # the imbalance


def test_severity_grows_with_the_fault(healthy_only, verdict):
    faults = (record("outer", strength=strength) for strength in (0.3, 0.6, 2, 8))
    assert np.diff([verdict(healthy_only, fault).severity_db for fault in faults]).min() > 1


@pytest.mark.parametrize("rpm", [1200, 1800])
def test_a_healthy_machine_at_another_speed_is_not_faulty(healthy_only, verdict, rpm):
    samples = record("normal", rpm)
    assert verdict(healthy_only, samples, rpm=rpm).condition == "healthy"
    for stated in (1500, None):
        assert verdict(healthy_only, samples, rpm=stated).condition != "faulty"


def test_a_machine_that_varies_gets_wider_limits(verdict):
    hz = np.fft.rfftfreq(RATE_HZ, 1 / RATE_HZ)

    def with_flow_noise(take):
        hump = 1 + 3 * np.exp(-(((hz - 1000 - 450 * take) / 150) ** 2))
        return np.fft.irfft(np.fft.rfft(record("normal", seconds=1, take=take)) * hump)

    Path("usual").mkdir()
    for take in range(8):
        np.save(f"usual/{take}", with_flow_noise(take))
    varied = faultda.train("usual", healthy="ok", rate_hz=RATE_HZ, rpm=1500)
    steady = faultda.train(write_manifest(["normal"] * 8, seconds=1))
    assert verdict(varied, with_flow_noise(8)).label == "ok"
    assert verdict(steady, with_flow_noise(8)).condition == "faulty"
    assert verdict(varied, record("outer")).condition == "faulty"


@pytest.mark.parametrize(("up", "down"), [(4, 1), (2, 3)])
def test_a_model_serves_other_sampling_rates(labelled, verdict, up, down):
    for label in ("normal", "imbalance", "outer"):
        samples = resample_poly(record(label), up, down)
        assert verdict(labelled, samples, rate_hz=RATE_HZ * up / down).label == label


def test_another_machine_is_unfamiliar(labelled, verdict):
    for machine in (1, 2, 3):
        row = verdict(labelled, record("normal", machine=machine))
        assert (row.label, row.condition, row.status) == ("unknown", "undecided", "unfamiliar")


@pytest.mark.parametrize("together", [False, True])
def test_a_rare_fault_keeps_its_verdict_among_many_healthy_files(labelled, together):
    files = [f"{take}.npy" for take in range(12)]
    for take, file in enumerate(files):
        np.save(file, record("normal" if take else "inner", 1470, seconds=1, take=take))
    options = {"rate_hz": RATE_HZ, "rpm": 1470}
    table = labelled.diagnose(files, together=together, **options)
    assert table[:1].equals(labelled.diagnose(files[0], **options))
    assert list(table["label"]) == ["inner"] + ["normal"] * 11


def test_together_names_what_is_doubtful_alone(labelled):
    files = [f"{label}.npy" for label in LABELS]
    for label, file in zip(LABELS, files, strict=True):
        np.save(file, record(label, 900))
    alone, together = (
        labelled.diagnose(files, rate_hz=RATE_HZ, rpm=900, together=on)["label"].to_numpy(str)
        for on in (False, True)
    )
    assert (together == LABELS).sum() > (alone == LABELS).sum()
    assert ((together == LABELS) | (together == "unknown")).all()


def test_without_a_healthy_label_nothing_is_called_healthy_or_faulty(verdict):
    notices = []
    manifest = write_manifest(["good", "outer"], seconds=1)
    row = verdict(faultda.train(manifest, notify=notices.append), record("outer"))
    assert (row.label, row.condition) == ("outer", "undecided")
    assert "--healthy" in notices[0]
    with pytest.raises(faultda.InputError, match="no healthy label"):
        verdict(manifest, record("outer"), fail_on="faulty")
    assert verdict(faultda.train(manifest, healthy="good"), record("good")).condition == "healthy"


def test_cwru_faults_that_training_lacks_are_never_normal(real_data):
    catalog = builtin_catalog("cwru", real_data)
    known = catalog.select({"load": ["0"], "fault": ["normal", "inner"], "size": ["0", "7", "14"]})
    rows = [f"{r.path},{r.label},{r.rate_hz},1797,DE_time" for r in known]
    Path("train.csv").write_text("\n".join(["file,label,rate_hz,rpm,channel", *rows]))
    files = [real_data / f"cwru/{number}.mat" for number in (106, 119, 131, 145, 198, 223)]
    table = faultda.diagnose("train.csv", files, rate_hz=12000, rpm=1772)
    assert list(table["label"]) == ["inner_007"] + ["unknown"] * 5
    assert "healthy" not in set(table["condition"])


@pytest.mark.parametrize("intruder", [record("outer", take=5), record("normal", take=5) / 100])
def test_an_intruder_among_the_healthy_recordings_is_left_out(verdict, intruder):
    notices, manifest = [], write_manifest(["normal"] * 6, seconds=1)
    np.save("train_102.npy", intruder[:RATE_HZ])
    model = faultda.train(manifest, notify=notices.append)
    assert [notice.split()[0] for notice in notices] == ["train_102.npy"]
    assert verdict(model, intruder[RATE_HZ:]).condition != "healthy"


@pytest.mark.parametrize(("rpm", "stated"), [(750, 750), (1050, 1050), (1500, 2100), (1480, 1480)])
@pytest.mark.parametrize("label", ["imbalance", "misalignment"])
def test_no_speed_excuses_a_fault_of_the_shaft(healthy_only, verdict, label, rpm, stated):
    assert verdict(healthy_only, record(label, rpm), rpm=stated).condition != "healthy"


def test_new_mains_hum_is_no_fault(healthy_only, verdict):
    hum = 0.1 * np.sin(2 * np.pi * 60 * np.arange(3 * RATE_HZ) / RATE_HZ)
    row = verdict(healthy_only, record("normal") + hum)
    assert row.condition == "undecided"
    assert "near 60 Hz" in row.reason


def test_impacts_at_a_known_rate_but_another_order_are_no_known_fault(verdict):
    model, rpm = faultda.train(write_manifest(["normal", "inner"])), 1500 * 4.947 / 3.053
    assert verdict(model, record("outer", rpm), rpm=rpm).label == "unknown"


def test_a_second_fault_on_top_of_a_known_one_is_not_named_surely(verdict):
    how = {"machine": 2, "seconds": 6}
    model = faultda.train(write_manifest(["normal", "inner", "outer"], **how))
    imbalance = np.sin(2 * np.pi * 25 * np.arange(6 * RATE_HZ) / RATE_HZ)
    alone, both = (verdict(model, record("inner", **how) + size * imbalance) for size in (0, 3))
    assert both.confidence < 0.9 <= alone.confidence


def trained_on(healthy, rpm=None):
    np.save("old.npy", healthy)
    Path("train.csv").write_text(f"file,label,rate_hz,rpm\nold.npy,normal,{RATE_HZ},{rpm or ''}")
    return faultda.train("train.csv")


def tone(order, rpm, size):
    return size * (rpm / 1500) ** 2 * np.sin(2 * np.pi * order * shaft_turns(rpm, 3))


@pytest.mark.parametrize("rpm", [1455, 1750])
@pytest.mark.parametrize("order", [0.44, 2.6, 7, 23], ids=["whirl", "belt", "vanes", "mesh"])
def test_a_new_tone_at_any_order_is_not_healthy_at_another_speed(healthy_only, verdict, order, rpm):
    sound = record("normal", rpm)
    assert verdict(healthy_only, sound, rpm=rpm).condition == "healthy"
    assert verdict(healthy_only, sound + tone(order, rpm, 1), rpm=rpm).condition != "healthy"


@pytest.mark.parametrize("label", TONE_FAULTS)
def test_a_fault_of_the_shaft_is_not_healthy_where_no_speed_is_stated(verdict, label):
    model = trained_on(record("normal", 1200))
    assert verdict(model, record(label, 1500), rpm=None).condition != "healthy"


def test_a_far_lower_speed_could_hide_a_fault(healthy_only, verdict):
    row = verdict(healthy_only, record("outer", 750, strength=0.02), rpm=750)
    assert row.condition == "undecided"


def test_a_rattling_machine_is_healthy_only_where_it_was_recorded(verdict):
    def rattling(rpm, take):
        knocks = 6 * (np.random.default_rng(take).random(3 * RATE_HZ) < 60 / RATE_HZ)
        return record("normal", rpm, take=take) + knocks

    model = trained_on(rattling(1500, 0), 1500)
    assert verdict(model, rattling(1500, 1)).condition == "healthy"
    row = verdict(model, rattling(1700, 2), rpm=1700)
    assert row.condition == "undecided"
    assert "could hide a fault" in row.reason


def test_a_faint_line_that_healthy_recordings_lack_is_not_healthy(verdict):
    model = trained_on(simulate("normal", 2, 1500), 1500)
    sound, faint = (verdict(model, simulate(x, 3, 1350), rpm=1350) for x in ("normal", "ball"))
    assert (sound.condition, faint.condition) == ("healthy", "undecided")
    assert "line at 106" in faint.reason


def test_harmonics_that_beat_are_no_impacts(verdict):
    model = faultda.train(write_manifest(["normal"], 2400, machine=5))
    assert verdict(model, record("normal", 3600, machine=5), rpm=3600).condition != "faulty"


def test_hum_does_not_make_two_speeds_one(verdict):
    hum = sum(np.sin(2 * np.pi * 60 * n * np.arange(3 * RATE_HZ) / RATE_HZ) for n in range(1, 5))
    model = trained_on(record("normal", 1130) + hum)
    assert verdict(model, record("normal", 2260) + hum, rpm=None).condition != "faulty"


def test_a_tone_beside_a_louder_one_is_not_healthy(healthy_only, verdict):
    row = verdict(healthy_only, record("normal") + tone(1.2, 1500, 0.08))
    assert row.condition == "undecided"
    assert "near 30 Hz" in row.reason


def test_hum_at_the_trained_speed_does_not_belie_a_new_one(verdict):
    hum = 0.5 * np.sin(2 * np.pi * 50 * np.arange(3 * RATE_HZ) / RATE_HZ)
    model = trained_on(record("normal", 2960) + hum, 2960)
    assert verdict(model, record("normal", 3850) + hum, rpm=3850).condition != "faulty"


@pytest.mark.parametrize("order", [0, 4.947], ids=["no rhythm", "another rhythm"])
def test_a_faults_resonances_without_its_rhythm_are_not_that_fault(verdict, order):
    def ringing(order, take):
        noise = lfilter([1], [1, 0, 0.5], np.random.default_rng(take).normal(size=3 * RATE_HZ))
        swell = 1 + 0.25 * np.sin(2 * np.pi * order * shaft_turns(1500, 3))
        return record("normal", take=take) + swell * noise

    manifest = write_manifest(["normal", "outer"])
    np.save("train_101.npy", ringing(3.053, 1))
    model = faultda.train(manifest)
    assert verdict(model, ringing(3.053, 2)).label == "outer"
    assert verdict(model, ringing(order, 2)).label == "unknown"


def test_a_drifting_sensor_is_no_fault(healthy_only, verdict):
    drift = lfilter([1], [1, -0.9997], np.random.default_rng(0).normal(size=3 * RATE_HZ)) / 30
    row = verdict(healthy_only, record("normal") + drift)
    assert row.condition == "undecided"
    assert "sensor drifts" in row.reason


def test_a_few_stray_spikes_are_no_fault(healthy_only, verdict):
    samples = record("normal")
    samples[[3000, 9500, 17000, 22222, 31000]] += 30 * samples.std()
    assert verdict(healthy_only, samples).condition == "undecided"


def test_healthy_is_less_sure_where_a_lower_rate_lacks_frequencies(healthy_only, verdict):
    full = verdict(healthy_only, record("normal"))
    half = verdict(healthy_only, resample_poly(record("normal"), 1, 2), rate_hz=RATE_HZ / 2)
    assert (full.condition, half.condition) == ("healthy", "healthy")
    assert half.confidence < 0.9 < full.confidence


def test_the_reason_names_the_channel_that_rose():
    np.save("old.npy", np.c_[record("normal", take=1), record("normal", take=2)])
    np.save("new.npy", np.c_[record("normal"), record("imbalance")])
    model = faultda.train("old.npy", healthy="ok", rate_hz=RATE_HZ, rpm=1500, channel=["1", "2"])
    [reason] = model.diagnose("new.npy", rate_hz=RATE_HZ, rpm=1500)["reason"]
    assert "over healthy in channel 2" in reason


def test_one_recording_may_be_the_training(verdict):
    np.save("old.npy", record("normal", take=1))
    assert verdict("old.npy", record("normal"), healthy="ok").condition == "healthy"
    with pytest.raises(faultda.InputError, match=r"old\.npy is a recording.*--healthy"):
        verdict("old.npy", record("normal"))
