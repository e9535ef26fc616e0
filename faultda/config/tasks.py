"""The key `tasks`: which domains teach, and which is named."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from faultda.config.schema import texts
from faultda.core.errors import InputError
from faultda.core.names import find_name, folded

_ARROW = re.compile(r"\s*(?:[-–—=]+\s*>|→|⟶|➔|⇒)\s*")


@dataclass(frozen=True)
class Task:
    sources: tuple[str, ...]
    target: str

    @property
    def source(self) -> str:
        return "+".join(self.sources)

    def __str__(self) -> str:
        return f"{self.source}->{self.target}"


def resolve_tasks(spec: Any, domains: Sequence[str]) -> list[Task]:
    if isinstance(spec, str) and folded(spec) == "all":
        if len(domains) < 2:
            raise InputError(
                f"'all' needs two domains; for one, write [{domains[0]}->{domains[0]}]."
            )
        return [Task((source,), target) for source, target in itertools.permutations(domains, 2)]
    entries = spec.split(",") if isinstance(spec, str) else texts(spec)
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
