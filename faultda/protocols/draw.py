"""The windows of one trial. The scored labels stop here, and go on to the metrics only."""

import math
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from faultda.core.context import Context
from faultda.core.errors import InputError, listing, located
from faultda.core.names import as_condition
from faultda.core.numerics import Array
from faultda.data.sampling import add_noise, cut, overlap, window_starts
from faultda.features.base import Windows
from faultda.protocols.protocol import LABELLED, Part, Protocol, Role, taught_classes
from faultda.protocols.stretches import Pool, Stretch, divide
from faultda.protocols.tasks import Domain, Task


@dataclass(frozen=True)
class Design:
    """All that decides which windows a task's trials draw."""

    window: int
    rate_hz: float
    classes: list[str]
    healthy: list[str]
    domains: dict[str, Domain]
    protocol: Protocol
    seed: int

    def parts(self, task: Task) -> list[Part]:
        return self.protocol.parts(task, self.domains)


@dataclass(frozen=True)
class Draw:
    #: What `fit` gets: the labelled windows, then the unlabelled, each part shuffled.
    windows: Windows
    y_source: Array
    context: Context
    #: What `predict` gets, unless that is the unlabelled part of `windows`.
    scored: Windows | None
    y_target: Array


class _Cut(NamedTuple):
    samples: Array
    labels: Array
    origins: Array  #: each window's place among the sampler's stretches


