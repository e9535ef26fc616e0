"""The keys `dataset`, `domains`, `classes` and `sampling`, resolved to recordings and counts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from faultda.config.schema import (
    Count,
    DatasetKeys,
    Decibels,
    Positive,
    TopKeys,
    checked_keys,
    mapping,
    texts,
)
from faultda.core.errors import InputError, listing, located
from faultda.core.names import find_name, folded
from faultda.core.settings import checked
from faultda.data.builtin import DATASETS, builtin_catalog
from faultda.data.catalog import Catalog, Recording, with_channels
from faultda.data.manifest import read_manifest

OTHER_CLASSES = "others"


@dataclass(frozen=True)
class Domain:
    name: str
    catalog: Catalog
    #: For each class that the domain samples: its recordings, and its number of windows.
    recordings: dict[str, tuple[Recording, ...]]
    counts: dict[str, int]
    snr_db: float | None
    #: The lowest rate among its classes' recordings, sampled or not.
    lowest_rate_hz: float

    def all_recordings(self) -> list[Recording]:
        return [recording for group in self.recordings.values() for recording in group]


@dataclass(frozen=True)
class _Selection:
    catalog: Catalog
    channels: list[str]
    recordings: list[Recording]
    snr_db: float | None


class Catalogs:
    """Opens each dataset that a config names, once."""

    def __init__(self, config_folder: Path, data_folder: Path) -> None:
        self._config_folder, self._data_folder = config_folder, data_folder
        self._opened: dict[object, Catalog] = {}

    def open(self, spec: Any) -> tuple[Catalog, list[str]]:
        """The catalog and the channels asked of it."""
        if spec is None:
            raise InputError("no dataset; the key 'dataset' is missing, here or at the top.")
        with located("dataset"):
            raw = {"name": spec} if isinstance(spec, str) else mapping(spec, "{manifest: rig.csv}")
            keys = checked_keys(DatasetKeys, raw)
            if (keys.name is None) == (keys.manifest is None):
                raise InputError(f"give either a name ({listing(DATASETS)}) or a manifest.")
            catalog = self._catalog(keys)
            if keys.fault_orders is not None:
                with located("fault_orders"):
                    orders = mapping(keys.fault_orders, "{inner: 5.415, outer: 3.585}")
                    orders = {folded(part): checked(Positive, n) for part, n in orders.items()}
                catalog = replace(catalog, fault_orders=orders)
            with located("channel"):
                return catalog, [] if keys.channel is None else texts(keys.channel)

    def _catalog(self, keys: DatasetKeys) -> Catalog:
        key = (str(keys.name), str(keys.manifest))
        if key not in self._opened and keys.manifest is None:
            name = find_name("dataset", keys.name, DATASETS)
            self._opened[key] = builtin_catalog(name, self._data_folder)
        elif key not in self._opened:
            relative = Path(str(keys.manifest).replace("\\", "/")).expanduser()
            self._opened[key] = read_manifest(self._config_folder / relative)
        return self._opened[key]


def resolve_domains(
    keys: TopKeys, catalogs: Catalogs, notices: list[str]
) -> tuple[list[str], dict[str, Domain]]:
    """The class names in order, and each domain by name."""
    if keys.dataset is not None:
        catalogs.open(keys.dataset)
    selections = {}
    with located("domains"):
        for name, spec in mapping(keys.domains, "{A: {load: 0}, B: {load: 1}}").items():
            with located(name):
                selections[name] = _select(spec, keys.dataset, catalogs)
        if not selections:
            raise InputError("name at least one domain.")
    with located("classes"):
        classes = _classes(keys.classes, list(selections.values()))
    with located("sampling"):
        sampling = _by_domain(keys.sampling, list(selections))
    domains = {}
    for name, selection in selections.items():
        with located(f"sampling: {name}"):
            domains[name] = _domain(name, selection, classes, sampling[name], notices)
        notices += _unused_settings(domains[name], selection.channels)
        with located("dataset"):
            domains[name] = _with_channels(domains[name], selection.channels)
    return list(classes), domains


def _select(spec: Any, default_dataset: Any, catalogs: Catalogs) -> _Selection:
    raw = mapping(spec, "{load: 0}")
    catalog, channels = catalogs.open(raw.pop("dataset", default_dataset))
    with located("snr_db"):
        snr_db = checked(Decibels, raw.pop("snr_db", None))
    selectors = {}
    for column, values in raw.items():
        with located(column):
            selectors[column] = texts(values)
    return _Selection(catalog, channels, catalog.select(selectors), snr_db)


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


def _counts(spec: Any, classes: Sequence[str]) -> tuple[dict[str, int], int]:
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
    given, default = _counts(spec, list(classes))
    recordings, counts = {}, {}
    for class_name, labels in classes.items():
        count = given.get(class_name, default)
        members = tuple(r for r in selection.recordings if folded(r.label) in labels)
        if count and members:
            recordings[class_name], counts[class_name] = members, count
        elif count and class_name in given:
            raise InputError(f"the domain has no recording of '{class_name}'; set its count to 0.")
        elif count:
            notices.append(f"Domain {name} has no recording of '{class_name}', so leaves it out.")
    if not counts:
        raise InputError("the domain would have no windows.")
    covered = set().union(*classes.values())
    lowest_rate = min(r.rate_hz for r in selection.recordings if folded(r.label) in covered)
    return Domain(name, selection.catalog, recordings, counts, selection.snr_db, lowest_rate)


def _unused_settings(domain: Domain, channels: Sequence[str]) -> Iterator[str]:
    recordings, name = domain.all_recordings(), domain.catalog.name
    if len(channels) == 1 and any(r.channels not in ((), tuple(channels)) for r in recordings):
        yield f"The config's channel '{channels[0]}' is read in place of those that {name} names."
    if domain.catalog.fault_orders and not all(r.rpm for r in recordings):
        yield f"fault_orders needs the rpm of every recording in {name}, so it is not used."


def _with_channels(domain: Domain, channels: Sequence[str]) -> Domain:
    recordings = {
        name: tuple(dict.fromkeys(with_channels(recording, channels) for recording in members))
        for name, members in domain.recordings.items()
    }
    return replace(domain, recordings=recordings)
