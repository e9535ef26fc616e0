"""Adapting to recordings that come from one machine at one time.

A change of speed or load moves every label's spectra alike. Where a batch holds several labels,
the others show a doubtful recording how far it has been moved.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from faultda.diagnosis.examiner import Finding
from faultda.diagnosis.judge import Case, judge
from faultda.diagnosis.verdict import UNKNOWN

#: Recordings within this ratio of speeds count as one working condition.
_SAME_SPEED = 1.1
_ROUNDS = 3
_MOVED = ("floor", "bursts")


def adapted(findings: Sequence[Finding]) -> list[Finding]:
    """Only a recording without a label can gain one, so no fault is outvoted."""
    result = list(findings)
    for places in _conditions(findings):
        cases = [case for at in places if (case := findings[at].case)]
        for at, case in zip(places, _moved_back(cases), strict=True):
            alone, verdict = findings[at].verdict, judge(case)
            cleared = alone.condition == "faulty" and verdict.condition != "faulty"
            if alone.label == UNKNOWN != verdict.label and not cleared:
                reason = f"adapted to the other files, {verdict.reason}"
                result[at] = replace(findings[at], verdict=replace(verdict, reason=reason))
    return result


def _conditions(findings: Sequence[Finding]) -> list[list[int]]:
    cases = {at: f.case for at, f in enumerate(findings) if f.case and f.verdict.status != "idle"}
    groups, slowest = defaultdict(list), 0.0
    for at, case in sorted(cases.items(), key=lambda item: float(item[1].profile.shaft_hz)):
        if case.profile.shaft_hz > _SAME_SPEED * slowest:
            slowest = float(case.profile.shaft_hz)
        groups[slowest, id(case.references), len(case.grid.tones)].append(at)
    return list(groups.values())


def _moved_back(cases: Sequence[Case]) -> list[Case]:
    moved = list(cases)
    for _ in range(_ROUNDS):
        # One recording speaks for each label, however many the batch holds of it.
        order = sorted(range(len(cases)), key=lambda at: moved[at].match.known)
        speakers = {moved[at].ranking[0]: at for at in order}
        shifts = {
            label: _shift(cases[at], moved[at].match.nearest[0]) for label, at in speakers.items()
        }
        moved = [
            _less(case, [shift for label, shift in shifts.items() if label != now.ranking[0]])
            for case, now in zip(cases, moved, strict=True)
        ]
    return moved


def _shift(case: Case, reference: int) -> dict[str, np.ndarray]:
    old = case.references.views(case.grid).profile.take(reference)
    return {name: getattr(case.profile, name) - getattr(old, name) for name in _MOVED}


def _less(case: Case, shifts: Sequence[dict[str, np.ndarray]]) -> Case:
    """Shrunk as if one more recording had not moved at all."""
    if len(shifts) < 2:
        return case
    spectra = {
        name: getattr(case.profile, name) - sum(shift[name] for shift in shifts) / (len(shifts) + 1)
        for name in _MOVED
    }
    return replace(case, profile=case.profile._replace(**spectra))
