"""Results as titled grids of text, whatever format then draws them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from faultda.protocols.metrics import METRICS
from faultda.report.results import Results
from faultda.report.significance import LEVEL, fewest_tasks
from faultda.report.statistics import class_recalls, method_scores, task_scores

ABSENT = "-"


@dataclass(frozen=True)
class Grid:
    title: str
    header: list[str]
    rows: list[list[str]]
    label_columns: int  #: this many leading columns hold names, and the rest numbers
    best: set[tuple[int, int]] = field(default_factory=set)  #: (row, column) to stress
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class TableOptions:
    baseline: str | None = None
    per_class: bool = False
    per_trial: bool = False
    summary: bool = False


def grids(results: Results, options: TableOptions) -> list[Grid]:
    if options.per_trial:
        return [_trial_grid(results)]
    if options.per_class:
        return [class_grid(results)]
    return [
        task_grid(results),
        summary_grid(results, options.baseline),
    ]


def task_grid(results: Results) -> Grid:
    """The MRMI paper's Table 3: source and method down, target across."""
    cells = task_scores(results)
    sources = list(cells["source"].unique())
    cells = cells.sort_values(
        ["variant", "source"],
        key=lambda column: column.map(sources.index) if column.name == "source" else column,
        kind="stable",
    )
    cells["score"] = results.measure.sign * cells["mean"].where(
        cells["trials"] == cells["expected"]
    )
    domains = list(results.plan.variants[0].domains)
    targets = sorted(
        cells["target"].unique(), key=lambda t: domains.index(t) if t in domains else 0
    )
    trials = " to ".join(map(str, sorted({cells["expected"].min(), cells["expected"].max()})))
    summary = "one trial" if trials == "1" else f"mean ± standard deviation of {trials} trials"
    title = f"{results.name}: {results.measure.name} (%), {summary}"
    # Where each source has a target of its own, as in folds, that layout would be one diagonal.
    if 2 < len(sources) == len(cells[["source", "target"]].drop_duplicates()):
        cells["task"] = cells["source"] + " → " + cells["target"]
        grid = _pivot(results, cells, ["method"], "task", list(cells["task"].unique()), _score_text)
        return replace(grid, title=title)
    grid = _pivot(results, cells, ["source", "method"], "target", targets, _score_text)
    header = [*grid.header[: grid.label_columns], *(f"→ {target}" for target in targets)]
    return Grid(title, header, grid.rows, grid.label_columns, grid.best)


def _score_text(cell: dict[str, Any]) -> str:
    if not cell["trials"]:
        return f"(0/{cell['expected']})"
    if pd.isna(cell["mean"]):
        return ABSENT
    spread = f" ± {cell['std']:.2f}" if cell["trials"] > 1 else ""
    count = f" ({cell['trials']}/{cell['expected']})" if cell["trials"] < cell["expected"] else ""
    return f"{cell['mean']:.2f}{spread}{count}"


def class_grid(results: Results) -> Grid:
    recalls = class_recalls(results).merge(
        results.cells[["variant", "method", "selection"]].drop_duplicates()
    )
    recalls["score"] = recalls["recall"]
    ordered = (name for variant in results.plan.variants for name in variant.classes)
    classes = [name for name in dict.fromkeys(ordered) if name in set(recalls["class"])]
    grid = _pivot(results, recalls, ["method"], "class", classes, lambda c: f"{c['recall']:.1f}")
    partial = len(results.trials) < results.cells["expected"].sum()
    notes = (
        ["Some trials are missing, so methods are not averaged over the same ones."]
        if partial
        else []
    )
    title = f"{results.name}: recall (%) of each class, averaged over tasks"
    return Grid(title, grid.header, grid.rows, grid.label_columns, grid.best, notes)


def _pivot(
    results: Results,
    cells: pd.DataFrame,
    down: list[str],
    across: str,
    columns: Sequence[str],
    text: Callable[[dict[str, Any]], str],
) -> Grid:
    """`down` ends with the method; the best is marked among methods that share the rest."""
    winners = _winners(cells, ["variant", *down[:-1], across])
    labels = len(results.varied_keys) + len(down)
    rows: dict[tuple[Any, ...], tuple[int, list[str]]] = {}
    best = set()
    for cell, wins in zip(cells.to_dict("records"), winners, strict=True):
        names = [cell[key] for key in down]
        blank = [*_varied(results, cell["variant"]), *names, *[ABSENT] * len(columns)]
        place, row = rows.setdefault((cell["variant"], *names), (len(rows), blank))
        row[column := labels + columns.index(cell[across])] = text(cell)
        if wins:
            best.add((place, column))
    header = [*results.varied_keys, *(key.capitalize() for key in down), *columns]
    return Grid("", header, [row for _, row in rows.values()], labels, best)


