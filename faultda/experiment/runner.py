"""A whole run: check everything, compute what is missing, store each trial as it ends."""

import json
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from faultda.config import Config, Experiment
from faultda.core.errors import InputError, located
from faultda.core.names import find_names
from faultda.data.files import ensure_present, missing, require_obtainable
from faultda.experiment.dispatch import dispatch
from faultda.experiment.embedding import Embedding
from faultda.experiment.fingerprint import installation
from faultda.experiment.plan import PendingTrial, Planner
from faultda.experiment.provenance import alterations, written_plan
from faultda.experiment.samplers import build_samplers
from faultda.experiment.scope import (
    Scope,
    all_recordings,
    check_feasible,
    fit_count,
    narrowed,
    search_caveats,
)
from faultda.experiment.store import Snapshot, Store, StoredRun, StoredTrial
from faultda.experiment.stored_plan import Plan
from faultda.experiment.trial import Job, Outcome
from faultda.experiment.workers import Workers, open_workers
from faultda.protocols.draw import Draw, TaskSampler
from faultda.protocols.metrics import tally
from faultda.protocols.tasks import Task

Finished = Iterator[tuple[tuple[PendingTrial, Draw], list[Outcome]]]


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
        self.notify = notify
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
        absent = {row.obstacle for e in config.experiments for row in e.rows if row.obstacle}
        for obstacle in sorted(absent) if options.scope.installed_only else ():
            self.notify(f"Left out {obstacle}")
        for notice in [*config.notices, *dict.fromkeys(search_caveats(self.experiments))]:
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
        ensure_present(all_recordings(self.experiments), self._options.progress)
        for notice in alterations(self._planner, self.experiments):
            self.notify(notice)
        plan = written_plan(self._planner, self.experiments, self.store.path.parent)
        changes_the_table = self._note_changes(stored, plan)
        if pending := self._planner.pending(self.experiments, stored, self._rerun):
            try:
                self._compute(pending, plan)
            finally:
                self._planner.forgive_own_changes()
            stored = self.store.read()
        elif changes_the_table:
            self.store.begin_run(plan, {})
        for task in (task for variant in plan.variants for task in variant.tasks):
            for notice in stored.notices.get(task.draw, []):
                self.notify(notice)
        return stored._replace(runs=[StoredRun(0, "", plan)])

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

    def _note_changes(self, stored: Snapshot, plan: Plan) -> bool:
        """Say what leaves the folder's table. Gives whether that table changes at all."""
        if not stored.runs:
            return True
        before, after = stored.plan(), stored.plan(plan)
        shown, staying = ({*view.among(stored.trials).values()} for view in (before, after))
        if count := len(shown - staying):
            self.notify(
                f"{count:,} stored fits belong to other settings, tasks, data or code, and leave "
                f"the table. To see them: faultda table {stored.path.parent} "
                f"--run {stored.runs[-1].number}"
            )
        return (before.variants, before.metric) != (after.variants, after.metric)

    def _compute(self, pending: Sequence[PendingTrial], plan: Plan) -> None:
        from tqdm import tqdm

        options = self._options
        on_cpu, on_gpu = (_lane(pending, gpu) for gpu in (False, True))
        rows = {f.key: r.name for v in plan.variants for r in reversed(v.rows) for f in r.fits}
        said: dict[tuple[str, str], str] = {}
        with closing(open_workers(options.jobs, options.scheduler, len(on_cpu))) as workers:
            samplers = self._samplers(
                list({p.draw: (p.experiment, p.task) for p in pending}.values())
            )
            run = self.store.begin_run(plan, {key: s.notices for key, s in samplers.items()})
            # In a log, where a bar cannot redraw itself, it reports twice a minute.
            for (trial, draw), outcomes in tqdm(
                self._finished(on_cpu, on_gpu, samplers, workers),
                desc=self._name,
                total=len(on_cpu) + len(on_gpu),
                unit="trial",
                smoothing=0,
                disable=not options.progress,
                mininterval=0.2 if sys.stderr.isatty() else 30,
                maxinterval=60,
            ):
                self._keep(run, trial, draw, [o for o in outcomes if not o.error])
                for outcome in outcomes:
                    row = rows[outcome.key]
                    said |= {(row, text[:24]): f"{row}: {text}" for text in outcome.warnings}
                    if outcome.error:
                        self.failures[row, outcome.error].append(
                            f"{trial.task} trial {trial.number}"
                        )
        for warning in said.values():
            self.notify(warning)

    def _finished(
        self,
        on_cpu: Sequence[PendingTrial],
        on_gpu: Sequence[PendingTrial],
        samplers: Mapping[str, TaskSampler],
        workers: Workers,
    ) -> Finished:
        def jobs(lane: Sequence[PendingTrial]) -> Iterator[tuple[tuple[PendingTrial, Draw], Job]]:
            for trial in lane:
                d = samplers[trial.draw].draw(trial.number)
                job = Job(d.windows, d.y_source, d.context, d.scored, trial.orders, installation())
                yield (trial, d), job

        yield from dispatch(jobs(on_cpu), workers)
        # Only this process opens a local GPU, so its memory is never claimed twice.
        with closing(Workers()) as own_process:
            holder = workers if self._options.scheduler else own_process
            yield from dispatch(jobs(on_gpu), holder, one_at_a_time=True)

    def _keep(self, run: int, trial: PendingTrial, draw: Draw, outcomes: list[Outcome]) -> None:
        truth, trials, embeddings = draw.y_target.tolist(), [], []
        for outcome in outcomes:
            assert outcome.predicted is not None
            predicted, score = outcome.predicted.tolist(), outcome.label_free_score
            lists = (
                json.dumps(x, separators=(",", ":"))
                for x in (tally(truth, predicted), truth, predicted)
            )
            # Adding zero turns −0.0, which SQLite would not give back, into 0.0.
            measured = round(outcome.seconds, 6), None if score is None else score + 0.0
            row = trial.draw, outcome.key, trial.number, run, *measured, *lists
            trials.append(StoredTrial._make((*row, int(outcome.score_is_ceiling))))
            if outcome.stages:
                embedding = Embedding.of(*outcome.stages, draw.y_source, draw.y_target)
                embeddings.append((trial.draw, outcome.key, embedding.as_text()))
        self.store.add(trials, embeddings)


def _lane(pending: Sequence[PendingTrial], gpu: bool) -> list[PendingTrial]:
    trials = (replace(p, orders=[o for o in p.orders if o.on_gpu == gpu]) for p in pending)
    return [trial for trial in trials if trial.orders]


def _outline(experiment: Experiment) -> Iterator[str]:
    yield f"Windows: {experiment.window} samples at {experiment.rate_hz:g} Hz"
    yield f"Classes: {', '.join(experiment.classes)}"
    for name, domain in experiment.domains.items():
        windows, recordings = sum(domain.counts.values()), len(domain.all_recordings())
        origin = f"{recordings} recordings of {domain.catalog.name}"
        yield f"Domain {name}: {windows} windows from {origin}"
    yield f"Tasks: {', '.join(map(str, experiment.tasks))}"
    yield from filter(None, [str(experiment.protocol)])
    yield f"Trials: {experiment.trials} a task"
    for row in experiment.rows:
        grid = "" if row.selection == "fixed" else f" ({len(row.fits)} points, {row.selection})"
        yield f"Method: {row.name}{grid}"
