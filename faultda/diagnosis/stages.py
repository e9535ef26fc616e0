"""Doing several small jobs stage by stage.

A short recording takes hundreds of small NumPy calls. Taking a few dozen recordings through one
stage before the next keeps that stage's code in the processor's cache, and saves a tenth.
"""

from collections.abc import Generator, Iterable
from typing import TypeAlias, TypeVar

T = TypeVar("T")
#: A job that yields at the end of each stage, and returns its result.
Stages: TypeAlias = Generator[None, None, T]


def side_by_side(jobs: Iterable[Stages[T]]) -> list[T]:
    running, results = dict(enumerate(jobs)), {}
    while running:
        for place, job in list(running.items()):
            try:
                next(job)
            except StopIteration as end:
                results[place] = end.value
                del running[place]
    return [results[place] for place in sorted(results)]
