"""Finding and reading the recordings that a model is trained on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from threadpoolctl import threadpool_limits

from faultda.core.errors import InputError, listing, located, unknown
from faultda.data.catalog import Catalog
from faultda.data.files import ensure_present
from faultda.data.manifest import read_manifest
from faultda.data.readers import format_errors, format_of
from faultda.data.signals import load_signals
from faultda.diagnosis.inputs import Stated, listed_files
from faultda.diagnosis.machine import MachineModel
from faultda.diagnosis.training import learn


def train_on(
    source: str | Path,
    healthy: Sequence[str],
    orders: Mapping[str, float],
    channels: Sequence[str],
    stated: Stated,
    data_dir: str | None,
    notify: Callable[[str], None],
    any_bearing: bool = True,
) -> MachineModel:
    catalog = _catalog(source, healthy, data_dir)
    if not catalog.healthy:
        way_out = f"Name the healthy label among {listing(catalog.labels, 8)} with --healthy."
        if len(catalog.labels) == 1:
            raise InputError(f"{source} holds one class, and it is not called healthy. {way_out}")
        notify(f"No training label is 'normal' or 'healthy', so no condition is judged. {way_out}")
    for notice in catalog.notices:
        notify(notice)
    # A row's own channel counts, unless several are asked for.
    recordings = [
        stated.filled_in(r.with_channels(channels) if r.aliases or len(channels) > 1 else r)
        for r in catalog.recordings
    ]
    ensure_present(recordings)
    signals = load_signals(recordings, notify, fallback_channels=channels)
    bearings = {tuple(r.fault_orders.items()) for r in recordings if r.fault_orders}
    orders = orders or (dict(bearings.pop()) if len(bearings) == 1 else {})
    with threadpool_limits(1):
        return learn(signals, catalog.healthy, orders, channels, notify, any_bearing)


def is_unlisted(path: Path) -> bool:
    """Whether it is a folder or a recording. A manifest is text or a workbook."""
    with located(path), format_errors(path):
        return path.is_dir() or (path.is_file() and format_of(path) not in ("text", "excel", "zip"))


def _catalog(source: str | Path, healthy: Sequence[str], data_dir: str | None) -> Catalog:
    """A manifest, a built-in dataset, or a folder of recordings that are all `healthy`."""
    from faultda.data.builtin import DATASETS, builtin_catalog, data_folder

    path = Path(source)
    unlisted = is_unlisted(path)
    if unlisted and len(healthy) == 1:
        catalog = Catalog(path.name, tuple(listed_files([path], healthy[0])))
    elif str(source) in DATASETS and not path.is_file():
        catalog = builtin_catalog(str(source), data_folder(data_dir))
    elif unlisted:
        what = "a folder" if path.is_dir() else "a recording"
        raise InputError(
            f"{source} is {what}. Give a manifest (`faultda init` drafts one); or, if it is all "
            "healthy, say so with --healthy healthy."
        )
    elif path.suffix == ".model":
        raise InputError(f"{source} is a model, and no manifest. Give it as --model, or model=.")
    elif not path.exists() and not path.suffix:
        raise unknown("manifest or dataset", source, DATASETS)
    else:
        catalog = read_manifest(path)
    for label in healthy:
        if label not in catalog.labels:
            raise unknown("healthy label", label, catalog.labels)
    return replace(catalog, healthy=tuple(healthy) or catalog.healthy)
