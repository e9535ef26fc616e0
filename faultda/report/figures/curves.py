"""Scores against a swept setting or a varied config value."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from faultda.report.figures.style import add_legend, label, metric_label, new_figure, series_style
from faultda.report.results import Results, point_text

_MOST_PANELS = 4
_MOST_TICKS = 12
_AXIS_NAMES = {"snr_db": "SNR (dB)", "rate_hz": "Hz", "window": "samples"}


def varied_figure(results: Results) -> Figure:
    """The last varied key runs along the axis, and the others' values make panels."""
    *others, key = results.varied_keys
    trials = results.complete_trials()
    varied = [results.plan.variants[index].varied for index in trials["variant"]]
    data = trials.assign(
        x=pd.Series([values[key] for values in varied], trials.index, object),
        series=trials["method"],
        panel=pd.Series([point_text({k: v[k] for k in others}) for v in varied], trials.index),
    )
    order = list(dict.fromkeys(variant.varied[key] for variant in results.plan.variants))
    return _curves(data, order, key, results.metric, f"{results.name}: average over tasks")


def sweep_figures(results: Results) -> Iterator[tuple[str, Figure]]:
    """One figure for each setting that is the first key of a sweep's grid."""
    by_key = defaultdict(list)
    complete = results.complete_trials()
    for index, variant in enumerate(results.plan.variants):
        swept = complete[(complete["selection"] == "sweep") & (complete["variant"] == index)]
        for row in variant.rows:
            for fit in row.fits if row.name in set(swept["row"]) else ():
                (key, value), *rest = fit.point.items()
                trials = swept[(swept["row"] == row.name) & (swept["fit"] == fit.key)]
                series = ", ".join(
                    filter(None, [row.name, point_text(dict(rest) | variant.varied)])
                )
                x = value if type(value) in (int, float) else str(value)
                by_key[key].append(trials.assign(x=x, series=series))
    for key, parts in by_key.items():
        data = pd.concat(parts)
        if data.empty:
            continue
        tasks, title = data["source"] + " → " + data["target"], f"{results.name}: sweep of {key}"
        if tasks.nunique() > _MOST_PANELS:
            data, title = data.assign(panel=""), f"{title}, average over tasks"
        elif data["series"].nunique() == 1:
            data, title = data.assign(series=tasks, panel=""), f"{title} ({data['series'].iloc[0]})"
        else:
            data = data.assign(panel=tasks)
        yield key, _curves(data, list(data["x"].unique()), key, results.metric, title)


def _curves(data: pd.DataFrame, order: list[Any], key: str, metric: str, title: str) -> Figure:
    panels, series = list(data["panel"].unique()) or [""], list(data["series"].unique())
    across = min(len(panels), 3)
    down = -(-len(panels) // across)
    figure = new_figure(
        max(3.8 * across, 5.5), 3.1 * down + 0.6, f"{title}; bars: ± s.d. over trials"
    )
    grid = figure.subplots(down, across, sharey=True, squeeze=False)
    handles = {}
    for axes, panel in zip(grid.ravel(), panels, strict=False):
        places = _place_values(axes, order)
        for name, trials in data[data["panel"] == panel].groupby("series", sort=False):
            per_trial = trials.groupby([trials["x"].map(places), "trial"])[metric].mean()
            curve = per_trial.groupby(level=0).agg(["mean", "std"]).fillna(0)
            look = series_style(series.index(name)) | {"ms": 4, "lw": 1.2, "capsize": 2}
            handles[str(name)] = axes.errorbar(curve.index, curve["mean"], curve["std"], **look)[0]
        unit = _AXIS_NAMES.get(key.rpartition(".")[2])
        axes.set(title=label(panel), xlabel=f"{label(key)}: {unit}" if unit else label(key))
        axes.grid()
    for axes in grid[:, 0]:
        axes.set_ylabel(metric_label(metric))
    for axes in grid.ravel()[len(panels) :]:
        axes.remove()
    if handles:
        add_legend(figure, list(handles.values()), list(handles))
    return figure


def _place_values(axes: Axes, values: Sequence[Any]) -> dict[Any, float]:
    """Numbers go on a linear or, over several decades, a log axis; names go in order."""
    if not all(isinstance(value, int | float | np.number) for value in values):
        names = [label(value, 24) for value in values]
        slant: dict[str, Any] = {"rotation": 30, "ha": "right"} if sum(map(len, names)) > 40 else {}
        axes.set_xticks(range(len(values)), names, **slant)
        return {value: place for place, value in enumerate(values)}
    if min(values) > 0 and max(values) >= 100 * min(values):
        axes.set_xscale("log")
        axes.minorticks_off()
        ticks = sorted(values)[:: -(-len(values) // _MOST_TICKS)]
        axes.set_xticks(ticks, [f"{value:g}" for value in ticks])
    elif all(float(value).is_integer() for value in values):
        axes.locator_params(axis="x", integer=True)
    return {value: value for value in values}
