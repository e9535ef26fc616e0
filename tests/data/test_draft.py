from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from readings import G, rows
from rigs import RATE_HZ, TONES_HZ, run, scores, tone
from scipy.io import savemat, wavfile


def test_a_drafted_config_runs(cli):
    Path("rig").mkdir()
    for label in TONES_HZ:
        for rpm in (900, 1200):
            savemat(f"rig/{label}_2_{rpm}.mat", {"x": tone(label, rpm // 1000), "RPM": rpm})
    Path("rig/notes.txt").write_text("words")
    drafted = cli("init", "rig", "--pattern", "{label}_{rpm}.mat", "--rate", RATE_HZ)
    assert "notes.txt" in drafted.stderr
    assert set(pd.read_csv("rig/manifest.csv")["label"]) == {f"{label}_2" for label in TONES_HZ}
    assert "rpm_1200" in cli("run", "rig/experiment.yaml", "--trials", 1).stdout


def test_measured_speeds_do_not_become_domains_of_one_class(cli):
    for number, label in enumerate(TONES_HZ):
        for take in (0, 1):
            np.save(f"{label}_{1790 + 2 * number + take}.npy", tone(label, take))
    drafted = cli("init", ".", "--pattern", "{label}_{rpm}.npy", "--rate", RATE_HZ)
    assert "labels: healthy, inner, outer" in drafted.stderr
    cli("run", "experiment.yaml", "--dry-run")


def test_folders_give_labels_and_wav_gives_its_rate(cli):
    for label in TONES_HZ:
        Path("rig", label).mkdir(parents=True)
        wavfile.write(f"rig/{label}/take.wav", RATE_HZ, tone(label, 0))
    cli("init", "rig")
    assert "inner/take.wav,inner,8000" in Path("rig/manifest.csv").read_text()
    cli("run", "rig/experiment.yaml", "--trials", 1)


def test_the_rate_is_never_assumed_and_nothing_is_overwritten(cli):
    for label in TONES_HZ:
        np.save(f"{label}.npy", tone(label, 0))
    assert "rate_hz" in cli("init", ".").stderr
    assert "states no sampling rate" in cli("run", "experiment.yaml", status=2).stderr
    Path("manifest.csv").write_text("edited")
    assert "already exists" in cli("init", ".", status=2).stderr
    assert Path("manifest.csv").read_text() == "edited"


def write_timed(kept):
    for label in TONES_HZ:
        Path(f"{label}.csv").write_text("time,a\n" + rows(kept / RATE_HZ, tone(label, 0)[kept]))


def test_a_rate_from_a_time_axis_comes_with_its_source_and_its_gaps(cli):
    write_timed(np.flatnonzero(np.arange(8000) % 800 < 600))
    said = cli("init", ".").stderr
    assert "8000 Hz, is from its time column, read as seconds" in said
    assert "9 gap(s)" in said
    cli("run", "experiment.yaml", "--trials", 1, "--methods", "MRMI")


def test_gaps_that_leave_no_window_are_refused(cli):
    write_timed(np.flatnonzero(np.arange(8000) % 40 < 30))
    assert "30 samples at 8000 Hz between its 199 gaps" in cli("init", ".", status=2).stderr


@pytest.mark.parametrize("shape", [(40, 200), (62, 128), (4, 2, 1000), (300,)])
def test_the_drafted_window_fits_the_segments(shape, cli):
    for label in TONES_HZ:
        np.save(f"{label}.npy", np.resize(tone(label, 0), shape))
    cli("init", ".", "--rate", RATE_HZ, *["--channel", 1] * (len(shape) == 3))
    cli("run", "experiment.yaml", "--trials", 1)


def test_nothing_is_drafted_that_a_run_would_refuse(cli):
    for number, label in enumerate(TONES_HZ):
        savemat(f"{label}.mat", {f"X{number}_DE": tone(label, 0), f"X{number}_FE": tone(label, 1)})
    assert "--channel among those that all have: DE, FE." in cli("init", ".", status=2).stderr
    Path("copy.mat").write_bytes(Path("inner.mat").read_bytes())
    assert "two labels" in cli("init", ".", "--channel", "DE", "--rate", 1e3, status=2).stderr
    assert not Path("manifest.csv").exists()


def test_a_name_is_offered_that_fits_files_with_other_channels_and_units(cli):
    for label, header in zip(TONES_HZ, ["a (g),b", "a [m/s2],c", "a"], strict=True):
        signals = [tone(label, take) for take in range(header.count(",") + 1)]
        Path(f"{label}.csv").write_text(f"{header}\n" + rows(*signals))
    assert "that all have: a." in cli("init", ".", status=2).stderr
    said = cli("init", ".", "--channel", "a", "--rate", RATE_HZ, "--unit", "mg").stderr
    assert "its own unit, m/s2, is used in place of --unit" in said
    assert pd.read_csv("manifest.csv")["unit"].dropna().tolist() == ["mg"]


def test_a_manifest_may_leave_rates_to_the_files_and_give_units(rig):
    plain = scores(run(rig | {"preprocess": ["fft"]}))
    lines = ["file,label,load,unit"]
    for label in TONES_HZ:
        for load, (size, unit) in enumerate([(1, "g"), (G, "m/s²")]):
            np.savez(f"{label}_{load}.npz", x=tone(label, load) * size, fs=RATE_HZ)
            lines.append(f"{label}_{load}.npz,{label},{load},{unit}")
    Path("rig.csv").write_text("\n".join(lines), encoding="cp1252")
    assert scores(run(rig | {"preprocess": ["fft"]})) == plain
