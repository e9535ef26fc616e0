"""A column of numbers whose length is not known until the text ends."""

import numpy as np

from faultda.core.numerics import Array


class GrowingColumn:
    """Doubles its room when full.

    Room that is never written takes no memory. NumPy asks the system for large pages, which fill
    several times faster than those of Python's `array`.
    """

    def __init__(self) -> None:
        self._room, self._length = np.empty(1024), 0

    @property
    def values(self) -> Array:
        return self._room[: self._length]

    def extend(self, numbers: Array | list[float]) -> None:
        end = self._length + len(numbers)
        if end > len(self._room):
            values, self._room = self.values, np.empty(max(end, 2 * len(self._room)))
            self._room[: self._length] = values
        self._room[self._length : end] = numbers
        self._length = end

    def cut(self, length: int) -> None:
        self._length = min(self._length, length)
