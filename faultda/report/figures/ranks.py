"""The critical-difference diagram (Demšar 2006)."""

import numpy as np
from matplotlib.figure import Figure

from faultda.core.errors import InputError
from faultda.report.figures.style import COLOURS, GREY, label, label_inches, new_figure
from faultda.report.significance import critical_difference
from faultda.report.summary import Summary


def ranks_figure(summary: Summary) -> Figure:
    if (test := summary.test()) is None:
        raise InputError(
            "ranks need two methods with all their trials, on two experiments or tasks."
        )
    means, (count, methods) = summary.ranks.mean().sort_values(kind="stable"), summary.ranks.shape
    ranks, critical = means.to_numpy(), critical_difference(count, methods)
    reach = np.searchsorted(ranks, ranks + critical) - 1
    # Each bar joins the longest run of methods that Nemenyi's test cannot tell apart.
    bars = [(a, b) for a, b in enumerate(reach) if b > max(a, reach[a - 1] if a else 0)]
    top, left = 1 + 0.4 * len(bars), (methods + 1) // 2
    figure = new_figure(
        2 * label_inches(list(means.index)) + 6,
        0.24 * (top + left) + 1.3,
        f"Mean rank over {count} {summary.unit} (Friedman p = {test[1]:.4f}). A bar joins methods "
        f"nearer than the critical difference, {critical:.2f}",
    )
    axes = figure.subplots()
    for place, (name, rank) in enumerate(means.items()):
        on_left = place < left
        depth, edge = (top + place, 0.9) if on_left else (top + methods - 1 - place, methods + 0.1)
        axes.plot([rank, rank, edge], [0, depth, depth], color=GREY, lw=0.8, clip_on=False)
        text = f" {label(name)} ({rank:.2f}) "
        axes.text(edge, depth, text, ha="right" if on_left else "left", va="center")
    for row, (first, last) in enumerate(bars):
        ends = ranks[first] - 0.04, ranks[last] + 0.04
        axes.plot(ends, [0.5 + 0.4 * row] * 2, color=COLOURS[0], lw=3, clip_on=False)
    axes.set(xlim=(1, methods), ylim=(top + left - 0.5, 0), yticks=[])
    axes.locator_params(axis="x", integer=True)
    axes.xaxis.tick_top()
    axes.spines[:].set_visible(False)
    axes.spines["top"].set_visible(True)
    return figure
