"""Means, ranks and paired comparisons. The unit of a test is the task: its trials reuse the same
recordings, so they are not independent."""

import numpy as np
import pandas as pd

from faultda.core.errors import InputError, located
from faultda.core.names import find_name
from faultda.report.results import Results

#: With fewer tasks, no outcome of a two-sided Wilcoxon test reaches p < 0.05.
FEWEST_TASKS = 6
_METHOD = ["variant", "method"]
_TASK = ["source", "target"]


def task_scores(results: Results, metric: str) -> pd.DataFrame:
    """Each planned cell with the mean, standard deviation and count of its finished trials."""
    grouped = results.trials.groupby(_METHOD + _TASK, sort=False)[metric]
    measured = grouped.agg(mean="mean", std="std", trials="count").reset_index()
    cells = results.cells.merge(measured.astype({"variant": int}), how="left", on=_METHOD + _TASK)
    return cells.fillna({"trials": 0}).astype({"trials": int})


def method_scores(results: Results, metric: str, baseline: str | None = None) -> pd.DataFrame:
    """One row for each variant and method. One with missing trials gets no average or rank."""
    cells = task_scores(results, metric)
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
        complete = table.index[table["trials"] == table["expected"]]
        # Rounded, so that equal scores summed in another order still tie.
        means = variant.pivot(index=_TASK, columns="method", values="mean")[complete].round(9)
        table["average"] = means.mean()
        table["mean_rank"] = means.rank(axis=1, ascending=False).mean()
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
    from scipy import stats

    table = pd.DataFrame(
        columns=["difference", "ci_low", "ci_high", "p_value", "p_holm"], dtype=float
    )
    for method in means.columns.drop(baseline) if baseline in means else ():
        gaps = (means[method] - means[baseline]).round(9).to_numpy()
        margin = stats.t.ppf(0.975, len(gaps) - 1) * stats.sem(gaps) if len(gaps) > 1 else np.nan
        p_value = np.nan
        if len(gaps) >= FEWEST_TASKS:
            p_value = stats.wilcoxon(gaps).pvalue if gaps.any() else 1.0
        table.loc[method] = [
            gaps.mean(),
            gaps.mean() - margin,
            gaps.mean() + margin,
            p_value,
            np.nan,
        ]
    table["p_holm"] = holm(table["p_value"].to_numpy())
    return table


def holm(p_values: np.ndarray) -> np.ndarray:
    order = np.argsort(p_values)
    adjusted = np.empty_like(p_values)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def class_recalls(results: Results) -> pd.DataFrame:
    """Each class's recall in percent, averaged over the tasks whose target has the class."""
    rows = []
    for (variant, method, *_), trials in results.trials.groupby(_METHOD + _TASK, sort=False):
        counts = results.confusion(trials)
        for name, right, total in zip(
            results.classes(variant), counts.diagonal(), counts.sum(axis=1), strict=True
        ):
            if total:
                rows.append((variant, method, name, 100 * right / total))
    table = pd.DataFrame(rows, columns=[*_METHOD, "class", "recall"])
    return table.groupby([*_METHOD, "class"], sort=False, as_index=False).mean()


def gate_failures(results: Results, metric: str, floor: float) -> list[str]:
    """Why `--fail-under` fails, one line for each method."""
    scores = results.labelled(method_scores(results, metric))
    failures = []
    for row in scores.to_dict("records"):
        varied = "".join(f" at {key} = {row[key]}" for key in results.varied_keys)
        name = f"{results.name}: {row['method']}{varied}"
        if np.isnan(row["average"]):
            failures.append(f"{name} has missing trials.")
        elif row["average"] < floor - 1e-9:
            failures.append(f"{name} averages {row['average']:.3f}, under {floor:g}.")
    return failures
