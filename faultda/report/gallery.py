"""Which figures suit an experiment, and of which method, task and trial."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from faultda.core.errors import InputError, unknown
from faultda.core.names import find_name
from faultda.experiment.embedding import Embedding
from faultda.experiment.store import Snapshot
from faultda.experiment.stored_plan import TrialKey
from faultda.protocols.tasks import parse_tasks
from faultda.report.figures import curves, features, ranks, scores, signals
from faultda.report.results import Results, point_text
from faultda.report.summary import Summary

if TYPE_CHECKING:
    from faultda.experiment.replay import Replay

Drawn = Iterator[tuple[str, Figure]]
#: Supplies what a store does not hold of a trial: its windows, and a fitted model's view of them.
Recompute = Callable[[Sequence[Snapshot], TrialKey], "Replay"]
_MOST_WAVEFORMS = 16
#: A method that scores above this accuracy on every task has next to no errors to show.
_FLAWLESS = 98


@dataclass(frozen=True)
class Focus:
    """What the figures of a single method and trial show. None leaves the choice to Gallery."""

    method: str | None = None
    task: str | None = None
    label: str | None = None


class Gallery:
    """Each kind of figure is the method of that name."""

    def __init__(self, results: Results, focus: Focus, recompute: Recompute) -> None:
        if results.trials.empty:
            raise InputError(f"{results.name} has no finished trial to draw.")
        if results.trials[results.metric].isna().all():
            raise InputError(
                f"{results.metric} applies only to tasks with {results.measure.needs}."
            )
        self._results, self._focus, self._recompute = results, focus, recompute
        unswept = results.cells.loc[results.cells["selection"] != "sweep", "method"]
        self._compared = results.only(list(unswept.unique()))
        self._ranking = self._rank_methods()
        self._trial: Any = self._hardest_task(self._ranking[0]).iloc[0]
        self._classes = results.classes(self._trial.variant)
        self._site = f"{self._trial.source} → {self._trial.target}, trial {self._trial.trial}"

    def figures(
        self, kinds: Collection[str], required: bool, notify: Callable[[str], None]
    ) -> Drawn:
        """A kind that cannot be drawn is an error if `required`, and else is left out."""
        reasons, name = set(), self._results.name
        for kind in kinds:
            try:
                drawn = list(getattr(self, kind)())
                if required and not drawn:
                    raise InputError("this experiment has nothing to show in it.")
            except InputError as error:
                if required:
                    raise InputError(f"cannot draw {kind} for {name}: {error}") from None
                if str(error) not in reasons:
                    notify(f"{name}: no figures of a recomputed trial: {error}")
                reasons.add(str(error))
                continue
            yield from drawn

    def _rank_methods(self) -> list[pd.DataFrame]:
        """The trials of each method in focus that saw no target label, the best method first."""
        trials, metric = self._results.trials, self._results.metric
        trials = trials.assign(merit=self._results.measure.sign * trials[metric]).dropna(
            subset="merit"
        )
        if self._focus.task is not None:
            domains = list(self._results.plan.variants[0].domains)
            names = trials["source"] + "->" + trials["target"]
            task = str(parse_tasks([self._focus.task], domains)[0])
            if task not in set(names):
                raise unknown("task", task, names.unique())
            trials = trials[names == task]
        if self._focus.method is not None:
            name = find_name("method", self._focus.method, {*trials["method"], *trials["row"]})
            trials = trials[(trials["method"] == name) | (trials["row"] == name)]
        if (fair := trials["selection"] != "oracle").any():
            trials = trials[fair]
        methods = [own for _, own in trials.groupby("method", sort=False)]
        methods.sort(key=lambda own: -own["merit"].mean())
        return [own[own["variant"] == own["variant"].iloc[0]] for own in methods]

    @staticmethod
    def _hardest_task(trials: pd.DataFrame) -> pd.DataFrame:
        """The task where a method does worst shows best what it confuses."""
        tasks = (own for _, own in trials.groupby(["source", "target"], sort=False))
        return min(tasks, key=lambda own: own["merit"].mean())

    def _subject(self, trial: Any) -> str:
        varied = point_text(self._results.plan.variants[trial.variant].varied)
        return ", ".join(filter(None, [trial.method, varied]))

    def averages(self) -> Drawn:
        if len(self._compared.trials) and not self._results.varied_keys:
            yield "averages", scores.average_figure(self._compared)

    def tasks(self) -> Drawn:
        if len(self._compared.trials) and not self._results.varied_keys:
            yield "tasks", scores.task_figure(self._compared)

    def curves(self) -> Drawn:
        if len(self._compared.trials) and self._results.varied_keys:
            yield "curves", curves.varied_figure(self._compared)
        for key, figure in curves.sweep_figures(self._results):
            yield "curves-" + re.sub(r"\W", "_", key), figure

    def ranks(self) -> Drawn:
        if len(self._compared.trials) and (summary := Summary.of([self._compared])).test():
            yield "ranks", ranks.ranks_figure(summary)

    def confusion(self) -> Drawn:
        trials = self._ranking[0]
        if self._focus.method is None:
            hardest = [self._hardest_task(own) for own in self._ranking]
            erring = (own for own in hardest if own["accuracy"].mean() < _FLAWLESS)
            trials = next(erring, min(hardest, key=lambda own: own["accuracy"].mean()))
        first: Any = trials.iloc[0]
        tasks = f"{first.source} → {first.target}" if trials["draw"].nunique() == 1 else "all tasks"
        title = f"{self._subject(first)}: {tasks}"
        if len(trials) > 1:
            title += f", {len(trials)} trials pooled"
        if first.method != self._trial.method:
            title += ". The methods that rank above it have next to no errors to show"
        yield "confusion", scores.confusion_figure(self._results, trials, title)

    def _replay(self, fit: str) -> "Replay":
        return self._recompute(self._results.stores, (self._trial.draw, fit, self._trial.trial))

    @cached_property
    def _own_replay(self) -> "Replay":
        return self._replay(self._trial.fit)

    @cached_property
    def _embedding(self) -> Embedding:
        return self._own_replay.embedding()

    def tsne(self) -> Drawn:
        title = f"{self._subject(self._trial)}: t-SNE of {self._site}"
        yield "tsne", features.tsne_figure(self._embedding, self._classes, title)

    def heatmap(self) -> Drawn:
        title = f"{self._subject(self._trial)}: embedding of {self._site}"
        yield "heatmap", features.heatmap_figure(self._embedding, self._classes, title)

    def psffc(self) -> Drawn:
        trials = self._results.trials
        done = set(
            trials.loc[
                (trials["draw"] == self._trial.draw) & (trials["trial"] == self._trial.trial), "fit"
            ]
        )
        fits = (
            fit for row in self._results.plan.variants[self._trial.variant].rows for fit in row.fits
        )
        if keys := [
            f.key for f in fits if f.key in done and any("psffc" in s for s in f.preprocess)
        ]:
            replay = self._own_replay if self._trial.fit in keys else self._replay(keys[0])
            title = f"PSFFC on the source of {self._site}"
            yield "psffc", features.psffc_figure(replay.psffc_indices(), title)

    def signals(self) -> Drawn:
        draw = self._own_replay.draw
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
