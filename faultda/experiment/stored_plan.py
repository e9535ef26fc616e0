"""A run's plan as the store keeps it: all that a table needs, and the provenance."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, Field

T = TypeVar("T")
TrialKey = tuple[str, str, int]  #: a draw key, a fit key and the trial's number


class _Record(BaseModel, defer_build=True):
    """Its checks are built on first use, so that a table waits only for those of a whole plan."""


class PlannedFit(_Record):
    key: str
    point: dict[str, Any]
    estimator: str
    settings: dict[str, Any]
    preprocess: list[dict[str, Any]]


class PlannedRow(_Record):
    name: str
    selection: str
    fits: list[PlannedFit]
    trials: int
    from_python: bool = False
    #: Where runs are added up: the most trials that any of them asked for, by task.
    asked: dict[str, int] = Field(default={}, exclude=True)

    @property
    def meaning(self) -> list[str]:
        """Equal for two rows that show the same results, whatever their names."""
        return [self.selection, *(fit.key for fit in self.fits)]

    def trials_of(self, task: "PlannedTask") -> int:
        return self.asked.get(task.name, self.trials)


class PlannedDomain(_Record):
    counts: dict[str, int]
    files: list[str]
    key: str  #: of all that defines it, but its files' content


class PlannedTask(_Record):
    sources: list[str]
    target: str
    data: str
    draw: str
    known: list[str]  #: the classes that methods had labelled windows of
    #: Where runs are added up: the key that the same windows have in the other store format.
    other_draw: str = Field(default="", exclude=True)

    @property
    def source(self) -> str:
        return "+".join(self.sources)

    @property
    def name(self) -> str:
        return f"{self.source}->{self.target}"


class Variant(_Record):
    varied: dict[str, Any]
    window: int
    rate_hz: float
    seed: int
    classes: list[str]
    healthy: list[str]
    protocol: str
    domains: dict[str, PlannedDomain]
    tasks: list[PlannedTask]
    rows: list[PlannedRow]
    #: All that the config held, of which a call may run a part. Each row has its `meaning`.
    configured_tasks: list[str]
    configured_rows: dict[str, list[str]]

    @property
    def design(self) -> tuple[Any, ...]:
        return self.window, self.rate_hz, self.seed, self.classes, self.healthy, self.protocol

    def trial_keys(
        self, rows: Sequence[PlannedRow], tasks: Sequence[PlannedTask] | None = None
    ) -> Iterator[TrialKey]:
        for row, task in itertools.product(rows, self.tasks if tasks is None else tasks):
            for fit in row.fits:
                yield from ((task.draw, fit.key, n) for n in range(1, row.trials_of(task) + 1))


class Plan(_Record):
    format: int
    name: str
    metric: str
    config: dict[str, Any]
    config_file: str  #: from the results folder; empty for a config given as a dict
    #: Where paths started: from the results folder, which survives a move of both, and absolute.
    config_folders: list[str]
    data_folders: list[str]
    variants: list[Variant]
    credits: list[str]
    files: dict[str, str]  #: the SHA-256 of each
    versions: dict[str, str]

    def trial_keys(self) -> set[TrialKey]:
        return {key for variant in self.variants for key in variant.trial_keys(variant.rows)}

    def among(self, stored: Mapping[TrialKey, T]) -> dict[TrialKey, T]:
        """Those of its trials that are stored."""
        others = {task.draw: task.other_draw for variant in self.variants for task in variant.tasks}
        found = {
            key: stored.get(key) or stored.get((others[key[0]], *key[1:]))
            for key in self.trial_keys()
        }
        return {key: trial for key, trial in found.items() if trial is not None}