def _winners(cells: pd.DataFrame, within: list[str]) -> list[bool]:
    """An oracle saw the answers, so it cannot win."""
    fair = cells["score"].where(cells["selection"] != "oracle").round(2)
    return list(fair == fair.groupby([cells[key] for key in within]).transform("max"))


def _varied(results: Results, variant: int) -> list[str]:
    return [str(value) for value in results.plan.variants[variant].varied.values()]


def summary_grid(results: Results, baseline: str | None = None) -> Grid:
    scores = method_scores(results, baseline)
    header = [*results.varied_keys, "Method", "Average", "Mean rank", "Trials"]
    labels, notes, rows = len(results.varied_keys) + 1, [], []
    for row in scores.to_dict("records"):
        count = f"{row['trials']}" + f"/{row['expected']}" * (row["trials"] < row["expected"])
        numbers = [number_text(row["average"], ".2f"), number_text(row["mean_rank"], ".2f"), count]
        compared = [] if baseline is None else _comparison(row)
        rows.append([*_varied(results, row["variant"]), row["method"], *numbers, *compared])
    if (scores["trials"] < scores["expected"]).any():
        notes.append("A method with missing trials gets no average and no rank.")
    if results.trials[results.metric].isna().any():
        notes.append(f"{results.measure.title} applies only to tasks with {results.measure.needs}.")
    if baseline is not None:
        header += ["Difference", "95% interval", "p (Holm)"]
        notes.append(_test_note(baseline, scores))
    tasks = "/".join(map(str, scores["tasks"].unique()))
    winners = _winners(scores.assign(score=results.measure.sign * scores["average"]), ["variant"])
    best = {(place, labels) for place, wins in enumerate(winners) if wins}
    return Grid(
        f"Average over {tasks} task{'s' * (tasks != '1')}", header, rows, labels, best, notes
    )


def _comparison(row: dict[str, Any]) -> list[str]:
    known = not pd.isna(row["ci_low"])
    interval = f"{row['ci_low']:+.2f} to {row['ci_high']:+.2f}" if known else ABSENT
    return [number_text(row["difference"], "+.2f"), interval, number_text(row["p_holm"], ".4f")]


def _test_note(baseline: str, scores: pd.DataFrame) -> str:
    tasks, compared = scores["tasks"].min(), scores.groupby("variant")["difference"].count().max()
    note = f"Differences are from {baseline}, paired by task."
    if tasks < fewest_tasks():
        return (
            f"{note} Too few tasks for a Wilcoxon test: {tasks}, where it needs {fewest_tasks()}."
        )
    note += " p is from an exact two-sided Wilcoxon test across tasks, with Holm's correction."
    if tasks < fewest_tasks(compared):
        note += (
            f" With {tasks} tasks and {compared} comparisons no result can reach {LEVEL}: that "
            f"needs {fewest_tasks(compared)} tasks, or fewer methods (--methods)."
        )
    return note


def number_text(value: float, form: str) -> str:
    return ABSENT if pd.isna(value) else format(value, form)


def _trial_grid(results: Results) -> Grid:
    names, table = [*results.varied_keys, "method", "source", "target"], results.per_trial()
    metrics = [m for m in METRICS if m == results.metric or table[m].notna().any()]
    rows = [
        [
            *(str(t[key]) for key in (*names, "trial")),
            *(number_text(t[m], ".2f") for m in (*metrics, "seconds")),
        ]
        for t in table.to_dict("records")
    ]
    header = [*results.varied_keys, "Method", "Source", "Target", "Trial"]
    header += [*(METRICS[metric].title for metric in metrics), "Seconds"]
    return Grid(f"{results.name}: every trial (%)", header, rows, len(names))


def sampling_grid(results: Results) -> Grid:
    """Windows of each class in each domain; variants that sample alike are listed once."""
    variants = results.plan.variants
    classes = list(dict.fromkeys(name for variant in variants for name in variant.classes))
    samplings = [{name: domain.counts for name, domain in v.domains.items()} for v in variants]
    differ = any(sampling != samplings[0] for sampling in samplings)
    keys = results.varied_keys if differ else []
    rows = [
        [
            *(_varied(results, index) if differ else []),
            domain,
            *(str(counts.get(name, 0)) for name in classes),
            str(sum(counts.values())),
        ]
        for index, sampling in enumerate(samplings if differ else samplings[:1])
        for domain, counts in sampling.items()
    ]
    return Grid("Windows in each trial", [*keys, "Domain", *classes, "Total"], rows, len(keys) + 1)
