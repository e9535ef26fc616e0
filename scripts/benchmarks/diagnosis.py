"""`diagnose` on a thousand simulated one-second files beside the last release, and on one file."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.common import ROOT, command_seconds, peak_megabytes, released
from faultda.data.simulator import simulate

LABELS = ("normal", "inner_small", "inner_large", "outer_small", "outer_large", "ball")
NEW = "--rate", 12000, "--rpm", 1650


def write_files(folder, count):
    rows, files = ["file,label,rate_hz,rpm"], []
    for label in LABELS:
        np.save(folder / label, simulate(label, 0, 1800))
        rows.append(f"{label}.npy,{label},12000,1800")
    (folder / "train.csv").write_text("\n".join(rows))
    later = [simulate(label, 1, 1650) for label in LABELS]
    for number in range(count):
        files.append(folder / f"{number}.npy")
        np.save(files[-1], later[number % len(LABELS)][100 * number :][:12000])
    return files


def measure():
    with TemporaryDirectory() as name:
        files, model = write_files(Path(name), 1000), Path(name, "rig.model")
        training = "diagnose", "--train", Path(name, "train.csv"), *NEW
        by_model = "diagnose", "--model", model, *NEW

        def row(work, now, before=None, unit="s"):
            return {
                "`diagnose`": work,
                "Now": f"{now:.3g} {unit}",
                "0.1.0": f"{before:.3g} {unit}" if before else "",
                "Ratio": f"{before / now:.1f}×" if before else "",
            }

        def seconds(*arguments, code=ROOT):
            return command_seconds(*arguments, repeats=3, code=code)

        yield row("`train`, 6 recordings of 12 s", seconds("train", training[2], "--out", model))
        old = seconds(*training, *files, code=released())
        yield row("1,000 files with `--train`", seconds(*training, *files), old)
        yield row("The same with `--model`", seconds(*by_model, *files), old)
        yield row("The same with `--jobs 1`", seconds(*by_model, *files, "--jobs", 1), old)
        yield row("The same with `--bearing`", seconds(*by_model, *files, "--bearing", 6205))
        old = seconds(*training, files[0], code=released())
        yield row("One file with `--model`, from a cold start", seconds(*by_model, files[0]), old)
        for some in (files[:100], files):
            now, old = (peak_megabytes(*training, *some, code=c) for c in (ROOT, released()))
            yield row(f"Peak memory, {len(some):,} files", now, old, "MB")
