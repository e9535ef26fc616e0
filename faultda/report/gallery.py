"""Which figures suit an experiment, and of which method, task and trial."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from faultda.config.tasks import resolve_tasks
from faultda.core.errors import InputError, unknown
from faultda.core.names import find_name
from faultda.experiment.replay import Embedding, Replay
from faultda.report.figures import curves, features, scores, signals
from faultda.report.figures.style import paper_style, render
from faultda.report.results import Results, point_text

Drawn = Iterator[tuple[str, Figure]]
_MOST_WAVEFORMS = 16


@dataclass(frozen=True)
class Focus:
    """What the figures of a single method and trial show. None leaves the choice to Gallery."""

    metric: str = "accuracy"
    method: str | None = None
    task: str | None = None
    label: str | None = None
    data_dir: str | None = None


class Gallery:
    def __init__(self, results: Results, focus: Focus, notify: Callable[[str], None]) -> None:
        if results.trials.empty:
            raise InputError(f"{results.name} has no finished trial to draw.")
        self._results, self._focus, self._notify = results, focus, notify
        unswept = results.cells.loc[results.cells["selection"] != "sweep", "method"]
        self._compared = results.only(list(unswept.unique()))
        self._chosen = self._choose_trials()
        # The task where the method does worst shows best what it confuses.
        by_task = self._chosen.groupby(["source", "target"])[focus.metric].transform("mean")
        self._trial: Any = self._chosen.loc[by_task.idxmin()]
        self._task = f"{self._trial.source}->{self._trial.target}"
        self._classes = results.classes(self._trial.variant)
        varied = point_text(results.plan["variants"][self._trial.variant]["varied"])
        self._subject = ", ".join(filter(None, [self._trial.method, varied]))
        self._site = f"{self._trial.source} → {self._trial.target}, trial {self._trial.trial}"
        self._kinds: dict[str, Callable[[], Drawn]] = {
            "averages": self._averages,
            "tasks": self._tasks,
            "curves": self._curves,
            "confusion": self._confusion,
            "tsne": self._tsne,
            "heatmap": self._heatmap,
            "psffc": self._psffc,
            "signals": self._signals,
        }

    def figures(self, kinds: Collection[str], required: bool) -> Drawn:
        """A kind that cannot be drawn is an error if `required`, and else is left out."""
        reasons = set()
        for kind in kinds:
            try:
                drawn = list(self._kinds[kind]())
                if required and not drawn:
                    raise InputError("this experiment has nothing to show in it.")
            except InputError as error:
                if required:
                    raise InputError(
                        f"cannot draw {kind} for {self._results.name}: {error}"
                    ) from None
                if str(error) not in reasons:
                    self._notify(f"{self._results.name}: no figures of a recomputed trial: {error}")
                reasons.add(str(error))
                continue
            yield from drawn

    def _choose_trials(self) -> pd.DataFrame:
        """The named method's trials, else the best one's that saw no target label."""
        trials = self._results.trials
        if self._focus.task is not None:
            domains = list(self._results.plan["variants"][0]["sampling"])
            names = trials["source"] + "->" + trials["target"]
            task = str(resolve_tasks([self._focus.task], domains)[0])
            if task not in set(names):
                raise unknown("task", task, names.unique())
            trials = trials[names == task]
        if self._focus.method is not None:
            name = find_name("method", self._focus.method, {*trials["method"], *trials["row"]})
            trials = trials[(trials["method"] == name) | (trials["row"] == name)]
        if (fair := trials["selection"] != "oracle").any():
            trials = trials[fair]
        best = trials.groupby("method", sort=False)[self._focus.metric].mean().idxmax()
        trials = trials[trials["method"] == best]
        return trials[trials["variant"] == trials["variant"].iloc[0]]

    def _averages(self) -> Drawn:
        if len(self._compared.trials) and not self._results.varied_keys:
            yield "averages", scores.average_figure(self._compared, self._focus.metric)

    def _tasks(self) -> Drawn:
        if len(self._compared.trials) and not self._results.varied_keys:
            yield "tasks", scores.task_figure(self._compared, self._focus.metric)

    def _curves(self) -> Drawn:
        if len(self._compared.trials) and self._results.varied_keys:
            yield "curves", curves.varied_figure(self._compared, self._focus.metric)
        for key, figure in curves.sweep_figures(self._results, self._focus.metric):
            yield "curves-" + re.sub(r"\W", "_", key), figure

    def _confusion(self) -> Drawn:
        tasks = "all tasks" if self._focus.task is None else self._task.replace("->", " → ")
        title = f"{self._subject}: {tasks}, {len(self._chosen)} trials pooled"
        yield "confusion", scores.confusion_figure(self._results, self._chosen, title)

    @cached_property
    def _replay(self) -> Replay:
        place = self._trial.variant, self._task, self._trial.trial
        return Replay(self._results.plan, *place, self._focus.data_dir)

    @cached_property
    def _embedding(self) -> Embedding:
        return self._replay.embedding(self._trial.fit, self._trial.predicted)

    def _tsne(self) -> Drawn:
        title = f"{self._subject}: t-SNE of {self._site}"
        yield "tsne", features.tsne_figure(self._embedding, self._classes, title)

    def _heatmap(self) -> Drawn:
        title = f"{self._subject}: embedding of {self._site}"
        yield "heatmap", features.heatmap_figure(self._embedding, self._classes, title)

    def _psffc(self) -> Drawn:
        keys = [
            fit["key"]
            for row in self._results.plan["variants"][self._trial.variant]["rows"]
            for fit in row["fits"]
            if any("psffc" in step for step in fit["preprocess"])
        ]
        if keys:
            indices = self._replay.psffc_indices(
                self._trial.fit if self._trial.fit in keys else keys[0]
            )
            yield "psffc", features.psffc_figure(indices, f"PSFFC on the source of {self._site}")

    def _signals(self) -> Drawn:
        draw = self._replay.draw
        codes, firsts = np.unique(draw.y_source, return_index=True)
        windows = {
            self._classes[c]: draw.windows.samples[i, 0] for c, i in zip(codes, firsts, strict=True)
        }
        rate_hz, domain = draw.windows.rate_hz, f"domain {self._trial.source}"
        shown = dict(list(windows.items())[:_MOST_WAVEFORMS])
        yield "waveforms", signals.waveform_figure(shown, rate_hz, f"One window a class, {domain}")
        name = find_name("class", self._focus.label or list(windows)[-1], windows)
        title = f"MODWPT nodes (dmey, level 4) of one window of {name}, {domain}"
        yield "nodes", signals.nodes_figure(windows[name], rate_hz, title)


def write_figures(
    results: Results,
    focus: Focus,
    kinds: Collection[str],
    forms: Collection[str],
    folder: Path,
    notify: Callable[[str], None],
    required: bool,
) -> Iterator[Path]:
    with paper_style():
        for name, figure in Gallery(results, focus, notify).figures(kinds, required):
            for form in forms:
                content, lacks_font = render(figure, form, results.notes)
                folder.mkdir(parents=True, exist_ok=True)
                yield write_whole(folder / f"{name}.{form}", content)
                if lacks_font:
                    notify(
                        f"{name}.{form}: no installed font has all its characters; SVG keeps them."
                    )


def write_whole(path: Path, content: bytes) -> Path:
    """A failed write leaves the earlier file as it was."""
    partial = path.with_name(f".{path.name}.part")
    try:
        partial.write_bytes(content)
        return partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
