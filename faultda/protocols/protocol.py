"""A protocol lays a task out in parts. No two parts ever share a sample."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

from faultda.core.errors import InputError
from faultda.data.catalog import Recording
from faultda.protocols.tasks import Domain, Task


class Role(Enum):
    SOURCE = "source"
    SCORED = "scored"
    ADAPTING = "adapting"
    SHOTS = "shots"


#: For each value of the key `target`, the part whose windows `fit` gets without labels.
TARGETS: dict[str, Role | None] = {
    "adapted": Role.SCORED,
    "separate": Role.ADAPTING,
    "unseen": None,
}
#: The parts that `fit` gets with their labels.
LABELLED = (Role.SOURCE, Role.SHOTS)


@dataclass(frozen=True)
class Part:
    """So many windows of each class of one domain, for one purpose."""

    role: Role
    domain: Domain
    counts: Mapping[str, int]

    def all_recordings(self) -> list[Recording]:
        return [recording for name in self.counts for recording in self.domain.recordings(name)]


@dataclass(frozen=True)
class Protocol:
    target: str = "adapted"
    #: Labelled target windows of these classes, and of every other class that the target samples.
    shots: Mapping[str, int] = field(default_factory=dict)
    other_shots: int = 0

    @property
    def unlabelled(self) -> Role | None:
        return TARGETS[self.target]

    def parts(self, task: Task, domains: Mapping[str, Domain]) -> list[Part]:
        target = domains[task.target]
        parts = [Part(Role.SOURCE, domains[name], domains[name].counts) for name in task.sources]
        parts.append(Part(Role.SCORED, target, target.counts))
        if self.unlabelled is Role.ADAPTING:
            parts.append(Part(Role.ADAPTING, target, target.counts))
        if shots := self._shots(target):
            parts.append(Part(Role.SHOTS, target, shots))
        return parts

    def _shots(self, target: Domain) -> dict[str, int]:
        counts = dict.fromkeys(target.counts, self.other_shots) | dict(self.shots)
        for name in counts.keys() - target.available.keys():
            if counts[name]:
                raise InputError(f"shots: the target {target.name} has no recording of '{name}'.")
        return {name: counts[name] for name in target.available if counts.get(name)}

    def __str__(self) -> str:
        """A sentence for the foot of a table; empty for the default."""
        sentences = {
            "separate": "Methods adapted on one part of the target, and were scored on another.",
            "unseen": "Methods saw no unlabelled target window before predicting.",
        }
        shots = [f"{count} of {name}" for name, count in self.shots.items() if count]
        if self.other_shots:
            shots.append(f"{self.other_shots} of each {'other ' * bool(self.shots)}class")
        labelled = f"Labelled target windows: {', '.join(shots)}." if shots else ""
        return f"{sentences.get(self.target, '')} {labelled}".strip()


def taught_classes(parts: list[Part]) -> set[str]:
    return {name for part in parts if part.role in LABELLED for name in part.counts}
