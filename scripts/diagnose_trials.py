"""How often `diagnose` is right on the real recordings, and what its confidence is worth.

python scripts/diagnose_trials.py [RIG...]

A RIG may also be a manifest of your own, with a column `condition` and the label `normal`.
"""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd
from diagnose_common import HEALTHY, samples_of, splits
from tabulate import tabulate

from faultda.diagnosis.examiner import Examiner
from faultda.diagnosis.together import adapted
from faultda.diagnosis.training import learn

RIGS = ("cwru", "sqi-mfs", "hit-rig", "spur", "helical")


def trained(samples):
    signals = {sample.recording: sample.signal for sample in samples}
    return Examiner(learn(signals, HEALTHY, {}, (), print, any_bearing=False))


def findings(examiner, samples):
    """No bearing is given: only the spectra speak."""
    return [examiner.examined(sample.signal, sample.recording.rpm, {}) for sample in samples]


def rows(trial, examiner, samples, found=None):
    for sample, finding in zip(samples, found or findings(examiner, samples), strict=True):
        verdict = examiner.concluded(finding)
        yield {
            "trial": trial,
            "truth": sample.label,
            "sound": sample.label in HEALTHY,
            "right": verdict.label == sample.label,
            **{name: getattr(verdict, name) for name in ("label", "confidence", "condition")},
        }


def across_conditions(samples):
    for training, others in splits(samples):
        examiner = trained(training)
        for new, _ in splits(others):
            found = findings(examiner, new)
            yield from rows("known", examiner, new, found)
            yield from rows("together", examiner, new, adapted(found))
        for location in dict.fromkeys(s.location for s in samples if s.label not in HEALTHY):
            examiner = trained([sample for sample in training if sample.location != location])
            yield from rows("left out", examiner, [s for s in others if s.location == location])


def with_few_labels(samples):
    """Trained on the healthy recordings of one condition, alone and with each fault in turn."""
    for training, others in splits(samples):
        for fault in dict.fromkeys(sample.label for sample in training):
            kept = [sample for sample in training if sample.label in (fault, *HEALTHY)]
            yield from rows("few labels", trained(kept), others)


def from_healthy_alone(samples):
    """Trained on the first half of each healthy recording, and tried on every second half."""
    examiner = trained([sample.cut(0, 0.5) for sample in samples if sample.label in HEALTHY])
    yield from rows("healthy only", examiner, [sample.cut(0.5, 1) for sample in samples])


def unseen_bearings(samples, strangers):
    """Each size of fault is another bearing. Labels are parts, and training lacks that size."""

    def by_part(chosen):
        return [replace(s, recording=replace(s.recording, label=s.location)) for s in chosen]

    def size(sample):
        return sample.recording.columns["size"]

    for training, others in splits(samples):
        for left_out in {size(sample) for sample in samples} - {"0"}:
            examiner = trained(by_part(s for s in training if size(s) != left_out))
            yield from rows("unseen", examiner, by_part(s for s in others if size(s) == left_out))
        if strangers:
            new = [s for s in strangers if s.condition != training[0].condition]
            yield from rows("unseen", trained(by_part(training)), by_part(new))


def verdicts(rig):
    samples = samples_of(rig)
    yield from across_conditions(samples)
    yield from with_few_labels(samples)
    yield from from_healthy_alone(samples)
    if "size" in samples[0].recording.columns:
        names = {sample.recording.name for sample in samples}
        further = samples_of("cwru-extended") if rig == "cwru" else []
        yield from unseen_bearings(samples, [s for s in further if s.recording.name not in names])


def summary(table):
    def of(trials, among, counted):
        chosen = table[table["trial"].isin(trials)].query(among or "index == index")
        return f"{np.sum(chosen.eval(counted))} of {len(chosen)}" if len(chosen) else ""

    named, both = "label != 'unknown'", ["known", "left out"]
    return {
        "Known labels named rightly": of(["known"], "", "right"),
        "Known labels named wrongly": of(["known"], "", f"~right & {named}"),
        "A left-out location is `unknown`": of(["left out"], "", f"~({named})"),
        "... and `faulty`": of(["left out"], "", f"~({named}) & condition == 'faulty'"),
        "Faulty called healthy": of([*both, "unseen"], "~sound", "condition == 'healthy'"),
        "Healthy called faulty": of(both, "sound", "condition == 'faulty'"),
        "Few labels: faulty called healthy": of(["few labels"], "~sound", "condition == 'healthy'"),
        "Few labels: healthy called faulty": of(["few labels"], "sound", "condition == 'faulty'"),
        "Few labels: healthy confirmed": of(["few labels"], "sound", "right"),
        "`--together`: named rightly": of(["together"], "", "right"),
        "`--together`: named wrongly": of(["together"], "", f"~right & {named}"),
        "Healthy-only: faults found": of(["healthy only"], "~sound", "condition == 'faulty'"),
        "Healthy-only: healthy confirmed": of(["healthy only"], "sound", "right"),
        "Unseen bearings: right part named": of(["unseen"], "", "right"),
        "Unseen bearings: wrong part named": of(["unseen"], "", f"~right & {named}"),
        "Right at a confidence of 0.9 or more": of(
            [*both, "healthy only", "unseen"], "confidence >= 0.9", "right"
        ),
        "Right at a lower confidence": of(
            [*both, "healthy only", "unseen"], "0 < confidence < 0.9", "right"
        ),
    }


def main():
    columns = {rig: summary(pd.DataFrame(verdicts(rig))) for rig in sys.argv[1:] or RIGS}
    print(tabulate(pd.DataFrame(columns), "keys", "pipe"))


if __name__ == "__main__":
    main()