class TaskSampler:
    """Checks that a task's windows fit its recordings, then draws any trial of it.

    `demand` has each part's counts, or the larger ones that shared recordings are divided by.
    """

    def __init__(
        self, design: Design, task: Task, demand: Sequence[Mapping[str, int]], pool: Pool
    ) -> None:
        self._design, self._task, self._parts = design, task, design.parts(task)
        places = pool.places(r for part in self._parts for r in part.all_recordings())
        self._stretches = []
        for place, part in enumerate(self._parts):
            for name in part.counts:
                recordings = part.domain.recordings(name)
                wanted = math.ceil(demand[place][name] / len(recordings)) * design.window
                self._stretches += [
                    Stretch(r, pool.signals[r], place, name, wanted, *places[r]) for r in recordings
                ]
        self.notices = list(divide(self._stretches, design.window))
        self._stretches = [stretch for stretch in self._stretches if stretch.spans]
        if len({len(stretch.signal.samples) for stretch in self._stretches}) > 1:
            raise InputError(f"the domains of {task} differ in their number of channels.")
        #: For each part and class, the pieces that hold a window, each with its stretch's place.
        self._pieces: list[dict[str, list[tuple[int, Array]]]] = [{} for _ in self._parts]
        for origin, stretch in enumerate(self._stretches):
            with located(f"domain {self._parts[stretch.part].domain.name}"):
                pieces = [(origin, piece) for piece in self._usable(stretch)]
            self._pieces[stretch.part].setdefault(stretch.label, []).extend(pieces)
        self.notices += [*self._overlaps(), *self._caveats()]

    def draw(self, trial: int) -> Draw:
        seed = [self._design.seed, zlib.crc32(str(self._task).encode()), trial]
        cuts = [self._cut(place, [*seed, place]) for place in range(len(self._parts))]

        def having(*roles: Role | None) -> list[_Cut]:
            return [c for c, part in zip(cuts, self._parts, strict=True) if part.role in roles]

        taught, [scored] = having(*LABELLED), having(Role.SCORED)
        unlabelled = self._design.protocol.unlabelled
        domains = np.repeat(np.arange(len(taught)), [len(c.labels) for c in taught])
        y_source = np.concatenate([c.labels for c in taught])
        healthy = map(self._design.classes.index, self._design.healthy)
        context = Context(
            seed=int(np.random.default_rng(seed).integers(2**31)),
            domains=domains,
            shots=domains == len(self._task.sources),
            healthy=tuple(code for code in healthy if code in y_source),
        )
        apart = None if unlabelled is Role.SCORED else self._windows([scored])
        windows = self._windows(taught + having(unlabelled))
        return Draw(windows, y_source, context, apart, scored.labels)

    def _cut(self, place: int, seed: list[int]) -> _Cut:
        part, window = self._parts[place], self._design.window
        blocks, labels, origins = [], [], []
        for name, pieces in self._pieces[place].items():
            # Each class restarts the stream, so its windows depend on no label or other count.
            rng = np.random.default_rng([*seed, 1])
            lengths = [piece.shape[1] for _, piece in pieces]
            placed = window_starts(lengths, part.counts[name], window, rng)
            for (origin, piece), starts in zip(pieces, placed, strict=True):
                blocks.append(cut(piece, starts, window))
                labels += [self._design.classes.index(name)] * len(starts)
                origins += [origin] * len(starts)
        samples = np.concatenate(blocks)
        rng = np.random.default_rng([*seed, 2])
        # Shuffled from an order that the samples alone decide, so labels cannot show in it.
        by_content = np.argsort(np.abs(samples[:, 0, :64]).sum(axis=1), kind="stable")
        order = by_content[rng.permutation(len(samples))]
        samples = samples[order]
        if part.domain.snr_db is not None:
            samples = add_noise(samples, part.domain.snr_db, rng)
        return _Cut(samples, np.array(labels)[order], np.array(origins)[order])

    def _windows(self, cuts: Sequence[_Cut]) -> Windows:
        """A fact that some recordings lack is left out for all, or its absence would name them."""
        origins = np.concatenate([c.origins for c in cuts])
        recordings = [stretch.recording for stretch in self._stretches]
        rpm = [recording.rpm for recording in recordings]
        known = set.intersection(*(set(recording.fault_orders) for recording in recordings))
        return Windows(
            np.concatenate([c.samples for c in cuts]),
            self._design.rate_hz,
            np.array(rpm)[origins] if all(rpm) else None,
            {k: np.array([r.fault_orders[k] for r in recordings])[origins] for k in sorted(known)},
        )

    def _usable(self, stretch: Stretch) -> list[Array]:
        pieces, window = stretch.pieces(), self._design.window
        if (longest := max(piece.shape[1] for piece in pieces)) < window:
            raise InputError(
                f"{stretch.recording.name} gives it {longest} unbroken samples at "
                f"{self._design.rate_hz:g} Hz, shorter than one window of {window}."
            )
        return [piece for piece in pieces if piece.shape[1] >= window]

    def _overlaps(self) -> Iterator[str]:
        for part, classes in zip(self._parts, self._pieces, strict=True):
            shares = {}
            for name, pieces in classes.items():
                files = listing((r.name for r in part.domain.recordings(name)), 3)
                with located(f"domain {part.domain.name}: class {name} ({files})"):
                    lengths = [piece.shape[1] for _, piece in pieces]
                    shares[name] = overlap(lengths, part.counts[name], self._design.window)
            if crowded := [name for name, share in shares.items() if share > 0]:
                worst = max(crowded, key=shares.__getitem__)
                yield (
                    f"Domain {part.domain.name}: windows overlap in {len(crowded)} of "
                    f"{len(classes)} classes, by up to {max(shares[worst], 0.01):.0%} ({worst})."
                )

    def _caveats(self) -> Iterator[str]:
        sources, scored = (
            self._parts[: len(self._task.sources)],
            self._parts[len(self._task.sources)],
        )
        held = {as_condition(r.group) for r in scored.all_recordings() if r.group}
        taught = (r.group for part in sources for r in part.all_recordings())
        if shared := dict.fromkeys(group for group in taught if as_condition(group) in held):
            groups = ("groups {} are" if len(shared) > 1 else "group {} is").format(
                listing(shared, 3)
            )
            yield f"The {groups} on both sides, which flatters the scores."
        if unseen := [name for name in scored.counts if name not in taught_classes(self._parts)]:
            yield (
                f"Task {self._task}: the source lacks the target's class {listing(unseen)}, "
                "so only the answer unknown is right for those windows."
            )
        recordings = [stretch.recording for stretch in self._stretches]
        for fact in ("rpm", "fault_orders"):
            if len({bool(getattr(recording, fact)) for recording in recordings}) > 1:
                yield f"Task {self._task}: some recordings have no {fact}, so none is used."
        if len(units := {stretch.signal.unit for stretch in self._stretches} - {""}) > 1:
            yield f"Task {self._task} mixes quantities ({listing(sorted(units))})."
