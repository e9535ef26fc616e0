"""Finding signals that hold the same samples, though trimmed, rescaled or rounded.

Whether each sample is above the one before survives all three. A run of such bits is a key: a few
keys of each signal are looked up all along the others, and each hit is then checked.
"""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from faultda.core.numerics import Array

_BITS = 48
#: Keys are taken from both ends and from this many places between.
_PLACES = 14
_SEARCHED = 2048
#: A key that one signal repeats more often than this belongs to a tone, and identifies nothing.
_MOST_HITS = 4
_COMPARED = 1024
_SHORTEST_SHARED = 256
_FILTER_BITS = 22


class Copy(NamedTuple):
    first: int
    second: int
    offset: int  #: the sample of the first signal at which the second begins; may be negative


def find_copies(signals: Sequence[Array], tolerance: float = 0.01) -> list[Copy]:
    """The pairs of 1-D signals that share at least a few hundred samples.

    A spliced copy is listed once for each offset at which it was found. Two copies may differ by
    `tolerance` of their standard deviation, or by their rounding.
    """
    probes = defaultdict(list)
    for owner, signal in enumerate(signals):
        for key, position in _probes(signal):
            probes[key].append((owner, position))
    # A table of the keys' last bits spares a look-up at nearly every position.
    likely = np.zeros(2**_FILTER_BITS, dtype=bool)
    likely[[key % len(likely) for key in probes]] = True

    copies: set[Copy] = set()
    for host, signal in enumerate(signals):
        for key, place in _hits(signal, probes, likely):
            for owner, position in probes[key]:
                lag = place - position
                copy = Copy(host, owner, lag) if host < owner else Copy(owner, host, -lag)
                if owner == host or copy in copies:
                    continue
                if _alike(signal, place, signals[owner], position, tolerance):
                    copies.add(copy)
    return sorted(copies)


def find_copied_recordings(recordings: Sequence[Array], tolerance: float = 0.01) -> list[Copy]:
    """As `find_copies`, for (channels, samples) arrays of which any channel may repeat any."""
    owners = [owner for owner, channels in enumerate(recordings) for _ in channels]
    found = find_copies([channel for channels in recordings for channel in channels], tolerance)
    return sorted({Copy(owners[a], owners[b], at) for a, b, at in found if owners[a] != owners[b]})


def _keys(bits: Array) -> Array:
    """At every eighth position, the next `_BITS` bits as one number."""
    packed = np.r_[
        np.packbits(bits[: len(bits) // 8 * 8], bitorder="little"), np.zeros(8, np.uint8)
    ]
    count = max(len(bits) // 8 - _BITS // 8 + 1, 0)
    return np.ndarray(count, "<i8", packed, strides=1) & (2**_BITS - 1)


def _probes(signal: Array) -> Iterator[tuple[int, int]]:
    """In each searched stretch, the keys whose smallest step is largest: rounding spares them."""
    if len(signal) < _SHORTEST_SHARED:
        return
    size = min(_SEARCHED, len(signal))
    stretches = {(int(start), size) for start in np.linspace(0, len(signal) - size, _PLACES)}
    stretches |= {(0, _SHORTEST_SHARED), (len(signal) - _SHORTEST_SHARED, _SHORTEST_SHARED)}
    for start, length in sorted(stretches):
        steps = np.diff(signal[start : start + length])
        margins = np.abs(steps)
        for width in (1, 2, 4, 8, 16, 24):
            margins = np.minimum(margins[:-width], margins[width:])
        best = int(margins.argmax())
        run = steps[best : best + _BITS + 8]
        # Falls in place of rises find an inverted copy. Of eight keys in a row, one is looked up.
        for bits in (run > 0, run < 0):
            number = int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")
            yield from (((number >> lag) % 2**_BITS, start + best + lag) for lag in range(8))


def _hits(signal: Array, wanted: Container[int], likely: Array) -> Iterator[tuple[int, int]]:
    """Each wanted key in the signal, with its position."""
    keys = _keys(signal[1:] > signal[:-1])
    places = np.flatnonzero(likely[keys & (len(likely) - 1)])
    found = defaultdict(list)
    for key, place in zip(keys[places].tolist(), places.tolist(), strict=True):
        if key in wanted:
            found[key].append(8 * place)
    for key, positions in found.items():
        if len(positions) <= _MOST_HITS:
            yield from ((key, position) for position in positions)


def _alike(first: Array, i: int, second: Array, j: int, tolerance: float) -> bool:
    """Whether the signals are the same around first[i] and second[j], but for gain and offset."""
    before = min(i, j, _COMPARED // 2)
    after = min(len(first) - i, len(second) - j, _COMPARED // 2)
    a, b = (s[k - before : k + after].astype(np.float64) for s, k in ((first, i), (second, j)))
    a, b = a - a.sum() / len(a), b - b.sum() / len(b)
    # Nearly every hit is by chance, and ends here.
    if len(a) < _SHORTEST_SHARED or (a @ b) ** 2 <= 0.75 * (a @ a) * (b @ b):
        return False
    a, b = a / a.std(), np.sign(a @ b) * b / b.std()
    # Rounding to a step leaves an error of 0.29 steps.
    return bool(np.std(a - b) <= max(tolerance, *(np.diff(np.unique(x)).min() / 2 for x in (a, b))))
