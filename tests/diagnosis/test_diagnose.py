import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat, wavfile
from scipy.signal import lfilter, resample_poly

import faultda
from faultda.data.builtin import builtin_catalog
from faultda.data.simulator import simulate

LABELS = ["normal", "inner_large", "outer_small", "outer_large"]
NEW = [f"new_{label}.npy" for label in LABELS]
NOISE = np.random.default_rng(0).normal(size=60_000)
KNOWN = {"rate_hz": 12000, "rpm": 1650}


@pytest.fixture(autouse=True)
def recordings():
    lines = ["file,label,rate_hz,rpm,channel"]
    for label, new in zip(LABELS, NEW, strict=True):
        savemat(f"{label}.mat", {"accel": simulate(label, 0, 1800), "tacho": NOISE})
        lines.append(f"{label}.mat,{label},12000,1800,accel")
        np.save(new, simulate(label, 1, 1650))
    Path("train.csv").write_text("\n".join(lines))


def labels(files, **options):
    return list(faultda.diagnose("train.csv", files, **options)["label"])


def test_recordings_are_named_together_alone_and_without_the_speed():
    assert labels(NEW, **KNOWN) == LABELS
    assert labels(NEW[::-1], rate_hz=12000) == LABELS[::-1]
    assert [labels(file, **KNOWN)[0] for file in NEW] == LABELS


