"""Keeps workers busy, and keeps a dying worker from costing any trial but its own."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ALL_COMPLETED, FIRST_COMPLETED, BrokenExecutor, Future
from dataclasses import replace
from typing import TypeVar

from faultda.experiment.trial import Job, Outcome
from faultda.experiment.workers import Workers

Tag = TypeVar("Tag")


def dispatch(
    jobs: Iterable[tuple[Tag, Job]], workers: Workers, one_at_a_time: bool = False
) -> Iterator[tuple[Tag, list[Outcome]]]:
    """Outcomes as they finish. Jobs are drawn lazily, so few sets of windows exist at once."""
    fresh = iter(jobs)
    running: dict[Future[list[Outcome]], tuple[Tag, Job]] = {}
    while True:
        while len(running) < (1 if one_at_a_time else workers.capacity) and (
            entry := next(fresh, None)
        ):
            running[_submit(workers, entry[1])] = entry
        if not running:
            return
        done = workers.wait(running, FIRST_COMPLETED)
        if any(map(workers.lost, done)):
            done = workers.wait(running, ALL_COMPLETED)
        lost = deque(running.pop(future) for future in done if workers.lost(future))
        for future in done & running.keys():
            yield running.pop(future)[0], future.result()
        if lost:
            workers.restart()
        for tag, job in lost:
            yield tag, _run_alone(workers, job)


def _submit(workers: Workers, job: Job) -> "Future[list[Outcome]]":
    try:
        return workers.submit(job)
    except (BrokenExecutor, OSError):
        workers.restart()
        return workers.submit(job)


def _run_alone(workers: Workers, job: Job) -> list[Outcome]:
    """Run a job whose worker died with no other beside it, halving it to find the cause."""
    future = _submit(workers, job)
    workers.wait([future], ALL_COMPLETED)
    if not workers.lost(future):
        return future.result()
    workers.restart()
    if len(job.orders) == 1:
        return [Outcome(job.orders[0].key, error="its worker died (out of memory, or a crash)")]
    half = len(job.orders) // 2
    parts = job.orders[:half], job.orders[half:]
    return [outcome for part in parts for outcome in _run_alone(workers, replace(job, orders=part))]
