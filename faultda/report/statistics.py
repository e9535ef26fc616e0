"""Means, ranks and paired comparisons. The unit of a test is the task: its trials reuse the same
recordings, so they are not independent."""

import numpy as np
import pandas as pd

from faultda.core.errors import InputError, located
from faultda.core.names import find_name
from faultda.report.results import Results
from faultda.report.significance import fewest_tasks, holm, margin, wilcoxon

_METHOD = ["variant", "method"]
_TASK = ["source", "target"]


def task_scores(results: Results) -> pd.DataFrame:
    """Each planned cell with the mean, standard deviation and count of its finished trials."""
    grouped = results.trials.groupby(_METHOD + _TASK, sort=False)[results.metric]
    measured = grouped.agg(mean="mean", std="std", trials="size").reset_index()
    cells = results.cells.merge(measured.astype({"variant": int}), how="left", on=_METHOD + _TASK)
    return cells.fillna({"trials": 0}).astype({"trials": int})


def task_means(cells: pd.DataFrame) -> pd.DataFrame:
    """The tasks that the metric applies to, by the methods that have all their trials."""
    unfinished = cells.loc[cells["trials"] < cells["expected"], "method"].unique()
    means = cells.pivot(index=_TASK, columns="method", values="mean").dropna(how="all")
    return means.drop(columns=unfinished).round(9)


def ranked(merits: pd.DataFrame) -> pd.DataFrame:
    """1 for the highest of each row. Rounded, so that equal sums in another order still tie."""
    return merits.round(9).rank(axis=1, ascending=False)


def method_scores(results: Results, baseline: str | None = None) -> pd.DataFrame:
    """One row for each variant and method. One with missing trials gets no average or rank."""
    cells = task_scores(results)
    if baseline is not None:
        baseline = _shown_name(results, baseline)
    tables = []
    for _, variant in cells.groupby("variant", sort=False):
        table = variant.groupby("method", sort=False).agg(
            variant=("variant", "first"),
            selection=("selection", "first"),
            trials=("trials", "sum"),
            expected=("expected", "sum"),
        )
        means = task_means(variant)
        table["average"] = means.mean()
        table["mean_rank"] = ranked(results.measure.sign * means).mean()
        table["tasks"] = len(means)
        if baseline is not None:
            table = table.join(paired_differences(means, baseline))
        tables.append(table.reset_index())
    return pd.concat(tables, ignore_index=True)


def _shown_name(results: Results, name: str) -> str:
    with located(results.name):
        found = find_name("baseline", name, results.method_choices())
    shown = [found] if found in results.methods else results.only([found]).methods
    if len(shown) > 1:
        raise InputError(f"the baseline '{name}' is a sweep; name one point, such as '{shown[0]}'.")
    return shown[0]


def paired_differences(means: pd.DataFrame, baseline: str) -> pd.DataFrame:
    """From tasks × methods: each method's difference, its 95% t interval, and Wilcoxon's p."""
    columns = ["difference", "ci_low", "ci_high", "p_value"]
    table = pd.DataFrame(columns=columns, dtype=float)
    for method in means.columns.drop(baseline) if baseline in means and len(means) else ():
        gaps = (means[method] - means[baseline]).round(9).to_numpy()
        p_value = wilcoxon(gaps) if len(gaps) >= fewest_tasks() else np.nan
        table.loc[method] = [mean := gaps.mean(), mean - margin(gaps), mean + margin(gaps), p_value]
    return table.assign(p_holm=holm(table["p_value"].to_numpy()))


def class_recalls(results: Results) -> pd.DataFrame:
    """Each class's recall in percent, averaged over the tasks whose target has the class."""
    rows = []
    for (variant, method, *_), trials in results.trials.groupby(_METHOD + _TASK, sort=False):
        recalls = zip(results.classes(variant), results.confusion(trials).recalls[0], strict=True)
        rows += [(variant, method, name, 100 * share) for name, share in recalls if share >= 0]
    table = pd.DataFrame(rows, columns=[*_METHOD, "class", "recall"])
    return table.groupby([*_METHOD, "class"], sort=False, as_index=False).mean()


def gate_failures(results: Results, under: float | None, over: float | None) -> list[str]:
    """Why `--fail-under` or `--fail-over` fails, one line for each method."""
    sign, failures = results.measure.sign, []
    side, limit = ("under", under) if sign > 0 else ("over", over)
    if limit is None or not 0 <= limit <= 100:
        raise InputError(
            f"the limit for {results.metric} is a percentage given with --fail-{side}."
        )
    for row in results.labelled(method_scores(results)).to_dict("records"):
        varied = "".join(f" at {key} = {row[key]}" for key in results.varied_keys)
        name = f"{results.name}: {row['method']}{varied}"
        if row["trials"] < row["expected"]:
            failures.append(f"{name} has missing trials.")
        elif np.isnan(row["average"]):
            failures.append(f"{name} has no {results.metric}, which needs {results.measure.needs}.")
        elif sign * (row["average"] - limit) < -1e-9:
            failures.append(f"{name} averages {row['average']:.3f}, {side} {limit:g}.")
    return failures
