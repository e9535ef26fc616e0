"""Reads what a set of tasks needs, once, and readies a sampler for each."""

from collections.abc import Callable, Iterable

from faultda.config import Experiment, Task
from faultda.core.errors import located
from faultda.data.catalog import Recording
from faultda.data.signals import Signal, load_signals
from faultda.experiment.draw import TaskSampler
from faultda.experiment.plan import Planner
from faultda.experiment.scope import task_recordings


def build_samplers(
    tasks: Iterable[tuple[Experiment, Task]], planner: Planner, notify: Callable[[str], None]
) -> dict[str, TaskSampler]:
    """A sampler for each draw key."""
    sites = {planner.draw_key(*site): site for site in tasks}
    signals = load_signals((r for site in sites.values() for r in task_recordings(*site)), notify)
    by_rate: dict[float, dict[Recording, Signal]] = {}
    samplers = {}
    for key, (experiment, task) in sites.items():
        resampled = by_rate.setdefault(experiment.rate_hz, {})
        for recording in task_recordings(experiment, task):
            if recording not in resampled:
                with located(recording.name):
                    resampled[recording] = signals[recording].at_rate(experiment.rate_hz)
        demand = planner.demand(experiment, task)
        samplers[key] = TaskSampler(experiment, task, demand, signals, resampled)
    return samplers
