"""Adapting to recordings that come from one machine at one time.

A change of speed or load spoils every match alike. Where a batch holds several labels, each one's
best recording shows how good a match can be under these conditions, and which labels are taken.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from faultda.core.numerics import Array
from faultda.diagnosis.case import Case
from faultda.diagnosis.examiner import Finding
from faultda.diagnosis.judge import judge
from faultda.diagnosis.likeness import Distances
from faultda.diagnosis.references import Match, matched
from faultda.diagnosis.verdict import UNKNOWN

#: Recordings within this ratio of speeds count as one working condition.
_SAME_SPEED = 1.1
#: With fewer labels than this, a batch says nothing of its conditions.
_FEWEST = 3
#: A label that a file gains needs this confidence.
_SURE = 0.55
# The rest are log odds, chosen on the spur gears.
#: What a match is worth under familiar conditions, and the most that a batch may add to one.
_USUAL, _MOST = 3.0, 2.5
#: A recording is as good as its label's best within this cost.
_AS_GOOD = 0.5
#: Against a label that a better recording has taken.
_TAKEN = 1.5


def adapted(findings: Sequence[Finding]) -> list[Finding]:
    """Only a recording without a label can gain one, so no fault is outvoted."""
    result = list(findings)
    for cases in _conditions(findings):
        for at, match in _rematched(cases).items():
            alone = findings[at].verdict
            verdict = alone if alone.label != UNKNOWN else judge(replace(cases[at], match=match))
            cleared = alone.condition == "faulty" and verdict.condition != "faulty"
            if alone.label != verdict.label and verdict.confidence >= _SURE and not cleared:
                reason = f"beside the other files, {verdict.reason}"
                result[at] = replace(findings[at], verdict=replace(verdict, reason=reason))
    return result


def _conditions(findings: Sequence[Finding]) -> list[dict[int, Case]]:
    cases = {at: f.case for at, f in enumerate(findings) if f.case and f.verdict.status != "idle"}
    groups: dict[object, dict[int, Case]] = defaultdict(dict)
    slowest = 0.0
    for at, case in sorted(cases.items(), key=lambda item: float(item[1].new.shaft_hz)):
        if case.new.shaft_hz > _SAME_SPEED * slowest:
            slowest = float(case.new.shaft_hz)
        groups[slowest, case.new.grid.bin_hz, len(case.new.grid.tones)][at] = case
    return list(groups.values())


def _rematched(cases: dict[int, Case]) -> dict[int, Match]:
    """Better founded matches, for those recordings that are the best of their label."""
    codes = next(iter(cases.values())).references.codes
    best = _best_of_each({at: case.match for at, case in cases.items()}, codes)
    if len(best) < _FEWEST:
        return {}
    # A training recording that draws the other labels' recordings too owes that to the conditions.
    distances = np.array([match.comparison.distances for match in best.values()])
    pull = distances.mean(axis=0, where=np.array([[codes != code] for code in best]))
    pull -= pull.mean(axis=1, keepdims=True)
    matches = {at: _without(pull, case.match, codes) for at, case in cases.items()}

    best = _best_of_each(matches, codes)
    shortfall = np.clip(_USUAL - np.median([match.odds for match in best.values()]), 0, _MOST)
    bonus = shortfall * len(best) / len(set(codes))
    found = {}
    for at, match in matches.items():
        code = codes[match.nearest[0]]
        if match.costs.min() <= best[code].costs.min() + _AS_GOOD:
            costs = match.costs + _TAKEN * (np.isin(codes, list(best)) & (codes != code))
            found[at] = replace(match, costs=costs, prior=match.prior + bonus)
    return found


def _best_of_each(matches: dict[int, Match], codes: Array) -> dict[int, Match]:
    """One recording speaks for each label, however many the batch holds of it."""
    worst_first = sorted(matches.values(), key=lambda match: -match.costs.min())
    return {codes[match.nearest[0]]: match for match in worst_first}


def _without(pull: Array, match: Match, codes: Array) -> Match:
    distances = Distances(*(np.array(match.comparison.distances) - pull))
    return matched(match.comparison._replace(distances=distances), codes)
