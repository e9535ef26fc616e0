"""Scores by task and method, averages, and confusion matrices."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from faultda.report.figures.style import (
    COLOURS,
    GREY,
    label,
    label_inches,
    metric_label,
    new_figure,
)
from faultda.report.results import Results
from faultda.report.statistics import task_scores

_PANELS_ACROSS = 4


def task_figure(results: Results) -> Figure:
    """A panel for each task and a line for each method: readable with any number of either."""
    cells, methods = task_scores(results), results.methods
    tasks = cells.dropna(subset="mean").groupby(["source", "target"], sort=False)
    across = min(len(tasks), 3 if len(tasks) in (5, 6, 9) else _PANELS_ACROSS)
    down = -(-len(tasks) // across)
    figure = new_figure(
        label_inches(methods) + max(2.0 * across, 4.5),
        down * (0.19 * len(methods) + 0.55) + 0.7,
        f"{results.name}: mean ± standard deviation over trials",
    )
    panels = figure.subplots(down, across, sharex=True, sharey=True, squeeze=False).ravel()
    for place, (axes, ((source, target), task)) in enumerate(zip(panels, tasks, strict=False)):
        rows = [methods.index(method) for method in task["method"]]
        spread = task["std"].fillna(0)
        axes.errorbar(task["mean"], rows, xerr=spread, fmt="o", ms=3.5, capsize=2, color=COLOURS[0])
        axes.set_title(label(f"{source} → {target}", 26))
        axes.grid()
        if place >= len(tasks) - across:
            axes.set_xlabel(metric_label(results.metric))
            axes.tick_params(labelbottom=True)
    for axes in panels[len(tasks) :]:
        axes.remove()
    panels[0].set_yticks(range(len(methods)), list(map(label, methods)))
    panels[0].set_ylim(len(methods) - 0.4, -0.6)
    if results.measure.sign > 0:
        low = np.clip(cells["mean"].min() - cells["std"].fillna(0).max(), 0, 95)
        panels[0].set_xlim(low - 0.04 * (100 - low), 100 + 0.06 * (100 - low))
    return figure


def average_figure(results: Results) -> Figure:
    """Bars from zero, as for an ablation. The error bar is the spread of the per-trial average."""
    methods, complete = results.methods, results.complete_trials()
    figure = new_figure(
        label_inches(methods) + 5,
        0.26 * len(methods) + 1.1,
        f"{results.name}: average over tasks ± standard deviation over trials",
    )
    axes = figure.subplots()
    for row, method in enumerate(methods):
        trials = complete[complete["method"] == method]
        if trials.empty:
            axes.text(1, row, "trials missing", va="center", color=GREY)
            continue
        averages = trials.groupby("trial")[results.metric].mean()
        oracle = trials["selection"].iloc[0] == "oracle"
        look = (
            {"color": "white", "edgecolor": GREY, "hatch": "///"}
            if oracle
            else {"color": COLOURS[5]}
        )
        axes.barh(row, averages.mean(), 0.7, xerr=np.nan_to_num(averages.std()), capsize=2, **look)  # type: ignore[arg-type]
        axes.text(114, row, f"{averages.mean():.2f}", va="center", ha="right")
    axes.set_yticks(range(len(methods)), list(map(label, methods)))
    axes.set(xlim=(0, 114), ylim=(len(methods) - 0.4, -0.6), xlabel=metric_label(results.metric))
    axes.set_xticks(range(0, 101, 20))
    axes.spines["bottom"].set_bounds(0, 100)
    axes.grid(axis="x")
    return figure


def confusion_figure(results: Results, trials: pd.DataFrame, title: str) -> Figure:
    """Errors have a scale of their own, so that a rare one still stands out."""
    confusion = results.confusion(trials)
    counts, present = confusion.counts[0], confusion.actual[0] > 0
    names = np.array(
        [label(n, 24) for n in (*results.classes(trials["variant"].iloc[0]), "unknown")]
    )
    right = np.c_[np.diag(confusion.known), ~confusion.known][present]
    width = len(names) - (not counts[:, -1].any() and not right[:, -1].any())
    shares = (100 * counts[present] / confusion.actual[0, present, None])[:, :width]
    right = right[:, :width]
    margin, cell = label_inches(list(names)), min(0.45, 24 / width)
    figure = new_figure(
        cell * width + margin + 2, max(cell * len(shares), 2) + 0.7 * margin + 1.2, title
    )
    axes, worst = figure.subplots(), max(shares[~right].max(initial=0), 1)
    look: dict[str, Any] = {"vmin": 0, "aspect": "auto", "interpolation": "none"}
    axes.imshow(np.ma.array(shares, mask=~right), cmap="Blues", vmax=400, **look)
    errors = axes.imshow(
        np.ma.array(shares, mask=right | (shares == 0)), cmap="Oranges", vmax=worst, **look
    )
    for row, column in zip(*np.nonzero(shares >= 0.05), strict=True):
        share = shares[row, column]
        ink = "white" if share > 0.6 * worst and not right[row, column] else "black"
        text = f"{share:.1f}".removesuffix(".0")
        axes.text(column, row, text, ha="center", va="center", fontsize=17 * cell, color=ink)
    axes.set_xticks(range(width), names[:width], rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(shares)), names[:-1][present])
    axes.set(xlabel="Predicted class", ylabel="True class")
    axes.spines[:].set_visible(True)
    figure.colorbar(errors, label="Errors, as a share of the true class (%)")
    return figure
