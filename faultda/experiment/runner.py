"""A whole run: check everything, compute what is missing, store each trial as it ends."""

import json
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from faultda.config import Config, Experiment, Task
from faultda.core.errors import InputError, located
from faultda.core.names import find_names
from faultda.core.numerics import Array
from faultda.data.files import ensure_present, missing, require_obtainable
from faultda.experiment.dispatch import dispatch
from faultda.experiment.draw import TaskSampler
from faultda.experiment.fingerprint import installation
from faultda.experiment.metrics import scores
from faultda.experiment.plan import PendingTrial, Planner
from faultda.experiment.samplers import build_samplers
from faultda.experiment.scope import Scope, all_recordings, check_feasible, fit_count, narrowed
from faultda.experiment.store import Snapshot, Store, StoredTrial
from faultda.experiment.trial import Job, Outcome
from faultda.experiment.workers import Workers, open_workers


@dataclass(frozen=True)
class RunOptions:
    out: Path = Path("results")
    name: str | None = None
    scope: Scope = field(default_factory=Scope)
    rerun: Sequence[str] = ()
    jobs: int | None = None
    scheduler: str | None = None
    progress: bool = True


class Run:
    def __init__(self, config: Config, options: RunOptions, notify: Callable[[str], None]) -> None:
        self._config, self._options = config, options
        self.notify = cache(notify)  # each notice once
        self._name = config.name if options.name is None else options.name
        if self._name in ("", ".", "..") or set(self._name) & set("/\\\0"):
            raise InputError(f"the name '{self._name}' must be a plain folder name.")
        if options.jobs is not None and options.jobs < 1:
            raise InputError("jobs must be at least 1.")
        self.store = Store(options.out / self._name)
        self.experiments = narrowed(config, options.scope)
        names = [*dict.fromkeys(row.name for e in self.experiments for row in e.rows)]
        with located("--rerun"):
            self._rerun = find_names("method", options.rerun, names) if options.rerun else []
        with located(config.origin):
            check_feasible(self.experiments)
        for notice in config.notices:
            self.notify(notice)
        self._planner = Planner(config)
        #: For each row and cause of failure, the trials that it cost.
        self.failures: dict[tuple[str, str], list[str]] = defaultdict(list)

    def rehearse(self) -> list[str]:
        """Check the files and the sampling, write nothing, and describe the plan."""
        recordings = all_recordings(self.experiments)
        require_obtainable(absent := missing(recordings))
        lines = [f"{self._name}: {fit_count(self.experiments):,} fits, into {self.store.path}"]
        lines += dict.fromkeys(line for e in self.experiments for line in _outline(e))
        if len(self.experiments) > 1:
            lines.append(
                f"Variants: {len(self.experiments)}, of {', '.join(self._config.raw['vary'])}"
            )
        if absent:
            size = sum(r.download.size for r in absent if r.download) / 2**20
            return [*lines, f"To download first: {len(absent)} files, {size:.0f} MiB"]
        self._samplers([(e, task) for e in self.experiments for task in e.tasks])
        pending = self._planner.pending(self.experiments, self.store.read(), self._rerun)
        return [*lines, f"Still to compute: {sum(len(p.orders) for p in pending):,} fits"]

    def execute(self) -> Snapshot:
        """The store's contents under this call's own plan, whatever other runs share the folder."""
        stored = self.store.read()
        recordings = all_recordings(self.experiments)
        ensure_present(recordings, self._options.progress)
        for notice in self._planner.alterations(recordings):
            self.notify(notice)
        pending = self._planner.pending(self.experiments, stored, self._rerun)
        kept = self._planner.document(self._name, self._planner.widened(self.experiments, stored))
        own = self._planner.document(self._name, self.experiments)
        self._note_stale(stored, kept)
        if pending:
            options = self._options
            with closing(open_workers(options.jobs, options.scheduler, len(pending))) as workers:
                sites = {p.draw: (p.experiment, p.task) for p in pending}
                samplers = self._samplers(list(sites.values()))
                self.store.begin_run(kept, {key: s.notices for key, s in samplers.items()})
                self._compute(pending, samplers, workers)
            stored = self.store.read()
        elif kept != stored.plan:
            self.store.begin_run(kept, {})
        for task in (task for variant in own["variants"] for task in variant["tasks"]):
            for notice in stored.notices.get(task["draw"], []):
                self.notify(notice)
        return stored._replace(plan=own)

    def failure_report(self) -> str:
        return "\n".join(
            f"{row} failed in {len(trials)} fit(s), first in {trials[0]}: {cause}"
            for (row, cause), trials in self.failures.items()
        )

    def _samplers(self, sites: list[tuple[Experiment, Task]]) -> dict[str, TaskSampler]:
        samplers = build_samplers(sites, self._planner, self.notify)
        for notice in (notice for sampler in samplers.values() for notice in sampler.notices):
            self.notify(notice)
        return samplers

    def _note_stale(self, stored: Snapshot, plan: Mapping[str, Any]) -> None:
        dropped = _cells(stored.plan) - _cells(plan) if stored.plan else set()
        if count := sum(key[:2] in dropped for key in stored.trials):
            self.notify(
                f"{count:,} stored fits belong to other settings, tasks, data or code. They stay "
                f"in {self.store.path}, but not in this table."
            )

    def _compute(
        self, pending: Sequence[PendingTrial], samplers: Mapping[str, TaskSampler], workers: Workers
    ) -> None:
        from tqdm import tqdm

        def jobs() -> Iterator[tuple[tuple[PendingTrial, Array], Job]]:
            for trial in pending:
                draw = samplers[trial.draw].draw(trial.number)
                job = Job(draw.windows, draw.y_source, trial.orders, installation())
                yield (trial, draw.y_target), job

        rows = {
            self._planner.fit_key(fit): row.name
            for experiment in self.experiments
            for row in reversed(experiment.rows)
            for fit in row.fits
        }
        finished = dispatch(jobs(), workers)
        # In a log, where a bar cannot redraw itself, it reports twice a minute.
        bar = tqdm(
            finished,
            desc=self._name,
            total=len(pending),
            unit="trial",
            smoothing=0,
            disable=not self._options.progress,
            mininterval=0.2 if sys.stderr.isatty() else 30,
            maxinterval=60,
        )
        said: dict[tuple[str, str], str] = {}
        for (trial, truth), outcomes in bar:
            self.store.add(_stored(trial, truth, o) for o in outcomes if not o.error)
            for outcome in outcomes:
                row = rows[outcome.key]
                said |= {(row, text[:24]): f"{row}: {text}" for text in outcome.warnings}
                if outcome.error:
                    self.failures[row, outcome.error].append(f"{trial.task} trial {trial.number}")
        for warning in said.values():
            self.notify(warning)


