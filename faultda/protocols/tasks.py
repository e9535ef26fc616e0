"""Domains, and the tasks between them."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from faultda.core.errors import InputError
from faultda.core.names import column_key, find_name
from faultda.data.catalog import Catalog, Recording

_ARROW = re.compile(r"\s*(?:[-–—=]+\s*>|→|⟶|➔|⇒)\s*")


@dataclass(frozen=True)
class Domain:
    name: str
    catalog: Catalog
    #: The recordings of each class that it holds, whether it samples that class or not.
    available: dict[str, tuple[Recording, ...]]
    #: The number of windows of each class that it samples.
    counts: dict[str, int]
    channels: tuple[str, ...] = ()
    snr_db: float | None = None
    _chosen: dict[str, tuple[Recording, ...]] = field(
        default_factory=dict, init=False, compare=False
    )

    def recordings(self, name: str) -> tuple[Recording, ...]:
        """Those of one class, with the domain's channels."""
        if name not in self._chosen:
            chosen = (recording.with_channels(self.channels) for recording in self.available[name])
            self._chosen[name] = tuple(dict.fromkeys(chosen))
        return self._chosen[name]

    def all_recordings(self) -> list[Recording]:
        return [recording for name in self.counts for recording in self.recordings(name)]


@dataclass(frozen=True)
class Task:
    sources: tuple[str, ...]
    target: str

    @property
    def source(self) -> str:
        return "+".join(self.sources)

    def __str__(self) -> str:
        return f"{self.source}->{self.target}"


def parse_tasks(spec: str | Sequence[str], domains: Sequence[str]) -> list[Task]:
    if isinstance(spec, str) and (word := column_key(spec)) in ("all", "leave_one_out"):
        if len(domains) < 2:
            raise InputError(
                f"'{spec}' needs two domains; for one, write [{domains[0]}->{domains[0]}]."
            )
        if word == "all":
            return [Task((a,), b) for a, b in itertools.permutations(domains, 2)]
        return [Task(tuple(a for a in domains if a != b), b) for b in domains]
    entries = spec.split(",") if isinstance(spec, str) else spec
    return list(dict.fromkeys(_task(entry, domains) for entry in entries))


def _task(text: str, domains: Sequence[str]) -> Task:
    sides = _ARROW.split(text.strip())
    if len(sides) != 2:
        raise InputError(f"'{text}' is not a task; write A->B, or A+B->C for several sources.")
    names = [sides[0]] if sides[0] in domains else sides[0].split("+")
    sources = [find_name("domain", name.strip(), domains) for name in names]
    if len(set(sources)) < len(sources):
        raise InputError(f"'{text}' names a source twice.")
    return Task(tuple(sources), find_name("domain", sides[1], domains))
