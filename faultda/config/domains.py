"""The keys `domains`, `classes`, `healthy` and `sampling`, resolved to recordings and counts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from faultda.config.datasets import Catalogs
from faultda.config.schema import Count, DatasetKeys, DomainKeys, TopKeys, texts
from faultda.core.errors import InputError, listing, located
from faultda.core.names import find_name, folded
from faultda.core.settings import checked
from faultda.data.catalog import Catalog, Recording
from faultda.data.manifest import HEALTHY_LABELS
from faultda.data.signals import with_rates
from faultda.protocols.tasks import Domain

OTHER_CLASSES = "others"


@dataclass(frozen=True)
class _Selection:
    catalog: Catalog
    channels: tuple[str, ...]
    recordings: list[Recording]
    snr_db: float | None


def resolve_domains(
    keys: TopKeys, catalogs: Catalogs, notices: list[str]
) -> tuple[list[str], dict[str, Domain]]:
    """The class names in order, and each domain by name."""
    if keys.dataset is not None:
        catalogs.open(keys.dataset)
    if not keys.domains:
        raise InputError("domains: name at least one domain.")
    selections = {}
    for name, spec in keys.domains.items():
        with located(f"domains: {name}"):
            selections[name] = _select(spec, spec.dataset or keys.dataset, catalogs)
    with located("classes"):
        classes = _classes(keys.classes, list(selections.values()))
    with located("sampling"):
        sampling = _by_domain(keys.sampling, list(selections))
    domains = {}
    for name, selection in selections.items():
        with located(f"sampling: {name}"):
            domains[name] = _domain(name, selection, classes, sampling[name], notices)
        with located("dataset"):
            notices += _unused_settings(domains[name])
    return list(classes), domains


def resolve_healthy(
    spec: list[str] | None, classes: Sequence[str], domains: Iterable[Domain]
) -> list[str]:
    """The classes named, else those whose recordings their catalogs all call healthy."""
    if spec is not None:
        return [find_name("class", name, classes) for name in spec]
    states: dict[str, set[bool]] = {name: set() for name in classes}
    for domain in domains:
        for name, recordings in domain.available.items():
            plainly = folded(name) in HEALTHY_LABELS
            states[name] |= {plainly or r.label in domain.catalog.healthy for r in recordings}
    return [name for name in classes if states[name] == {True}]


def _select(spec: DomainKeys, dataset: DatasetKeys | None, catalogs: Catalogs) -> _Selection:
    if dataset is None:
        raise InputError("no dataset; the key 'dataset' is missing, here or at the top.")
    catalog, channels = catalogs.open(dataset), tuple(dataset.channel or ())
    recordings = with_rates(catalog.select(spec.model_extra or {}), channels)
    return _Selection(catalog, channels, recordings, spec.snr_db)


def _classes(spec: Any, selections: Sequence[_Selection]) -> dict[str, set[str]]:
    """Each class with the labels that it covers, in folded form."""
    known = {folded(label): label for s in selections for label in s.catalog.labels}
    if spec is None:
        chosen = {folded(r.label) for s in selections for r in s.recordings}
        return {label: {key} for key, label in known.items() if key in chosen}
    if isinstance(spec, Mapping):
        pairs = [
            (str(name), texts(name if labels is None else labels)) for name, labels in spec.items()
        ]
    else:
        pairs = [(find_name("label", label, known.values()), [label]) for label in texts(spec)]
    classes: dict[str, set[str]] = {}
    for name, labels in pairs:
        found = {folded(find_name("label", label, known.values())) for label in labels}
        if repeated := found & set().union(*classes.values()):
            raise InputError(f"the label '{known[min(repeated)]}' is listed twice.")
        classes[name] = found
    return classes


def _by_domain(spec: Any, domains: Sequence[str]) -> dict[str, Any]:
    if not isinstance(spec, Mapping):
        return dict.fromkeys(domains, spec)
    sampling = {find_name("domain", name, domains): counts for name, counts in spec.items()}
    if absent := [name for name in domains if name not in sampling]:
        raise InputError(f"no window counts for the domain {listing(absent)}.")
    return sampling


def class_counts(spec: Any, classes: Sequence[str]) -> tuple[dict[str, int], int]:
    """The counts given class by class, and the count for every other class."""
    if isinstance(spec, list | tuple):
        if len(spec) != len(classes):
            raise InputError(f"{len(spec)} counts for {len(classes)} classes ({listing(classes)}).")
        spec = dict(zip(classes, spec, strict=True))
    if not isinstance(spec, Mapping):
        return {}, checked(Count, spec)
    names = list(dict.fromkeys([*classes, OTHER_CLASSES]))
    counts = {}
    for name, count in spec.items():
        found = find_name("class", name, names)
        with located(name):
            counts[found] = checked(Count, count)
    return counts, 0 if OTHER_CLASSES in classes else counts.pop(OTHER_CLASSES, 0)


def _domain(
    name: str, selection: _Selection, classes: dict[str, set[str]], spec: Any, notices: list[str]
) -> Domain:
    given, default = class_counts(spec, list(classes))
    available, counts = {}, {}
    for class_name, labels in classes.items():
        count = given.get(class_name, default)
        if members := tuple(r for r in selection.recordings if folded(r.label) in labels):
            available[class_name] = members
        if count and members:
            counts[class_name] = count
        elif count and class_name in given:
            raise InputError(f"the domain has no recording of '{class_name}'; set its count to 0.")
        elif count:
            notices.append(f"Domain {name} has no recording of '{class_name}', so leaves it out.")
    if not counts:
        raise InputError("the domain would have no windows.")
    return Domain(name, selection.catalog, available, counts, selection.channels, selection.snr_db)


def _unused_settings(domain: Domain) -> Iterator[str]:
    yield from domain.catalog.notices
    listed = [recording for name in domain.counts for recording in domain.available[name]]
    name, channels = domain.catalog.name, domain.channels
    if len(channels) == 1 and any(r.channels not in ((), channels) for r in listed):
        yield f"The config's channel '{channels[0]}' is read in place of those that {name} names."
    if any(r.fault_orders and not r.rpm for r in domain.all_recordings()):
        yield f"fault_orders needs the rpm of every recording in {name}, so it is not used."
