"""Scores by task and method, averages, and confusion matrices."""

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


def task_figure(results: Results, metric: str) -> Figure:
    """A panel for each task and a line for each method: readable with any number of either."""
    cells, methods = task_scores(results, metric), results.methods
    tasks = cells.groupby(["source", "target"], sort=False)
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
            axes.set_xlabel(metric_label(metric))
            axes.tick_params(labelbottom=True)
    for axes in panels[len(tasks) :]:
        axes.remove()
    panels[0].set_yticks(range(len(methods)), list(map(label, methods)))
    panels[0].set_ylim(len(methods) - 0.4, -0.6)
    low = min(cells["mean"].min() - cells["std"].fillna(0).max(), 95)
    panels[0].set_xlim(low - 0.04 * (100 - low), 100 + 0.06 * (100 - low))
    return figure


def average_figure(results: Results, metric: str) -> Figure:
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
        averages = trials.groupby("trial")[metric].mean()
        oracle = trials["selection"].iloc[0] == "oracle"
        look = (
            {"color": "white", "edgecolor": GREY, "hatch": "///"}
            if oracle
            else {"color": COLOURS[5]}
        )
        axes.barh(row, averages.mean(), 0.7, xerr=np.nan_to_num(averages.std()), capsize=2, **look)  # type: ignore[arg-type]
        axes.text(114, row, f"{averages.mean():.2f}", va="center", ha="right")
    axes.set_yticks(range(len(methods)), list(map(label, methods)))
    axes.set(xlim=(0, 114), ylim=(len(methods) - 0.4, -0.6), xlabel=metric_label(metric))
    axes.set_xticks(range(0, 101, 20))
    axes.spines["bottom"].set_bounds(0, 100)
    axes.grid(axis="x")
    return figure


def confusion_figure(results: Results, trials: pd.DataFrame, title: str) -> Figure:
    counts = results.confusion(trials)
    classes = np.array([label(name, 24) for name in results.classes(trials["variant"].iloc[0])])
    present = counts.sum(axis=1) > 0
    shares = 100 * counts[present] / counts[present].sum(axis=1, keepdims=True)
    margin, cell = label_inches(list(classes)), min(0.45, 24 / len(classes))
    figure = new_figure(
        cell * len(classes) + margin + 2, max(cell * len(shares), 2) + 0.7 * margin + 1.2, title
    )
    axes = figure.subplots()
    image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=100, aspect="auto", interpolation="none")
    for row, column in zip(*np.nonzero(shares >= 0.05), strict=True):
        share = shares[row, column]
        text, ink = f"{share:.1f}".removesuffix(".0"), "white" if share > 55 else "black"
        axes.text(column, row, text, ha="center", va="center", fontsize=17 * cell, color=ink)
    axes.set_xticks(range(len(classes)), classes, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(shares)), classes[present])
    axes.set(xlabel="Predicted class", ylabel="True class")
    axes.spines[:].set_visible(True)
    figure.colorbar(image, label="Share of the true class (%)")
    return figure
