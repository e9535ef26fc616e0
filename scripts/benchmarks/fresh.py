"""Measurements that need a process of their own."""

import multiprocessing

from benchmarks.common import best_seconds
from faultda.features import MODWPT, Windows


def in_fresh_process(function, *arguments):
    """What the function gives in a new interpreter, whose memory no earlier work has warmed."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def seconds_for_modwpt(windows):
    """Kept apart from the peers, since importing them would warm the allocator."""
    return best_seconds(lambda: MODWPT().extract(Windows(windows, 12000)))
