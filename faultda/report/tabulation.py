"""From a plan and its stored trials to the long table: scores, and each search's choice."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from faultda.core.numerics import Array, row_blocks
from faultda.experiment.store import Snapshot, StoredTrial, label_free_choice
from faultda.experiment.stored_plan import Plan, PlannedFit, PlannedRow, TrialKey, Variant
from faultda.protocols.metrics import METRICS
from faultda.report.results import Results, confusion_of, point_text

_CELL = ["variant", "method", "row", "selection", "source", "target", "data", "expected"]
_TRIAL = ["trial", *METRICS, "seconds", "settings", "draw", "fit", "counts", "truth", "predicted"]


class _Line(NamedTuple):
    """One line of the table: a row of the config, or one grid point of it."""

    method: str
    row: PlannedRow
    selection: str
    fits: Sequence[PlannedFit]


def tabulated(
    name: str, stores: Sequence[Snapshot], plan: Plan, metric: str | None, every_point: bool = False
) -> Results:
    """With `every_point`, a search is shown as the sweep that it chose from."""
    metric = metric or plan.metric
    stored = plan.among({key: trial for s in reversed(stores) for key, trial in s.trials.items()})
    cells, trials = [], []
    for index, variant in enumerate(plan.variants):
        scores = _scores(variant, stored)
        for line in _distinct(_lines(variant, every_point)):
            for task in variant.tasks:
                names, expected = (line.method, line.row.name), line.row.trials_of(task)
                cell = index, *names, line.selection, task.source, task.target, task.data, expected
                cells.append(cell)
                for number in range(1, expected + 1):
                    keys = [(task.draw, fit.key, number) for fit in line.fits]
                    if (place := _choose(line.selection, keys, stored, scores, metric)) is None:
                        continue
                    seconds = round(sum(stored[key].seconds for key in keys), 6)
                    best, settings = stored[keys[place]], point_text(line.fits[place].point)
                    found = best.draw, best.fit, best.counts, best.truth, best.predicted
                    trials.append((*cell, number, *scores[keys[place]], seconds, settings, *found))
    frame = pd.DataFrame(trials, columns=_CELL + _TRIAL).astype(dict.fromkeys(METRICS, float))
    return Results(name, stores, plan, metric, pd.DataFrame(cells, columns=_CELL), frame)


def _scores(variant: Variant, stored: Mapping[TrialKey, StoredTrial]) -> dict[TrialKey, Array]:
    """Every metric of every stored trial, a task at a time."""
    scores: dict[TrialKey, Any] = {}
    for task in variant.tasks:
        keys = [key for key in variant.trial_keys(variant.rows, [task]) if key in stored]
        for block in row_blocks(len(keys), len(variant.classes) ** 2):
            confusion = confusion_of(variant, [task], (stored[key].counts for key in keys[block]))
            values = np.column_stack([metric(confusion) for metric in METRICS.values()])
            scores |= zip(keys[block], values.tolist(), strict=True)
    return scores


def _lines(variant: Variant, every_point: bool) -> Iterator[_Line]:
    seen = set()
    for row in variant.rows:
        if row.selection == "all" or (every_point and row.selection != "fixed"):
            keys = tuple(fit.key for fit in row.fits)
            for fit in row.fits if row.selection == "all" or keys not in seen else ():
                name = f"{row.name} ({point_text(fit.point)})"
                yield _Line(name, row, "sweep", [fit])
            seen.add(keys)
        else:
            unmarked = row.selection == "oracle" and "oracle" not in row.name.lower()
            name = row.name + " (oracle)" * unmarked
            yield _Line(name, row, row.selection, row.fits)


def _distinct(lines: Iterable[_Line]) -> Iterator[_Line]:
    """Two grid points may be written alike, as two lambdas are."""
    uses: Counter[str] = Counter()
    for line in lines:
        uses[line.method] += 1
        yield line._replace(method=line.method + f" #{uses[line.method]}" * (uses[line.method] > 1))


def _choose(
    selection: str,
    keys: Sequence[TrialKey],
    stored: Mapping[TrialKey, StoredTrial],
    scores: Mapping[TrialKey, Array],
    metric: str,
) -> int | None:
    """A trial counts once all its grid points are in. Ties go to the earliest point."""
    if not all(key in stored for key in keys):
        return None
    if selection == "oracle":
        column, sign = list(METRICS).index(metric), METRICS[metric].sign
        return int(np.argmax([sign * scores[key][column] for key in keys]))
    if selection == "label-free":
        return label_free_choice([stored[key] for key in keys])
    return 0
