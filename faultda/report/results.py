"""Stored results as one long table, of which every statistic and figure is a function."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from faultda.core.context import UNKNOWN
from faultda.core.errors import listing
from faultda.core.numerics import Array, row_blocks
from faultda.experiment.store import Snapshot, StoredTrial
from faultda.experiment.stored_plan import Plan, PlannedFit, PlannedTask, TrialKey, Variant
from faultda.protocols.metrics import METRICS, Confusion, Metric, counted

_CELL = ["variant", "method", "row", "selection", "source", "target", "data", "expected"]
_TRIAL = ["trial", *METRICS, "seconds", "settings", "draw", "fit", "counts", "truth", "predicted"]
#: The first columns of a row for each trial. Scripts count on their order.
_FIRST = ["method", "source", "target", "trial", "accuracy", "balanced_accuracy", "macro_f1"]
_FIRST += ["seconds", "selection", "settings", "data"]
_ORACLE_NOTE = (
    "Oracle rows chose their settings on each trial's target labels: an upper bound, not a result."
)


@dataclass(frozen=True)
class Results:
    name: str
    stores: Sequence[Snapshot]
    plan: Plan
    metric: str  #: the one that is shown, and that oracle rows chose by
    #: One row for each variant, method and task that was planned.
    cells: pd.DataFrame
    #: One row for each finished trial of a cell.
    trials: pd.DataFrame

    @property
    def folder(self) -> Path:
        return self.stores[0].path.parent

    @property
    def measure(self) -> Metric:
        return METRICS[self.metric]

    @property
    def methods(self) -> list[str]:
        return list(self.cells["method"].unique())

    @property
    def varied_keys(self) -> list[str]:
        return list(self.plan.variants[0].varied)

    @property
    def simulated(self) -> bool:
        return any("simulated" in data.split("+") for data in self.cells["data"].unique())

    @property
    def notes(self) -> list[str]:
        """What must be said wherever these figures appear."""
        variants, shown = self.plan.variants, set(self.cells["row"])
        notes = [*dict.fromkeys(v.protocol for v in variants if v.protocol), *self.plan.credits]
        outdated = {
            row.name: None
            for variant in variants
            for row in variant.rows
            if row.name in shown
            and variant.configured_rows.get(row.name, row.meaning) != row.meaning
        }
        if outdated:
            notes.append(f"From before the latest change of settings or code: {listing(outdated)}.")
        return notes + [_ORACLE_NOTE] * bool((self.cells["selection"] == "oracle").any())

    @property
    def notices(self) -> list[str]:
        """What the draws said of themselves, such as how far windows overlap."""
        draws = [task.draw for variant in self.plan.variants for task in variant.tasks]
        said = (n for store in self.stores for draw in draws for n in store.notices.get(draw, []))
        return list(dict.fromkeys(said))

    def classes(self, variant: int) -> list[str]:
        return self.plan.variants[variant].classes

    def method_choices(self) -> list[str]:
        """Names as tables show them, and as the config gives them."""
        return list(dict.fromkeys([*self.cells["method"], *self.cells["row"]]))

    def only(self, methods: Sequence[str]) -> "Results":
        def chosen(frame: pd.DataFrame) -> pd.DataFrame:
            return frame[frame["method"].isin(methods) | frame["row"].isin(methods)]

        return replace(self, cells=chosen(self.cells), trials=chosen(self.trials))

    def complete_trials(self) -> pd.DataFrame:
        """Without those of a method that lacks some in a variant, whose average would mislead."""
        method = ["variant", "method"]
        expected = self.cells.groupby(method)["expected"].sum()
        finished = self.trials.groupby(method)["trial"].transform("size")
        planned = expected[pd.MultiIndex.from_frame(self.trials[method])].to_numpy()
        return self.trials[finished == planned]

    def labelled(self, frame: pd.DataFrame) -> pd.DataFrame:
        """`frame` for the outside: the experiment's name first, and varied values for `variant`."""
        varied = {
            key: [self.plan.variants[index].varied[key] for index in frame["variant"]]
            for key in self.varied_keys
        }
        result = frame.drop(columns="variant").assign(**varied).reset_index(drop=True)
        result.insert(0, "experiment", self.name)
        return result

    def per_trial(self, predictions: bool = False) -> pd.DataFrame:
        table = self.labelled(self.trials[[*_FIRST, "variant"]])
        for metric in (metric for metric in METRICS if metric not in _FIRST):
            table[metric] = self.trials[metric].to_numpy()
        names = [dict(enumerate(v.classes)) | {UNKNOWN: "unknown"} for v in self.plan.variants]
        for column in ("truth", "predicted") if predictions else ():
            table[column] = [
                [names[variant][code] for code in json.loads(codes)]
                for variant, codes in zip(self.trials["variant"], self.trials[column], strict=True)
            ]
        return table

    def confusion(self, trials: pd.DataFrame) -> Confusion:
        """The sum over trials of one variant. A class is known if it is in any of their tasks."""
        variant, draws = self.plan.variants[trials["variant"].iloc[0]], set(trials["draw"])
        each = _confusion(variant, [t for t in variant.tasks if t.draw in draws], trials["counts"])
        return replace(each, counts=each.counts.sum(axis=0, keepdims=True))