def _stored(trial: PendingTrial, truth: Array, outcome: Outcome) -> StoredTrial:
    assert outcome.predicted is not None
    score = outcome.label_free_score
    return StoredTrial(
        trial.draw,
        outcome.key,
        trial.number,
        **scores(truth, outcome.predicted),
        seconds=round(outcome.seconds, 6),
        # Adding zero turns −0.0, which SQLite would not give back, into 0.0.
        label_free_score=None if score is None else score + 0.0,
        truth=json.dumps(truth.tolist(), separators=(",", ":")),
        predicted=json.dumps(outcome.predicted.tolist(), separators=(",", ":")),
    )


def _cells(plan: Mapping[str, Any]) -> set[tuple[str, str]]:
    return {
        (task["draw"], fit["key"])
        for variant in plan["variants"]
        for task in variant["tasks"]
        for row in variant["rows"]
        for fit in row["fits"]
    }


def _outline(experiment: Experiment) -> Iterator[str]:
    yield f"Windows: {experiment.window} samples at {experiment.rate_hz:g} Hz"
    yield f"Classes: {', '.join(experiment.classes)}"
    for name, domain in experiment.domains.items():
        windows, recordings = sum(domain.counts.values()), len(domain.all_recordings())
        origin = f"{recordings} recordings of {domain.catalog.name}"
        yield f"Domain {name}: {windows} windows from {origin}"
    yield f"Tasks: {', '.join(map(str, experiment.tasks))}"
    yield f"Trials: {experiment.trials} a task"
    for row in experiment.rows:
        grid = "" if row.selection == "fixed" else f" ({len(row.fits)} points, {row.selection})"
        yield f"Method: {row.name}{grid}"
