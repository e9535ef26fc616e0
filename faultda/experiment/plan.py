"""What a run computes. A trial's identity is a draw key, a fit key and its number."""

import json
import platform
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cloudpickle

from faultda import __version__
from faultda.config import Config, Experiment, Fit, Row, Task
from faultda.core.errors import InputError, listing
from faultda.data.catalog import Recording
from faultda.data.files import file_hash, missing
from faultda.experiment import draw, metrics, trial
from faultda.experiment.fingerprint import Fingerprints, digest, library_versions
from faultda.experiment.scope import all_recordings, task_recordings
from faultda.experiment.store import Snapshot
from faultda.experiment.trial import FitOrder
from faultda.features import STEPS

_STEP_NAMES = {step: name for name, step in STEPS.items()}


@dataclass(frozen=True)
class PendingTrial:
    experiment: Experiment
    task: Task
    draw: str
    number: int
    orders: list[FitOrder]


class Planner:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._prints = Fingerprints()
        self._hashes: dict[Path, str] = {}
        self._fit_keys: dict[int, str] = {}
        self._pickles: dict[str, bytes] = {}
        modules = [self._prints.module(module.__name__) for module in (draw, trial, metrics)]
        self._code = [modules, library_versions()]

    def content(self, recording: Recording) -> str:
        if recording.path is None:
            return recording.name
        if recording.path not in self._hashes:
            self._hashes[recording.path] = file_hash(recording.path)
        return self._hashes[recording.path]

    def demand(self, experiment: Experiment, task: Task) -> draw.Demand:
        """What divides a recording between sides: alike in all variants, so draws stay paired."""
        names = (*task.sources, task.target)
        demand = {name: dict(experiment.domains[name].counts) for name in names}
        files = [{*map(self.content, experiment.domains[name].all_recordings())} for name in names]
        if len(set().union(*files)) < sum(map(len, files)):
            for other in self._config.experiments:
                for name in set(names) & set(other.domains):
                    for label, count in other.domains[name].counts.items():
                        demand[name][label] = max(demand[name].get(label, 0), count)
        return demand

    def draw_key(self, experiment: Experiment, task: Task) -> str:
        sides = [
            [
                domain.counts,
                domain.snr_db,
                sorted(domain.catalog.fault_orders.items()),
                [
                    [(self.content(r), r.channels, r.rate_hz, r.rpm) for r in recordings]
                    for recordings in domain.recordings.values()
                ],
                [r.columns.get("group") for r in domain.all_recordings()],
            ]
            for domain in map(experiment.domains.__getitem__, (*task.sources, task.target))
        ]
        shape = [experiment.seed, experiment.window, experiment.rate_hz, experiment.classes]
        return digest([self._code, str(task), shape, sides, self.demand(experiment, task)])

    def fit_key(self, fit: Fit) -> str:
        if id(fit) not in self._fit_keys:
            self._fit_keys[id(fit)] = digest(self._prints.describe([fit.steps, fit.estimator]))
        return self._fit_keys[id(fit)]

    def pending(
        self, experiments: Sequence[Experiment], stored: Snapshot, rerun: Collection[str]
    ) -> list[PendingTrial]:
        """Trial 1 of every task first, so that a half-finished run is evenly filled."""
        sites: dict[tuple[int, str], tuple[Experiment, Task]] = {}
        orders: dict[tuple[int, str], dict[str, FitOrder]] = defaultdict(dict)
        for experiment, task in ((e, task) for e in experiments for task in e.tasks):
            key = self.draw_key(experiment, task)
            for number in range(1, experiment.trials + 1):
                sites[number, key] = experiment, task
                for order in self._orders(experiment.rows, key, number, stored, rerun):
                    if order.wants_score or order.key not in orders[number, key]:
                        orders[number, key][order.key] = order
        return [
            PendingTrial(*sites[number, key], key, number, list(orders[number, key].values()))
            for number, key in sorted(orders, key=lambda site: site[0])
        ]

    def _orders(
        self, rows: Sequence[Row], key: str, number: int, stored: Snapshot, rerun: Collection[str]
    ) -> Iterator[FitOrder]:
        for row in rows:
            for fit in row.fits:
                old = stored.trials.get((key, self.fit_key(fit), number))
                scored = old is not None and old.label_free_score is not None
                wants_score = scored or row.selection == "label-free"
                if old is None or row.name in rerun or wants_score != scored:
                    yield FitOrder(self.fit_key(fit), self._pickled(row, fit), wants_score)

    def _pickled(self, row: Row, fit: Fit) -> bytes:
        key = self.fit_key(fit)
        if key not in self._pickles:
            try:
                self._pickles[key] = cloudpickle.dumps((fit.steps, fit.estimator))
            except Exception as error:
                raise InputError(f"{row.name} cannot be sent to a worker: {error}.") from error
        return self._pickles[key]

    def widened(self, experiments: Sequence[Experiment], stored: Snapshot) -> list[Experiment]:
        """This call's rows and tasks, and the config's others that have valid stored trials."""
        done = {(key, fit) for key, fit, _ in stored.trials}
        result = []
        for whole, part in zip(self._config.experiments, experiments, strict=True):
            keys = {
                task: self.draw_key(whole, task)
                for task in dict.fromkeys([*whole.tasks, *part.tasks])
                if not missing(task_recordings(whole, task))
            }
            kept = {
                (task, row.name)
                for task, key in keys.items()
                for row in whole.rows
                if all((key, self.fit_key(fit)) in done for fit in row.fits)
            }
            names = {row.name for row in part.rows} | {name for _, name in kept}
            tasks = {*part.tasks, *(task for task, _ in kept)}
            rows = [row for row in whole.rows if row.name in names]
            result.append(replace(part, rows=rows, tasks=[task for task in keys if task in tasks]))
        return result

    def document(self, name: str, experiments: Sequence[Experiment]) -> dict[str, Any]:
        """The plan as the store keeps it: everything a table needs, and the provenance."""
        recordings = all_recordings(experiments)
        plan = {
            "name": name,
            "config": self._config.raw,
            "config_folder": str(self._config.folder),
            "data_folder": str(self._config.data_folder),
            "variants": [self._variant(experiment) for experiment in experiments],
            "credits": self._credits(experiments, recordings),
            "files": {r.name: self.content(r) for r in recordings if r.path},
            "versions": {
                "faultda": __version__,
                "python": platform.python_version(),
                **library_versions(),
            },
        }
        return json.loads(json.dumps(plan, default=str))

    def _credits(self, experiments: Sequence[Experiment], recordings: list[Recording]) -> list[str]:
        credits = [
            experiment.domains[name].catalog.credit
            for experiment in experiments
            for task in experiment.tasks
            for name in (*task.sources, task.target)
        ]
        return [credit for credit in dict.fromkeys(credits) if credit] + self.alterations(
            recordings
        )

    def alterations(self, recordings: Sequence[Recording]) -> list[str]:
        """A notice, if any built-in file is not the published one."""
        altered = {
            r.name: 0 for r in recordings if r.download and r.download.sha256 != self.content(r)
        }
        notice = (
            f"These files differ from the published ones, and were used: {listing(altered, 6)}."
        )
        return [notice] if altered else []

    def _variant(self, experiment: Experiment) -> dict[str, Any]:
        def datasets(task: Task) -> str:
            names = (experiment.domains[n].catalog.name for n in (*task.sources, task.target))
            return "+".join(dict.fromkeys(names))

        return {
            "varied": experiment.varied,
            "window": experiment.window,
            "rate_hz": experiment.rate_hz,
            "seed": experiment.seed,
            "trials": experiment.trials,
            "classes": experiment.classes,
            "sampling": {name: domain.counts for name, domain in experiment.domains.items()},
            "tasks": [
                {
                    "source": task.source,
                    "target": task.target,
                    "data": datasets(task),
                    "draw": self.draw_key(experiment, task),
                }
                for task in experiment.tasks
            ],
            "rows": [
                {"name": row.name, "selection": row.selection, "fits": [*map(self._fit, row.fits)]}
                for row in experiment.rows
            ],
        }

    def _fit(self, fit: Fit) -> dict[str, Any]:
        settings = {k: v for k, v in getattr(fit.estimator, "__dict__", {}).items() if k[0] != "_"}
        return {
            "key": self.fit_key(fit),
            "point": fit.point,
            "estimator": type(fit.estimator).__name__,
            "settings": settings,
            "preprocess": [{_STEP_NAMES[type(step)]: step.settings()} for step in fit.steps],
        }