def _confusion(variant: Variant, tasks: Sequence[PlannedTask], tallies: Any) -> Confusion:
    counts = counted(json.loads(f"[{','.join(tallies)}]"), len(variant.classes))
    known = {name for task in tasks for name in task.known}
    masks = ([name in chosen for name in variant.classes] for chosen in (known, variant.healthy))
    return Confusion(counts, *map(np.array, masks))


class _Line(NamedTuple):
    """One line of the table: a row of the config, or one grid point of it."""

    method: str
    row: str
    selection: str
    fits: Sequence[PlannedFit]
    trials: int


def tabulated(
    name: str, stores: Sequence[Snapshot], plan: Plan, metric: str | None, every_point: bool = False
) -> Results:
    """With `every_point`, a search is shown as the sweep that it chose from."""
    metric = metric or plan.metric
    stored = {key: trial for store in reversed(stores) for key, trial in store.trials.items()}
    cells, trials = [], []
    for index, variant in enumerate(plan.variants):
        scores = _scores(variant, stored)
        for line in _lines(variant, every_point):
            for task in variant.tasks:
                cells.append(
                    cell := (index, *line[:3], task.source, task.target, task.data, line.trials)
                )
                for number in range(1, line.trials + 1):
                    keys = [(task.draw, fit.key, number) for fit in line.fits]
                    if (place := _choose(line.selection, keys, stored, scores, metric)) is None:
                        continue
                    seconds = round(sum(stored[key].seconds for key in keys), 6)
                    best, settings = stored[keys[place]], point_text(line.fits[place].point)
                    found = best.draw, best.fit, best.counts, best.truth, best.predicted
                    trials.append((*cell, number, *scores[keys[place]], seconds, settings, *found))
    frame = pd.DataFrame(trials, columns=_CELL + _TRIAL).astype(dict.fromkeys(METRICS, float))
    return Results(name, stores, plan, metric, pd.DataFrame(cells, columns=_CELL), frame)


def point_text(point: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}={value}" for key, value in point.items())


def _scores(variant: Variant, stored: Mapping[TrialKey, StoredTrial]) -> dict[TrialKey, Array]:
    """Every metric of every stored trial, a task at a time."""
    scores: dict[TrialKey, Any] = {}
    for task in variant.tasks:
        keys = [key for key in variant.trial_keys(variant.rows, [task]) if key in stored]
        for block in row_blocks(len(keys), len(variant.classes) ** 2):
            confusion = _confusion(variant, [task], (stored[key].counts for key in keys[block]))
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
                yield _Line(name, row.name, "sweep", [fit], row.trials)
            seen.add(keys)
        else:
            unmarked = row.selection == "oracle" and "oracle" not in row.name.lower()
            name = row.name + " (oracle)" * unmarked
            yield _Line(name, row.name, row.selection, row.fits, row.trials)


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
        merits: list[Any] = [stored[key].label_free_score for key in keys]
        return None if None in merits else merits.index(max(merits))
    return 0
