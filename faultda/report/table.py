"""`faultda table` and `faultda runs`, in one of five formats."""

import json
from collections.abc import Iterable, Sequence

import pandas as pd

from faultda.core.text import as_csv
from faultda.experiment.store import Snapshot
from faultda.report.layout import Grid, TableOptions, grids
from faultda.report.render import RENDERERS
from faultda.report.results import Results
from faultda.report.runs import runs_frame, runs_grid
from faultda.report.statistics import class_recalls, method_scores, task_scores
from faultda.report.summary import Summary

FLAT_FORMATS = ("csv", "json")


def format_table(experiments: Sequence[Results], options: TableOptions, form: str) -> str:
    if options.summary:
        summary = Summary.of(experiments)
        if form in FLAT_FORMATS:
            return _flat([(summary.frame(), summary.notes)], form)
        return _drawn([([summary.grid()], summary.notes)], form)
    if form in FLAT_FORMATS:
        return _flat(((_frame(results, options), results.notes) for results in experiments), form)
    return _drawn(((grids(results, options), results.notes) for results in experiments), form)


def format_runs(stores: Sequence[Snapshot], form: str) -> str:
    if form in FLAT_FORMATS:
        return _flat(((runs_frame(store), []) for store in stores), form)
    return _drawn((([runs_grid(store)], []) for store in stores), form)


def _drawn(sections: Iterable[tuple[list[Grid], list[str]]], form: str) -> str:
    draw_grid, draw_note = RENDERERS[form]
    parts: list[str] = []
    for tables, closing in sections:
        notes = [note for grid in tables for note in grid.notes] + closing
        parts += map(draw_grid, tables)
        parts += [("\n" if form == "text" else "\n\n").join(map(draw_note, notes))] * bool(notes)
    return "\n\n".join(parts)


def _flat(sections: Iterable[tuple[pd.DataFrame, list[str]]], form: str) -> str:
    if form == "csv":
        return as_csv(pd.concat([frame for frame, _ in sections]))
    records = [
        record | {"notes": notes}
        for frame, notes in sections
        for record in frame.astype(object).where(frame.notna(), None).to_dict("records")
    ]
    return json.dumps(records, indent=1, ensure_ascii=False)


def _frame(results: Results, options: TableOptions) -> pd.DataFrame:
    """One flat table: a row for each trial, each class, or each task with its method's totals."""
    if options.per_trial:
        return results.per_trial()
    if options.per_class:
        data = "+".join(results.cells["data"].unique())
        return results.labelled(class_recalls(results).assign(data=data))
    cells = task_scores(results).assign(metric=results.metric)
    totals = method_scores(results, options.baseline)
    totals = totals.drop(columns=["selection", "trials", "expected", "tasks"])
    columns = ["method", "source", "target", "metric", "mean", "std", "trials", "expected"]
    merged = cells[[*columns, "selection", "data", "variant"]].merge(totals)
    return results.labelled(merged.rename(columns={"trials": "finished"}))
