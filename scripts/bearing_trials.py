"""The figures of docs/bearings.md: how often `faultda.diagnose` names a bearing's faulty part.

python scripts/bearing_trials.py [rigs] [gearbox] [noise] [ims=FOLDER]

`rigs` and `gearbox` download built-in datasets. FOLDER holds snapshots of the IMS data's test 2.
"""

import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.stats import spearmanr
from tabulate import tabulate

import faultda
from faultda.data.builtin import builtin_catalog, data_folder
from faultda.data.files import ensure_present
from faultda.data.signals import load_signals

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from machines import DISTURBANCES, without_fault

RIGS = ("cwru-extended", "sqi-mfs", "hit-rig")
SOUND_BEARINGS = ("spur_1", "spur_2", "spur_3", "helical_1", "helical_2", "helical_6")


class Case(NamedTuple):
    samples: np.ndarray
    rate_hz: float
    rpm: float
    bearing: str | dict
    part: str | None = None
    dataset: str = ""


def signals_of(recordings, channels=()):
    ensure_present(recordings)
    return load_signals([r.with_channels(channels) for r in recordings], lambda _: None).items()


def rig_recordings(datasets=RIGS):
    """CWRU's normal files count once, at the drive end. Its 0.028-inch faults are in bearings
    of another make, whose orders are not published; they are given the 6205's, as a user would."""
    cases = []
    for name in datasets:
        listed = builtin_catalog(name, data_folder()).recordings
        chosen = [r for r in listed if (r.label, r.columns.get("end")) != ("normal", "fan")]
        for recording, signal in signals_of(chosen):
            part = None if recording.label == "normal" else recording.columns["fault"]
            bearing = "6203" if recording.columns.get("end") == "fan" else "6205"
            cases.append(
                Case(signal.samples[0], signal.rate_hz, recording.rpm, bearing, part, name)
            )
    return cases


def verdict_on(case):
    """The part, "some part" for a fault that is not named, or None for no alarm."""
    with tempfile.TemporaryDirectory() as folder:
        np.save(file := Path(folder, "case.npy"), case.samples)
        options = {"bearing": case.bearing, "rate_hz": case.rate_hz, "rpm": case.rpm}
        verdict = faultda.diagnose(files=file, **options).iloc[0]
    return verdict["part"] or ("some part" if verdict["condition"] == "faulty" else None)


def tally(cases, named):
    pairs = [(case.part, part) for case, part in zip(cases, named, strict=True)]
    faulty = [(truth, part) for truth, part in pairs if truth]
    return {
        "Faulty": len(faulty),
        "Right part": sum(part == truth for truth, part in faulty),
        "Wrong part": sum(part not in (truth, None, "some part") for truth, part in faulty),
        "Healthy": len(pairs) - len(faulty),
        "False alarms": sum(bool(part) for truth, part in pairs if not truth),
    }


def as_shown(counts):
    return f"{counts['Right part']} / {counts['Wrong part']} / {counts['False alarms']}"


def cuts(case, seconds):
    length = int(seconds * case.rate_hz)
    starts = range(0, len(case.samples) - length + 1, length)
    return [case._replace(samples=case.samples[start : start + length]) for start in starts]


def rigs():
    whole = rig_recordings()
    for trial, cases in {
        "Whole": whole,
        "Speed stated 3% low": [case._replace(rpm=0.97 * case.rpm) for case in whole],
        "Speed stated 3% high": [case._replace(rpm=1.03 * case.rpm) for case in whole],
        "Cut into 2 s": [cut for case in whole for cut in cuts(case, 2)],
    }.items():
        named = [verdict_on(case) for case in cases]
        groups = {"all": lambda case: True}
        groups |= {name: lambda case, name=name: case.dataset == name for name in RIGS}
        groups["ball faults"] = lambda case: case.part == "ball"
        for group, holds in groups.items():
            chosen = [pair for pair in zip(cases, named, strict=True) if holds(pair[0])]
            yield {"Recordings": trial, "Of": group} | tally(*zip(*chosen, strict=True))


def gearbox():
    """The cases with sound bearings, those on disk if there are any."""
    listed = builtin_catalog("gear", data_folder()).recordings
    sound = [r for r in listed if r.label in SOUND_BEARINGS]
    chosen = [r for r in sound if r.exists()] or sound
    for channel in ("input", "output"):
        signals = signals_of(chosen, [channel])
        cases = [Case(s.samples[0], s.rate_hz, r.rpm, "ER10K") for r, s in signals]
        yield {"Gearbox channel": channel} | tally(cases, map(verdict_on, cases))


def noise():
    plans = [(DISTURBANCES[:3], 1, 1000), (DISTURBANCES[:3], 2, 500), (DISTURBANCES[:3], 10, 200)]
    plans += [(DISTURBANCES[:3], 60, 100), (DISTURBANCES, 1, 300), (DISTURBANCES, 10, 100)]
    for disturbances, seconds, count in plans:
        # The tests, and the choice of settings, use seeds below 1,000.
        cases = (Case(*without_fault(1000 + seed, seconds, disturbances)) for seed in range(count))
        alarms = sum(bool(verdict_on(case)) for case in cases)
        yield {
            "Simulated noise with": ", ".join(disturbances),
            "Seconds": seconds,
            "Alarms": f"{alarms} of {count}",
        }


def ims(folder):
    files = sorted(Path(folder).absolute().iterdir())
    for channel in "1234":
        with tempfile.TemporaryDirectory() as scratch:
            manifest = Path(scratch, "healthy.csv")
            manifest.write_text("file,label\n" + "".join(f"{f},healthy\n" for f in files[:15]))
            known = {"bearing": "ZA-2115", "channel": channel, "rate_hz": 20_000, "rpm": 2000}
            verdicts = faultda.train(manifest, **known).diagnose(files, **known)
        alone = faultda.diagnose(files=files, **known)
        early, running = verdicts["time"] < "2004-02-16", verdicts["status"] != "idle"
        late = verdicts[(verdicts["time"] >= "2004-02-16T06") & running]
        yield {
            "Bearing": channel,
            "Alarms before 16 February": f"{(verdicts[early].condition == 'faulty').sum()} of "
            f"{early.sum()}",
            "Without the healthy recordings": (alone[early].condition == "faulty").sum(),
            "First alarm": verdicts[verdicts.condition == "faulty"]["time"].min(),
            "Outer from 06:00 on": f"{(late['part'] == 'outer').sum()} of {len(late)}",
            "Severity's rank correlation with time": round(
                spearmanr(range(len(late)), late["severity_db"]).statistic, 2
            ),
            "Last two": ", ".join(verdicts["status"][-2:]),
        }


if __name__ == "__main__":
    TRIALS = {"rigs": rigs, "gearbox": gearbox, "noise": noise, "ims": ims}
    for word in sys.argv[1:] or ["rigs", "gearbox", "noise"]:
        name, *folder = word.split("=", 1)
        if name not in TRIALS or bool(folder) != (name == "ims"):
            sys.exit(__doc__)
        print(f"{tabulate(list(TRIALS[name](*folder)), 'keys', 'pipe')}\n", flush=True)
