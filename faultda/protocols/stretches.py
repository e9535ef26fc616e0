"""Which samples each part of a task may cut from. What two would share is divided between them."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from faultda.core.errors import InputError, located
from faultda.core.numerics import Array
from faultda.data.catalog import Recording
from faultda.data.signals import Signal
from faultda.protocols.copies import find_copied_recordings

#: How far copies of one recording may differ when they were saved at different rates.
_RESAMPLING_TOLERANCE = 0.1
Span = tuple[int, int]


class Pool:
    """Recordings at one rate, and where each of them repeats another."""

    def __init__(self, originals: Mapping[Recording, Signal], rate_hz: float) -> None:
        self.signals: dict[Recording, Signal] = {}
        for recording, signal in originals.items():
            with located(recording.name):
                self.signals[recording] = signal.at_rate(rate_hz)
        #: For each recording its copies, and the sample of its own at which each begins.
        self._copies: dict[Recording, dict[Recording, Fraction]] = defaultdict(dict)
        #: The pairs that share samples at several offsets, and so fit on no one timeline.
        self._spliced: list[tuple[Recording, Recording]] = []
        listed = list(originals)
        for a, b, offset in find_copied_recordings([originals[r].samples for r in listed]):
            scale = Fraction(rate_hz / originals[listed[a]].rate_hz)
            if listed[b] in self._copies[listed[a]]:
                self._spliced.append((listed[a], listed[b]))
            self._link(listed[a], listed[b], offset * scale)
        # Whole copies, which also covers those too short or too regular to have a telling key.
        twins: dict[str, list[Recording]] = defaultdict(list)
        for recording in listed:
            for twin in twins[originals[recording].identity]:
                self._copies[twin][recording] = self._copies[recording][twin] = Fraction(0)
                self._spliced = [pair for pair in self._spliced if pair != (twin, recording)]
            twins[originals[recording].identity].append(recording)
        if len({signal.rate_hz for signal in originals.values()}) > 1:
            resampled = [self.signals[recording].samples for recording in listed]
            for a, b, offset in find_copied_recordings(resampled, _RESAMPLING_TOLERANCE):
                if originals[listed[a]].rate_hz != originals[listed[b]].rate_hz:
                    self._link(listed[a], listed[b], Fraction(offset))

    def _link(self, first: Recording, second: Recording, offset: Fraction) -> None:
        self._copies[first].setdefault(second, offset)
        self._copies[second].setdefault(first, -offset)

    def places(self, recordings: Iterable[Recording]) -> dict[Recording, tuple[int, Fraction]]:
        """For each of these, a timeline that it shares with its copies, and its start on it."""
        wanted, places = dict.fromkeys(recordings), {}
        for first, second in self._spliced:
            if first in wanted and second in wanted:
                raise InputError(
                    f"{first.name} and {second.name} hold the same samples in another order, so "
                    "they cannot be kept apart. Leave one of them out."
                )
        for timeline, recording in enumerate(wanted):
            queue = [(recording, Fraction(0))]
            for member, start in queue:
                if member in wanted and member not in places:
                    places[member] = timeline, start
                    queue += [(copy, start + lag) for copy, lag in self._copies[member].items()]
        return places


@dataclass(eq=False)
class Stretch:
    """One recording, as one class of one part uses it."""

    recording: Recording
    signal: Signal
    part: int
    label: str
    wanted: int  #: samples, if its windows were not to overlap
    timeline: int
    start: Fraction
    spans: list[Span] = field(default_factory=list)  #: its own, once divided

    @property
    def end(self) -> Fraction:
        return self.start + self.signal.samples.shape[1]

    def pieces(self) -> list[Array]:
        """Its own samples, in unbroken pieces."""
        pieces = []
        for start, end in self.spans:
            edges = [start, *(at for at in self.signal.breaks if start < at < end), end]
            pieces += [self.signal.samples[:, a:b] for a, b in itertools.pairwise(edges)]
        return pieces


def divide(stretches: Sequence[Stretch], window: int) -> Iterator[str]:
    """Fill in every stretch's spans, and give the notices. A mere repeat is left with none."""
    timelines = defaultdict(list)
    for stretch in stretches:
        timelines[stretch.timeline].append(stretch)
    for sharing in timelines.values():
        for first, second in itertools.combinations(list(sharing), 2):
            if first in sharing and second in sharing and (repeat := _repeat(first, second)):
                sharing.remove(repeat)
                other = first if repeat is second else second
                yield f"{repeat.recording.name} repeats {other.recording.name}; it counts once."
        if len(names := dict.fromkeys(stretch.recording.name for stretch in sharing)) > 1:
            yield f"{' and '.join(names)} are one recording, so each gets its own stretch of it."
        edges = sorted({edge for stretch in sharing for edge in (stretch.start, stretch.end)})
        for low, high in itertools.pairwise(edges):
            users = [stretch for stretch in sharing if stretch.start <= low and high <= stretch.end]
            for stretch, share in zip(users, _shares(users, high - low, window), strict=True):
                _grant(stretch, low, low := low + share)


def _repeat(first: Stretch, second: Stretch) -> Stretch | None:
    """The one that adds nothing to the other, where one part lists both."""
    if first.part != second.part:
        return None
    shorter = min(second, first, key=lambda stretch: stretch.end - stretch.start)
    common = (min(first.end, second.end) - max(first.start, second.start)) / (
        shorter.end - shorter.start
    )
    if first.label != second.label and common > 0.5:
        a, b = first.recording, second.recording
        raise InputError(
            f"{a.name} ({a.label}) and {b.name} ({b.label}) are the same recording "
            "under two labels."
        )
    return shorter if common == 1 else None


def _shares(users: Sequence[Stretch], length: Fraction, window: int) -> list[Fraction]:
    """Equal if every user's windows then fit, and else by need."""
    if all(user.wanted * len(users) <= length for user in users):
        return [length / len(users) for _ in users]
    needs = [Fraction(user.wanted, sum(u.wanted for u in users)) for user in users]
    least = window + 1 if length * min(needs) < window < length / len(users) - 1 else 0
    return [least + (length - least * len(users)) * need for need in needs]


def _grant(stretch: Stretch, low: Fraction, high: Fraction) -> None:
    start, end = math.floor(low - stretch.start), math.floor(high - stretch.start)
    if stretch.spans and stretch.spans[-1][1] == start:
        start = stretch.spans.pop()[0]
    stretch.spans.append((start, end))
