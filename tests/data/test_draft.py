from pathlib import Path

import numpy as np
import pandas as pd
from rigs import RATE_HZ, TONES_HZ, tone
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