def test_many_healthy_recordings_are_not_spread_over_the_faults():
    speeds = [1700, 1680, 1660, 1640]
    for rpm in speeds:
        np.save(f"{rpm}.npy", simulate("normal", 1 + rpm % 3 // 2, rpm))
    assert labels([f"{rpm}.npy" for rpm in speeds], **KNOWN) == ["normal"] * 4


@pytest.mark.parametrize(("up", "down"), [(2, 1), (5, 6)])
def test_another_sampling_rate(up, down):
    for file in NEW:
        np.save(file, resample_poly(np.load(file), up, down))
    assert labels(NEW, rate_hz=12000 * up / down, rpm=1650) == LABELS


def test_what_is_unlike_the_training_data_is_flagged_and_sways_nothing():
    strangers = {
        "white": NOISE,
        "brown": lfilter([1], [1, -0.98], NOISE),
        "hum": np.sin(np.arange(60_000) / 38) + NOISE / 100,
        "another machine": lfilter([1], [1, -1.8, 0.97], NOISE),
        "dead": np.full(60_000, 0.2),
    }
    for name, samples in strangers.items():
        np.save(name, samples)
    verdicts = faultda.diagnose("train.csv", NEW + [f"{name}.npy" for name in strangers], **KNOWN)
    assert list(verdicts["label"]) == LABELS + ["unknown"] * 5
    assert list(verdicts["status"][4:]) == ["unfamiliar"] * 4 + ["dead"]
    assert verdicts["confidence"][4:].max() == 0 < 0.8 < verdicts["confidence"][:4].min()


def test_a_rig_whose_floor_is_flat_still_knows_its_own():
    def tones(step, seed):
        return np.sin(step * np.arange(60_000)) + np.random.default_rng(seed).normal(size=60_000)

    for seed, (name, step) in enumerate({"a": 0.3, "b": 1.1, "new": 1.101}.items(), 1):
        np.save(name, tones(step, seed))
    np.save("noise", NOISE)
    Path("train.csv").write_text("file,label,rate_hz\na.npy,a,8000\nb.npy,b,8000")
    assert labels(["new.npy", "noise.npy"], rate_hz=8000) == ["b", "unknown"]


@pytest.mark.parametrize("rpm", [1800, 1750, 1500])
def test_a_rig_of_impacts_and_a_strong_shaft_tone_is_known_at_other_speeds(rpm):
    def record(order, rpm):
        turns = np.arange(60_000) / 12000 * rpm / 60
        impacts = np.diff(np.floor(order * turns), prepend=0)
        noise = np.random.default_rng([rpm, int(order)]).normal(size=60_000)
        return lfilter([3], [1, 0, 0.88], impacts) + np.sin(2 * np.pi * turns) + 0.3 * noise

    orders = {"normal": 0, "outer": 3.585, "inner": 5.415}
    for label, order in orders.items():
        np.save(label, record(order, 1801))
        np.save(f"new_{label}", record(order, rpm))
    np.save("hum", np.sin(np.arange(60_000) / 38) + NOISE / 100)
    np.save("flicker", (NOISE > 0).astype(int))
    rows = [f"{label}.npy,{label},12000,1801" for label in orders]
    Path("train.csv").write_text("\n".join(["file,label,rate_hz,rpm", *rows]))
    files = [*(f"new_{label}.npy" for label in orders), "hum.npy", "flicker.npy"]
    assert labels(files, rate_hz=12000, rpm=rpm) == [*orders, "unknown", "unknown"]


def test_a_short_clip_changes_no_other_verdict_and_claims_less():
    np.save("clip.npy", np.load(NEW[1])[:600])
    alone, with_clip = (
        faultda.diagnose("train.csv", f, **KNOWN) for f in (NEW, [*NEW, "clip.npy"])
    )
    assert with_clip[:4].equals(alone)
    assert with_clip["confidence"][4] < 0.85


def test_the_channel_is_the_training_one_and_never_a_guess():
    savemat("both.mat", {"tacho": NOISE, "accel": np.load(NEW[1])})
    savemat("other.mat", {"fan_end": np.load(NEW[1])})
    assert (
        labels("both.mat", **KNOWN)
        == labels("other.mat", channel="fan_end", **KNOWN)
        == [LABELS[1]]
    )
    with pytest.raises(faultda.InputError, match=r"other\.mat: unknown channel 'accel'"):
        labels("other.mat", **KNOWN)


def test_the_command_in_every_format(cli):
    call = "diagnose", "--train", "train.csv", "--rate", 12000, "--rpm", 1650, *NEW
    table = pd.read_csv(io.StringIO(cli(*call, "--format", "csv").stdout))
    assert list(table.columns[:3]) == ["file", "label", "confidence"]
    assert list(table["label"]) == LABELS
    assert (table["runner_up"] != table["label"]).all()
    assert json.loads(cli(*call, "--format", "json").stdout) == table.fillna("").to_dict("records")
    assert "outer_small" in cli(*call, "--fault-order", 3.585).stdout


def test_a_test_manifests_labels_are_not_read(cli):
    Path("new.csv").write_text("file,rate_hz,label\n" + "\n".join(f"{f},12000,ball" for f in NEW))
    assert labels((), test="new.csv", rpm=1650) == LABELS
    Path("new.csv").write_text("\n".join(["file", *NEW]))
    assert labels((), test="new.csv", **KNOWN) == LABELS


def test_the_rate_is_never_assumed(cli):
    assert "--rate" in cli("diagnose", "--train", "train.csv", NEW[0], status=2).stderr
    wavfile.write("new.wav", 12000, np.load(NEW[2]))
    assert labels("new.wav") == [LABELS[2]]


@pytest.mark.parametrize(
    ("samples", "message"), [(NOISE[:100], "shorter than"), (np.r_[NOISE, np.nan], "NaN")]
)
def test_bad_recordings_are_named(samples, message):
    np.save("bad.npy", samples)
    assert labels([*NEW, "bad.npy"], **KNOWN) == [*LABELS, "unknown"]
    with pytest.raises(faultda.InputError, match=rf"bad\.npy: .*{message}"):
        labels("bad.npy", **KNOWN)


def test_sqi_mfs_from_1200_to_900_rpm(real_data):
    catalog = builtin_catalog("sqi-mfs", real_data)
    rows = [f"{r.path},{r.label},51200,1200" for r in catalog.select({"rpm": ["1200"]})]
    Path("train.csv").write_text("\n".join(["file,label,rate_hz,rpm", *rows]))
    files, known = (
        [r.path for r in catalog.select({"rpm": ["900"]})],
        {"rate_hz": 51200, "rpm": 900},
    )
    assert labels(files, **known) == catalog.labels
    singly = [labels(file, **known)[0] for file in files]
    assert sum(map(str.__eq__, singly, catalog.labels)) >= 6
    gearbox = real_data / "gear/spur 2_30hz_High_1.zip"
    assert labels(gearbox, rate_hz=66666.67, rpm=1800, channel="1") == ["unknown"]
