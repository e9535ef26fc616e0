"""The part of a config that one call runs, and the checks that need no recording."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from faultda.config import Config, Experiment
from faultda.config.steps import step_name
from faultda.core import limits
from faultda.core.errors import InputError, MissingExtra, located
from faultda.core.memo import Memo
from faultda.core.names import find_names
from faultda.data.catalog import Recording
from faultda.features.chain import chain_width
from faultda.methods import Method
from faultda.protocols.protocol import taught_classes
from faultda.protocols.tasks import Task, parse_tasks

# Bytes held for each sample (drawn, shuffled, sent) and each feature (a chain's stages).
_SAMPLE_BYTES = 16
_FEATURE_BYTES = 32


@dataclass(frozen=True)
class Scope:
    trials: int | None = None
    methods: str | Sequence[str] | None = None
    tasks: str | Sequence[str] | None = None
    #: Go on without the rows that need an extra which is not installed.
    installed_only: bool = False


def row_names(config: Config) -> list[str]:
    return list(dict.fromkeys(row.name for e in config.experiments for row in e.rows))


def narrowed(config: Config, scope: Scope) -> list[Experiment]:
    if scope.trials is not None and scope.trials < 1:
        raise InputError("trials must be at least 1.")
    if not (names := row_names(config)):
        example = "{MRMI: {method: mrmi}}"
        raise InputError(f"{config.origin}: methods: name at least one method, such as {example}.")
    with located("--methods"):
        names = names if scope.methods is None else find_names("method", scope.methods, names)
    experiments = []
    for experiment in config.experiments:
        with located("--tasks"):
            tasks = experiment.tasks
            tasks = (
                tasks if scope.tasks is None else parse_tasks(scope.tasks, [*experiment.domains])
            )
        rows = [row for row in experiment.rows if row.name in names]
        for row in rows:
            if row.obstacle and not scope.installed_only:
                raise MissingExtra(f"{config.origin}: methods: {row.obstacle}")
        rows = [row for row in rows if not row.obstacle]
        trials = scope.trials or experiment.trials
        experiments.append(replace(experiment, rows=rows, tasks=tasks, trials=trials))
    return experiments


def task_recordings(experiment: Experiment, task: Task) -> list[Recording]:
    return [recording for part in experiment.parts(task) for recording in part.all_recordings()]


def all_recordings(experiments: Sequence[Experiment]) -> list[Recording]:
    found = (r for e in experiments for task in e.tasks for r in task_recordings(e, task))
    return list(dict.fromkeys(found))


def fit_count(experiments: Sequence[Experiment]) -> int:
    return sum(
        len(e.tasks) * row.trials(e.trials) * len(row.fits) for e in experiments for row in e.rows
    )


def check_feasible(experiments: Sequence[Experiment]) -> None:
    if (count := fit_count(experiments)) > limits.PLANNED_FITS:
        raise InputError(
            f"the plan has {count:,} fits (tasks × trials × methods × grid points), past the "
            f"limit of {limits.PLANNED_FITS:,}."
        )
    for experiment in experiments:
        for task in experiment.tasks:
            taught = taught_classes(experiment.parts(task))
            if len(taught) < 2:
                raise InputError(
                    f"task {task}: the source holds one class ({taught.pop()}), and a classifier "
                    "needs at least two. List the tasks so that this domain is only a target."
                )
        if experiment.protocol.unlabelled is None:
            _check_needs_no_target(experiment)
        _check_memory(experiment)


def search_caveats(experiments: Sequence[Experiment]) -> Iterator[str]:
    for e in (e for e in experiments if any(row.selection == "label-free" for row in e.rows)):
        for task in e.tasks:
            if taught_classes(e.parts(task)) - e.domains[task.target].counts.keys():
                yield (
                    f"The target {task.target} lacks some classes. A label-free search expects all "
                    "of them, so fixed settings may do better there."
                )


def _check_needs_no_target(experiment: Experiment) -> None:
    for row, fit in experiment.fits():
        needy = [step for step in fit.steps if getattr(step, "needs_target", False)]
        if getattr(fit.estimator, "needs_target", False):
            cause, way_out = "the method", "Use one that does not, such as none, lfda or auto"
        elif needy:
            cause = f"the step {step_name(type(needy[0]))}"
            way_out = "Use steps that do not, such as preprocess: [fft, standardise]"
        elif row.selection == "label-free":
            cause, way_out = "a label-free search", "Fix the settings, or use select: all"
        else:
            continue
        raise InputError(
            f"methods: {row.name}: {cause} needs target windows, and with target: unseen it gets "
            f"none. {way_out}; or use target: separate."
        )


def _check_memory(experiment: Experiment) -> None:
    layouts = map(experiment.parts, experiment.tasks)
    windows = max(sum(sum(part.counts.values()) for part in parts) for parts in layouts)
    channels = max(len(recording.channels) or 1 for recording in all_recordings([experiment]))
    work = f"a trial of {windows:,} windows of {experiment.window:,} samples"
    held = _SAMPLE_BYTES * windows * channels * experiment.window
    limits.require_memory(held, work, "Ask for fewer or shorter windows.")
    widths = Memo()
    for row, fit in experiment.fits():
        with located(f"methods: {row.name}"):
            features = channels * chain_width(fit.steps, experiment.window, widths)
            needed = held + _FEATURE_BYTES * windows * features
            limits.require_memory(needed, work, "Ask for fewer or shorter windows.")
            if isinstance(fit.estimator, Method):
                fit.estimator.check_size(windows, features)
