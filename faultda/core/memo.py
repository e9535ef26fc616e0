"""Work that the methods and grid points of one trial share."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from time import perf_counter
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")


@dataclass
class _Entry:
    value: Any
    own_seconds: float
    needs: set[Hashable]


class Memo:
    """A cache that remembers what each entry cost, so no method looks fast for running second."""

    def __init__(self) -> None:
        self._entries: dict[Hashable, _Entry] = {}
        self._needs: set[Hashable] = set()
        self._spent = 0.0

    def get(self, key: object, compute: Callable[[], T]) -> T:
        key = _hashable(key)
        if key not in self._entries:
            self._entries[key] = self._measure(compute)
            self._spent += self._entries[key].own_seconds
        entry = self._entries[key]
        self._needs |= {key, *entry.needs}
        return entry.value

    def timed(self, compute: Callable[[], T]) -> tuple[T, float]:
        """The result, and the seconds it would have taken with an empty cache."""
        entry = self._measure(compute)
        shared = sum(self._entries[key].own_seconds for key in entry.needs)
        return entry.value, entry.own_seconds + shared

    def close(self) -> None:
        """Free the entries now. Some refer back to the memo, and would wait for the collector."""
        self._entries.clear()

    def _measure(self, compute: Callable[[], Any]) -> _Entry:
        outer_needs, self._needs = self._needs, set()
        start, spent_before = perf_counter(), self._spent
        try:
            value = compute()
            nested = self._spent - spent_before
            return _Entry(value, perf_counter() - start - nested, self._needs)
        finally:
            self._needs = outer_needs


def _hashable(key: Any) -> Hashable:
    """Keys hold settings, which may be lists, mappings or arrays."""
    if isinstance(key, np.ndarray):
        return key.shape, key.dtype.str, key.tobytes()
    if isinstance(key, dict):
        return _hashable(list(key.items()))
    if isinstance(key, list | tuple):
        return tuple(map(_hashable, key))
    # What cannot be compared is shared with nothing.
    return key if isinstance(key, Hashable) else object()
