"""Bearing evidence in a verdict: alone, or backing or vetoing what the spectra said."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from faultda.diagnosis.verdict import UNKNOWN, Status, Verdict
from faultda.features.bearing import Evidence

_WORDS = {
    "inner": ("inner", "innerrace", "ir", "irf", "bpfi"),
    "outer": ("outer", "outerrace", "or", "orf", "bpfo"),
    "ball": ("ball", "balls", "roller", "rolling", "bsf"),
    "cage": ("cage", "ftf"),
}
_FILLERS = ("race", "ring", "element", "bearing", "fault", "defect")
#: What a label is worth that rests on the bearing's frequencies alone.
_BY_PART = 0.9


def parts_named_in(label: str) -> list[str]:
    return [part for part, words in _WORDS.items() if set(words) & set(_words(label))]


def _words(label: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", label.lower())


def with_evidence(
    verdict: Verdict, evidence: Evidence, parts: Mapping[str, Sequence[str]]
) -> Verdict:
    """`parts` gives the faulty parts of each training label, as far as they are known."""
    part = evidence.part if evidence.part in _WORDS else None
    severity_db = float(np.fmax(verdict.severity_db, evidence.severity_db))
    verdict = replace(verdict, evidence=evidence, part=part, severity_db=severity_db)
    if evidence.part is None:
        if not evidence.suspect:
            nothing = "no part of the bearing stands out" * (verdict.label == UNKNOWN)
            looked = verdict.reason and np.isfinite(evidence.strength_db)
            return _told(verdict, verdict.reason, nothing if looked else evidence.reason)
        if verdict.condition == "healthy":
            return _told(replace(verdict.without_label(), condition="undecided"), evidence.reason)
        return _told(verdict, evidence.reason, verdict.reason)

    # Pulses make up for a change of speed. Another machine's spectra stay unfamiliar.
    status: Status = "ok" if verdict.status == "unsteady" else verdict.status
    faulty = replace(verdict, condition="faulty", status=status)
    if verdict.label == UNKNOWN:
        if verdict.runner_up not in parts or part not in parts[verdict.runner_up]:
            faulty = replace(faulty, runner_up="", runner_up_confidence=0.0)
        if label := _label_of(part, parts):
            faulty = replace(faulty, runner_up="", runner_up_confidence=0.0)
            return _told(
                replace(faulty, label=label, confidence=_BY_PART, status="ok"), evidence.reason
            )
        if verdict.status == "unfamiliar":
            return _told(faulty, evidence.reason, "its spectra match no training recording")
        return _told(faulty, evidence.reason)
    if verdict.condition == "healthy" or contradicts(evidence, parts.get(verdict.label, ())):
        overruled = f"otherwise it resembles the {verdict.label} recordings"
        return _told(faulty.without_label(), evidence.reason, overruled)
    return _told(faulty, evidence.reason, f"its spectra match the {verdict.label} recordings")


def contradicts(evidence: Evidence, parts: Sequence[str]) -> bool:
    return bool(parts) and evidence.part in _WORDS and evidence.part not in parts


def _label_of(part: str | None, parts: Mapping[str, Sequence[str]]) -> str | None:
    """The one label of this part, if it says nothing else: frequencies show no size."""
    labels = [label for label, own in parts.items() if part in own]
    if part and len(labels) == 1 and set(_words(labels[0])) <= {*_WORDS[part], *_FILLERS}:
        return labels[0]
    return None


def _told(verdict: Verdict, *reasons: str) -> Verdict:
    return replace(verdict, reason="; ".join(filter(None, reasons)))
