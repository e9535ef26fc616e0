"""What only a whole column shows: a setting among its first values, or marks of thousands."""

import numpy as np

from faultda.core.numerics import Array
from faultda.data.delimited.likeness import RUN, STRAY_FACTOR

_GLANCE = 4096  # values, which mostly settle a check
#: A sample equals a given whole number this seldom, or it may well do so by chance.
_RARE = 2e-4
#: The rates in Hz that converters and datasets commonly have.
_USUAL_RATES = frozenset(
    {base * 2**power for base in (1000, 1024, 1280, 1600, 3000, 11025) for power in range(8)}
    | {1000 * khz for khz in (5, 10, 15, 20, 25, 30, 40, 42, 50, 60, 100, 200, 250, 500, 1000)}
)


def starts_with_its_count(values: Array) -> bool:
    """Whether the first value is the number of those that follow, and no accident."""
    count = len(values) - 1
    return count > RUN and values[0] == count != values[1] + 1 and _is_rare(count, values)


def rate_at_start(values: Array) -> str:
    """A rate may stand alone above whole numbers as large as itself, or beside a count."""
    counts = {len(values) - 1, len(values) - 2} if len(values) > 2 * RUN else set()
    for value in values[:2].tolist():
        if value in _USUAL_RATES | counts and _is_rare(value, values):
            return (
                f"a value at its start, {value:.0f}, is ambiguous: the rate or the number of the "
                "samples, or one of them? Remove it, or name it, as in 'Sample rate: 12000'."
            )
    return ""


def _is_rare(value: float, values: Array) -> bool:
    return bool(np.count_nonzero(values[2:] == value) <= _RARE * len(values))


def stray_start(values: Array) -> str:
    head, rest = values[:RUN], values[RUN:]
    for others in (rest[:_GLANCE], rest):
        if len(others) < RUN or not np.isfinite(others).all():
            return ""
        stray = head[np.abs(head - others.mean()) > STRAY_FACTOR * np.ptp(others)]
        if not len(stray):
            return ""
    if np.ptp(rest) == 0 or not np.isfinite(stray[0]):
        return ""
    return (
        f"a value at its start, {stray[0]:g}, is far outside all the others, and so ambiguous: a "
        "setting from the preamble? Remove it, or put a header row under it."
    )


def thousands_marks(values: Array) -> str:
    """Counts such as 37, 950 and 3,014: the marked ones read as decimals of at least 1."""
    largest_whole, largest_marked = 0.0, 0.0
    for start in range(0, len(values), 16 * _GLANCE):
        sizes = np.abs(values[start : start + 16 * _GLANCE])
        whole = sizes == np.round(sizes)
        marked = sizes[~whole]
        in_range = ((marked >= 1) & (marked < 1000)).all()
        if not (in_range and np.allclose(marked, marked.round(3), rtol=0, atol=1e-9)):
            return ""
        largest_whole = sizes.max(initial=largest_whole, where=whole)
        largest_marked = marked.max(initial=largest_marked)
    if not largest_marked or largest_whole < 2 * largest_marked:
        return ""
    return (
        f"{largest_marked:.3f} among larger whole numbers is ambiguous: does its mark separate "
        "thousands? Save the file without thousands separators."
    )
