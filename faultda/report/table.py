"""`faultda table`: the results of one or more experiments in one of five formats."""

import json
from collections.abc import Sequence
from typing import Any

import pandas as pd

from faultda.core.text import as_csv
from faultda.report.layout import TableOptions, grids
from faultda.report.render import RENDERERS
from faultda.report.results import Results
from faultda.report.statistics import class_recalls, method_scores, task_scores


def format_table(experiments: Sequence[Results], options: TableOptions, form: str) -> str:
    if form == "csv":
        return as_csv(pd.concat([_frame(results, options) for results in experiments]))
    if form == "json":
        records = [record for r in experiments for record in _records(_frame(r, options), r)]
        return json.dumps(records, indent=1, ensure_ascii=False)
    draw_grid, draw_note = RENDERERS[form]
    parts: list[str] = []
    for results in experiments:
        tables = grids(results, options)
        notes = [note for grid in tables for note in grid.notes] + results.notes
        parts += map(draw_grid, tables)
        parts += [("\n" if form == "text" else "\n\n").join(map(draw_note, notes))] * bool(notes)
    return "\n\n".join(parts)


def _frame(results: Results, options: TableOptions) -> pd.DataFrame:
    """One flat table: a row for each trial, each class, or each task with its method's totals."""
    if options.per_trial:
        return results.per_trial()
    if options.per_class:
        data = "+".join(results.cells["data"].unique())
        return results.labelled(class_recalls(results).assign(data=data))
    cells = task_scores(results, options.metric).assign(metric=options.metric)
    totals = method_scores(results, options.metric, options.baseline)
    totals = totals.drop(columns=["selection", "trials", "expected", "tasks"])
    columns = ["method", "source", "target", "metric", "mean", "std", "trials", "expected"]
    merged = cells[[*columns, "selection", "data", "variant"]].merge(totals)
    return results.labelled(merged.rename(columns={"trials": "finished"}))


def _records(frame: pd.DataFrame, results: Results) -> list[dict[Any, Any]]:
    plain = frame.astype(object).where(frame.notna(), None)
    return [record | {"notes": results.notes} for record in plain.to_dict("records")]
