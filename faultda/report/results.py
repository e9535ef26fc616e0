"""Stored results as one long table, of which every statistic and figure is a function."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from faultda.core.errors import InputError
from faultda.core.names import find_names
from faultda.experiment.store import FILE_NAME, Snapshot, Store, StoredTrial

METRICS = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "macro_f1": "Macro-F1",
}
_CELL = ["variant", "method", "row", "selection", "source", "target", "data", "expected"]
_TRIAL = ["trial", *METRICS, "seconds", "settings", "fit", "truth", "predicted"]
_ORACLE_NOTE = (
    "Oracle rows chose their settings on each trial's target labels: an upper bound, not a result."
)


@dataclass(frozen=True)
class Results:
    folder: Path
    plan: dict[str, Any]
    started: str
    notices: list[str]
    #: One row for each variant, method and task that was planned.
    cells: pd.DataFrame
    #: One row for each finished trial of a cell.
    trials: pd.DataFrame

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def methods(self) -> list[str]:
        return list(self.cells["method"].unique())

    @property
    def varied_keys(self) -> list[str]:
        return list(self.plan["variants"][0]["varied"])

    @property
    def simulated(self) -> bool:
        return any("simulated" in data.split("+") for data in self.cells["data"].unique())

    @property
    def notes(self) -> list[str]:
        """What must be said wherever these figures appear."""
        oracle = (self.cells["selection"] == "oracle").any()
        return self.plan["credits"] + [_ORACLE_NOTE] * bool(oracle)

    def classes(self, variant: int) -> list[str]:
        return self.plan["variants"][variant]["classes"]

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
        variants = self.plan["variants"]
        varied = {
            key: [variants[index]["varied"][key] for index in frame["variant"]]
            for key in self.varied_keys
        }
        result = frame.drop(columns="variant").assign(**varied).reset_index(drop=True)
        result.insert(0, "experiment", self.name)
        return result

    def per_trial(self, predictions: bool = False) -> pd.DataFrame:
        columns = ["method", "source", "target", "trial", *METRICS, "seconds"]
        table = self.labelled(self.trials[[*columns, "selection", "settings", "data", "variant"]])
        for column in ("truth", "predicted") if predictions else ():
            table[column] = [
                [self.classes(variant)[code] for code in json.loads(codes)]
                for variant, codes in zip(self.trials["variant"], self.trials[column], strict=True)
            ]
        return table

    def confusion(self, trials: pd.DataFrame) -> np.ndarray:
        """Counts summed over trials of one variant: true classes down, predicted across."""
        size = len(self.classes(trials["variant"].iloc[0]))
        truth, predicted = (
            np.concatenate([json.loads(codes) for codes in trials[column]])
            for column in ("truth", "predicted")
        )
        return np.bincount(truth * size + predicted, minlength=size**2).reshape(size, size)


def load_results(
    path: str | Path, methods: str | Sequence[str] | None = None, every_point: bool = False
) -> list[Results]:
    """The experiment in a folder, or those in the folders inside it."""
    path = Path(path).absolute()
    if path.name == FILE_NAME:
        path = path.parent
    stores = [path / FILE_NAME] if (path / FILE_NAME).exists() else path.glob(f"*/{FILE_NAME}")
    snapshots = {file.parent.resolve(): Store(file.parent).read() for file in sorted(stores)}
    found = [from_snapshot(f, s, every_point) for f, s in snapshots.items() if s.plan is not None]
    if not found:
        raise InputError(f"no results in {path}. Give a folder that `faultda run` wrote.")
    if methods is None:
        return found
    names = find_names("method", methods, {n: 0 for r in found for n in r.method_choices()})
    return [narrow for results in found if len((narrow := results.only(names)).cells)]


def from_snapshot(folder: Path, snapshot: Snapshot, every_point: bool = False) -> Results:
    """With `every_point`, a search is shown as the sweep that it chose from."""
    assert snapshot.plan is not None
    cells, trials, notices = [], [], []
    for index, variant in enumerate(snapshot.plan["variants"]):
        for method, row, selection, fits in _methods(variant["rows"], every_point):
            for task in variant["tasks"]:
                places = task["source"], task["target"], task["data"]
                cells.append(cell := (index, method, row, selection, *places, variant["trials"]))
                for number in range(1, variant["trials"] + 1):
                    points = [snapshot.trials.get((task["draw"], f["key"], number)) for f in fits]
                    if chosen := _choose(selection, fits, points):
                        trials.append((*cell, number, *chosen))
        notices += [n for task in variant["tasks"] for n in snapshot.notices.get(task["draw"], [])]
    return Results(
        folder,
        snapshot.plan,
        snapshot.started,
        list(dict.fromkeys(notices)),
        pd.DataFrame(cells, columns=_CELL),
        pd.DataFrame(trials, columns=_CELL + _TRIAL).astype(dict.fromkeys(METRICS, float)),
    )


def point_text(point: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}={value}" for key, value in point.items())


def _methods(
    rows: Sequence[Mapping[str, Any]], every_point: bool
) -> Iterator[tuple[str, str, str, Sequence[Mapping[str, Any]]]]:
    """The name shown, the config's name, the selection and the fits of each table row."""
    seen = set()
    for row in rows:
        name, selection, fits = row["name"], row["selection"], row["fits"]
        if selection == "all" or (every_point and selection != "fixed"):
            keys = tuple(fit["key"] for fit in fits)
            for fit in fits if selection == "all" or keys not in seen else ():
                yield f"{name} ({point_text(fit['point'])})", name, "sweep", [fit]
            seen.add(keys)
        elif selection == "oracle" and "oracle" not in name.lower():
            yield f"{name} (oracle)", name, selection, fits
        else:
            yield name, name, selection, fits


def _choose(
    selection: str, fits: Sequence[Mapping[str, Any]], points: Sequence[StoredTrial | None]
) -> tuple[Any, ...] | None:
    """A trial counts once all its grid points are in. Ties go to the earliest point."""
    finished = [point for point in points if point is not None]
    merits: list[Any] = [
        point.label_free_score if selection == "label-free" else point.accuracy
        for point in finished
    ]
    if len(finished) < len(points) or None in merits:
        return None
    place = merits.index(max(merits))
    best, seconds = finished[place], round(sum(point.seconds for point in finished), 6)
    scores = (getattr(best, metric) for metric in METRICS)
    return (
        *scores,
        seconds,
        point_text(fits[place]["point"]),
        best.fit,
        best.truth,
        best.predicted,
    )
