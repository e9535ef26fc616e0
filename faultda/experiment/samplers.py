"""Reads what a set of tasks needs, once, and readies a sampler for each."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from faultda.config import Experiment
from faultda.data.catalog import Recording
from faultda.data.signals import Signal, load_signals
from faultda.experiment.plan import Planner
from faultda.experiment.scope import task_recordings
from faultda.protocols.draw import TaskSampler
from faultda.protocols.stretches import Pool
from faultda.protocols.tasks import Task


def build_samplers(
    tasks: Iterable[tuple[Experiment, Task]], planner: Planner, notify: Callable[[str], None]
) -> dict[str, TaskSampler]:
    """A sampler for each draw key."""
    sites = {planner.draw_key(*site): site for site in tasks}
    signals = load_signals((r for site in sites.values() for r in task_recordings(*site)), notify)
    by_rate: dict[float, dict[Recording, Signal]] = defaultdict(dict)
    for experiment, task in sites.values():
        by_rate[experiment.rate_hz] |= {r: signals[r] for r in task_recordings(experiment, task)}
    pools = {rate_hz: Pool(originals, rate_hz) for rate_hz, originals in by_rate.items()}
    return {
        key: TaskSampler(e, task, planner.demand(e, task), pools[e.rate_hz])
        for key, (e, task) in sites.items()
    }
