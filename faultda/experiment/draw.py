"""The windows of one trial. Target labels stop here, and go on to scoring only."""

from __future__ import annotations

import math
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from faultda.core.errors import InputError, listing, located
from faultda.core.names import as_condition
from faultda.core.numerics import Array
from faultda.data.catalog import Recording
from faultda.data.sampling import add_noise, cut, overlap, window_starts
from faultda.data.signals import Signal
from faultda.features.base import Windows

if TYPE_CHECKING:
    from faultda.config import Domain, Experiment, Task

#: For each domain and class, the most windows that any variant of the config asks for.
Demand = Mapping[str, Mapping[str, int]]


@dataclass(frozen=True)
class Draw:
    windows: Windows  #: the source's, then the target's, each shuffled
    y_source: Array
    y_target: Array


@dataclass
class _Stretch:
    """The part of a recording that one side of a task may cut from."""

    recording: Recording
    signal: Signal
    samples: Array
    wanted: int


class TaskSampler:
    """Checks that a task's windows fit its recordings, then draws any trial of it."""

    def __init__(
        self,
        experiment: Experiment,
        task: Task,
        demand: Demand,
        signals: Mapping[Recording, Signal],
        resampled: Mapping[Recording, Signal],
    ) -> None:
        self._experiment, self._task = experiment, task
        self.notices: list[str] = []
        self._domains = [experiment.domains[name] for name in (*task.sources, task.target)]
        self._sides = [
            self._stretches(domain, demand[domain.name], signals, resampled)
            for domain in self._domains
        ]
        self._divide_shared_recordings()
        self._check_channels()
        for domain, side in zip(self._domains, self._sides, strict=True):
            with located(f"domain {domain.name}"):
                self._check_fit(domain, side)
        self._note_leaks()

    def draw(self, trial: int) -> Draw:
        sides = [self._draw_side(place, trial) for place in range(len(self._sides))]
        samples, labels, rpm = (np.concatenate(parts) for parts in zip(*sides, strict=True))
        sizes = [len(side[1]) for side in sides]
        known = [domain.catalog.fault_orders for domain in self._domains]
        orders = {
            part: np.repeat([orders[part] for orders in known], sizes)
            for part in sorted(set(known[0]).intersection(*known))
        }
        speeds = None if np.isnan(rpm).any() else rpm
        windows = Windows(samples, self._experiment.rate_hz, speeds, orders)
        return Draw(windows, labels[: -sizes[-1]], labels[-sizes[-1] :])

    def _draw_side(self, place: int, trial: int) -> tuple[Array, Array, Array]:
        domain, window = self._domains[place], self._experiment.window
        seed = [self._experiment.seed, zlib.crc32(str(self._task).encode()), trial, place]
        blocks, labels, rpm = [], [], []
        for name, stretches in self._sides[place].items():
            # Each class restarts the stream, so its windows depend on no label or other count.
            rng = np.random.default_rng([*seed, 1])
            lengths = [stretch.samples.shape[1] for stretch in stretches]
            placed = window_starts(lengths, domain.counts[name], window, rng)
            for stretch, starts in zip(stretches, placed, strict=True):
                blocks.append(cut(stretch.samples, starts, window))
                labels += [self._experiment.classes.index(name)] * len(starts)
                rpm += [stretch.recording.rpm or np.nan] * len(starts)
        samples = np.concatenate(blocks)
        rng = np.random.default_rng([*seed, 2])
        # Shuffled from an order that the samples alone decide, so labels cannot show in it.
        by_content = np.argsort(np.abs(samples[:, 0, :64]).sum(axis=1), kind="stable")
        order = by_content[rng.permutation(len(samples))]
        samples = samples[order]
        if domain.snr_db is not None:
            samples = add_noise(samples, domain.snr_db, rng)
        return samples, np.array(labels)[order], np.array(rpm)[order]

    def _stretches(
        self,
        domain: Domain,
        demand: Mapping[str, int],
        signals: Mapping[Recording, Signal],
        resampled: Mapping[Recording, Signal],
    ) -> dict[str, list[_Stretch]]:
        side: dict[str, list[_Stretch]] = {}
        seen: dict[str, Recording] = {}
        for name, recordings in domain.recordings.items():
            side[name] = []
            for recording in recordings:
                signal = signals[recording]
                twin = seen.setdefault(signal.identity, recording)
                if twin is not recording and twin in recordings:
                    self.notices.append(f"{recording.name} repeats {twin.name}; it counts once.")
                    continue
                if twin is not recording and np.allclose(signal.samples, signals[twin].samples):
                    raise InputError(
                        f"{twin.name} ({twin.label}) and {recording.name} ({recording.label}) "
                        "are the same recording under two labels."
                    )
                wanted = math.ceil(demand[name] / len(recordings)) * self._experiment.window
                side[name].append(_Stretch(recording, signal, resampled[recording].samples, wanted))
        return side

    def _all_stretches(self, sides: slice = slice(None)) -> Iterator[_Stretch]:
        return (s for side in self._sides[sides] for group in side.values() for s in group)

    def _divide_shared_recordings(self) -> None:
        users = defaultdict(list)
        for stretch in self._all_stretches():
            users[stretch.signal.identity].append(stretch)
        for sharing in (stretches for stretches in users.values() if len(stretches) > 1):
            if len(names := dict.fromkeys(s.recording.name for s in sharing)) > 1:
                self.notices.append(
                    f"{' and '.join(names)} are one recording, so each gets its own stretch of it."
                )
            fit_evenly = all(s.wanted * len(sharing) <= s.samples.shape[1] for s in sharing)
            edges = np.cumsum([0] + [1 if fit_evenly else s.wanted for s in sharing])
            for place, stretch in enumerate(sharing):
                start, end = stretch.samples.shape[1] * edges[place : place + 2] // edges[-1]
                stretch.samples = stretch.samples[:, start:end]

    def _check_channels(self) -> None:
        if len({len(stretch.samples) for stretch in self._all_stretches()}) > 1:
            raise InputError(f"the domains of {self._task} differ in their number of channels.")

    def _check_fit(self, domain: Domain, side: dict[str, list[_Stretch]]) -> None:
        window, overlaps = self._experiment.window, {}
        for name, stretches in side.items():
            lengths = [stretch.samples.shape[1] for stretch in stretches]
            if min(lengths) < window:
                raise InputError(
                    f"{stretches[np.argmin(lengths)].recording.name} gives it {min(lengths)} "
                    f"samples at {self._experiment.rate_hz:g} Hz, shorter than one window "
                    f"of {window}."
                )
            with located(f"class {name} ({listing((s.recording.name for s in stretches), 3)})"):
                overlaps[name] = overlap(lengths, domain.counts[name], window)
        if crowded := [name for name, share in overlaps.items() if share > 0]:
            worst = max(crowded, key=overlaps.__getitem__)
            self.notices.append(
                f"Domain {domain.name}: windows overlap in {len(crowded)} of {len(side)} classes, "
                f"by up to {max(overlaps[worst], 0.01):.0%} ({worst})."
            )

    def _note_leaks(self) -> None:
        source, target = (
            {
                as_condition(group): group
                for stretch in self._all_stretches(sides)
                if (group := stretch.recording.columns.get("group"))
            }
            for sides in (slice(-1), slice(-1, None))
        )
        if shared := [source[key] for key in source if key in target]:
            self.notices.append(
                f"Task {self._task}: the group {listing(shared, 5)} is on both sides, which "
                "flatters the scores."
            )
        taught = {name for side in self._sides[:-1] for name in side}
        if unseen := [name for name in self._sides[-1] if name not in taught]:
            self.notices.append(
                f"Task {self._task}: the source lacks the target's class {listing(unseen)}, "
                "so those windows count as errors."
            )
        if len({s.recording.rpm is None for s in self._all_stretches()}) > 1:
            self.notices.append(f"Task {self._task}: some recordings have no rpm, so none is used.")
