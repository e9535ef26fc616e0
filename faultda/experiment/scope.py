"""The part of a config that one call runs, and the checks that need no recording."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from faultda.config import Config, Experiment, Task
from faultda.config.tasks import resolve_tasks
from faultda.core import limits
from faultda.core.errors import InputError, located
from faultda.core.memo import Memo
from faultda.core.names import find_names
from faultda.data.catalog import Recording
from faultda.features.chain import chain_width
from faultda.methods import Method

# Bytes held for each sample (drawn, shuffled, sent) and each feature (a chain's stages).
_SAMPLE_BYTES = 16
_FEATURE_BYTES = 32


@dataclass(frozen=True)
class Scope:
    trials: int | None = None
    methods: str | Sequence[str] | None = None
    tasks: str | Sequence[str] | None = None


def row_names(config: Config) -> list[str]:
    return list(dict.fromkeys(row.name for e in config.experiments for row in e.rows))


def narrowed(config: Config, scope: Scope) -> list[Experiment]:
    if scope.trials is not None and scope.trials < 1:
        raise InputError("trials must be at least 1.")
    with located("--methods"):
        names = row_names(config)
        names = names if scope.methods is None else find_names("method", scope.methods, names)
    experiments = []
    for experiment in config.experiments:
        with located("--tasks"):
            tasks = experiment.tasks
            tasks = (
                tasks if scope.tasks is None else resolve_tasks(scope.tasks, [*experiment.domains])
            )
        rows = [row for row in experiment.rows if row.name in names]
        trials = scope.trials or experiment.trials
        experiments.append(replace(experiment, rows=rows, tasks=tasks, trials=trials))
    return experiments


def task_recordings(experiment: Experiment, task: Task) -> list[Recording]:
    names = (*task.sources, task.target)
    return [r for name in names for r in experiment.domains[name].all_recordings()]


def all_recordings(experiments: Sequence[Experiment]) -> list[Recording]:
    found = (r for e in experiments for task in e.tasks for r in task_recordings(e, task))
    return list(dict.fromkeys(found))


def fit_count(experiments: Sequence[Experiment]) -> int:
    return sum(e.trials * len(e.tasks) * sum(len(row.fits) for row in e.rows) for e in experiments)


def check_feasible(experiments: Sequence[Experiment]) -> None:
    if (count := fit_count(experiments)) > limits.PLANNED_FITS:
        raise InputError(
            f"the plan has {count:,} fits (tasks × trials × methods × grid points), past the "
            f"limit of {limits.PLANNED_FITS:,}."
        )
    for experiment in experiments:
        for task in experiment.tasks:
            taught = {c for name in task.sources for c in experiment.domains[name].counts}
            if len(taught) < 2:
                raise InputError(
                    f"task {task}: the source holds one class ({taught.pop()}), and a classifier "
                    "needs at least two. List the tasks so that this domain is only a target."
                )
        _check_memory(experiment)


def _check_memory(experiment: Experiment) -> None:
    sizes = {name: sum(domain.counts.values()) for name, domain in experiment.domains.items()}
    windows = max(sum(sizes[n] for n in (*task.sources, task.target)) for task in experiment.tasks)
    channels = max(len(recording.channels) or 1 for recording in all_recordings([experiment]))
    work = f"a trial of {windows:,} windows of {experiment.window:,} samples"
    held = _SAMPLE_BYTES * windows * channels * experiment.window
    limits.require_memory(held, work, "Ask for fewer or shorter windows.")
    widths = Memo()
    for row in experiment.rows:
        with located(f"methods: {row.name}"):
            for fit in row.fits:
                features = channels * chain_width(fit.steps, experiment.window, widths)
                needed = held + _FEATURE_BYTES * windows * features
                limits.require_memory(needed, work, "Ask for fewer or shorter windows.")
                if isinstance(fit.estimator, Method):
                    fit.estimator.check_size(windows, features)
