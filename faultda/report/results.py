"""Stored results as one long table, of which every statistic and figure is a function."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from faultda.core.context import UNKNOWN
from faultda.core.errors import listing
from faultda.experiment.store import Snapshot
from faultda.experiment.stored_plan import Plan, PlannedTask, Variant
from faultda.protocols.metrics import METRICS, Confusion, Metric, counted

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
        names = [
            dict(enumerate(v.classes)) | {UNKNOWN: _no_class(v.classes)} for v in self.plan.variants
        ]
        for column in ("truth", "predicted") if predictions else ():
            table[column] = [
                [names[variant][code] for code in json.loads(codes)]
                for variant, codes in zip(self.trials["variant"], self.trials[column], strict=True)
            ]
        return table

    def confusion(self, trials: pd.DataFrame) -> Confusion:
        """The sum over trials of one variant. A class is known if it is in any of their tasks."""
        variant, draws = self.plan.variants[trials["variant"].iloc[0]], set(trials["draw"])
        each = confusion_of(
            variant, [t for t in variant.tasks if {t.draw, t.other_draw} & draws], trials["counts"]
        )
        return replace(each, counts=each.counts.sum(axis=0, keepdims=True))


def confusion_of(
    variant: Variant, tasks: Sequence[PlannedTask], tallies: Iterable[str]
) -> Confusion:
    counts = counted(list(tallies), len(variant.classes))
    known = {name for task in tasks for name in task.known}
    masks = ([name in chosen for name in variant.classes] for chosen in (known, variant.healthy))
    return Confusion(counts, *map(np.array, masks))


def point_text(point: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}={value}" for key, value in point.items())


def _no_class(classes: Sequence[str]) -> str:
    return "(unknown)" if "unknown" in classes else "unknown"
