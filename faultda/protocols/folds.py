"""Folds of one domain, with no physical part on both sides."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container
from dataclasses import replace

from faultda.core.errors import InputError, listing, unknown
from faultda.core.names import as_condition, column_key
from faultda.data.catalog import Recording
from faultda.protocols.tasks import Domain, Task


def fold_tasks(
    domain: Domain, count: int, by: str, notify: Callable[[str], None]
) -> tuple[dict[str, Domain], list[Task]]:
    """Each fold and its complement as domains, and the tasks from one to the other."""
    groups = _groups(domain, by)
    spread = Counter(name for classes in groups.values() for name in classes)
    # A class of one group can be taught or scored, but never both.
    if lone := [name for name in domain.counts if spread[name] == 1]:
        notify(f"The class {listing(lone)} has only one {by}, so it is taught but never scored.")
    free = {group: classes for group, classes in groups.items() if not classes & set(lone)}
    if len(free) < count:
        raise InputError(
            f"{count} folds need as many values of '{by}' in classes that have several, and there "
            f"are {len(free)}."
        )
    domains, tasks = {}, []
    for number, held in enumerate(_dealt(free, count), 1):
        task = Task((f"not fold {number}",), f"fold {number}")
        domains[task.source] = _side(domain, task.source, by, groups.keys() - held)
        domains[task.target] = _side(domain, task.target, by, held)
        tasks.append(task)
    return domains, tasks


def _group(recording: Recording, by: str) -> object:
    if column_key(by) not in recording.columns:
        raise unknown("column", by, recording.columns)
    if not recording.columns[column_key(by)]:
        raise InputError(f"{recording.name} has no {by}; folds need one for every recording.")
    return as_condition(recording.columns[column_key(by)])


def _groups(domain: Domain, by: str) -> dict[object, set[str]]:
    """The classes that each group holds."""
    groups = defaultdict(set)
    for name in domain.counts:
        for recording in domain.available[name]:
            groups[_group(recording, by)].add(name)
    return groups


def _dealt(groups: dict[object, set[str]], count: int) -> list[set[object]]:
    """Each group goes to the fold that has the fewest of its classes, then the fewest groups."""
    folds: list[set[object]] = [set() for _ in range(count)]
    held: list[Counter[str]] = [Counter() for _ in range(count)]
    for group in sorted(groups, key=lambda g: (-len(groups[g]), sorted(groups[g]), str(g))):
        loads = [
            (sum(held[f][name] for name in groups[group]), len(folds[f])) for f in range(count)
        ]
        emptiest = loads.index(min(loads))
        folds[emptiest].add(group)
        held[emptiest].update(groups[group])
    return folds


def _side(domain: Domain, name: str, by: str, groups: Container[object]) -> Domain:
    available = {
        label: kept
        for label in domain.counts
        if (kept := tuple(r for r in domain.available[label] if _group(r, by) in groups))
    }
    counts = {label: domain.counts[label] for label in available}
    return replace(domain, name=name, available=available, counts=counts)
