"""The built-in datasets, and the folder that holds their files."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import platformdirs

from faultda.data.catalog import Catalog, Download, Recording
from faultda.data.manifest import read_manifest
from faultda.data.simulator import BEARING_6205, SimulatedRecording

CATALOGS = Path(__file__).parent / "catalogs"
#: As CWRU publishes them for its two bearings, in shaft orders.
_PUBLISHED_ORDERS = {
    "6205": BEARING_6205,
    "6203": {"inner": 4.947, "outer": 3.053, "ball": 3.987, "cage": 0.382},
}
_CWRU = "Recordings: Case Western Reserve University Bearing Data Center."
_HIT_SM = (
    "Recordings: HIT-SM, by Wang, Huang, Chen, Jiang and Peng (Harbin Institute of Technology, "
    "doi:10.1088/1361-6501/ac7941)"
)


@dataclass(frozen=True)
class Dataset:
    catalog: str  #: its file in `catalogs/`, and its folder in the data folder
    credit: str
    healthy: tuple[str, ...] = ("normal",)
    only: Mapping[str, Sequence[str]] = field(default_factory=dict)
    kind: type[Recording] = Recording


DATASETS = {
    "cwru": Dataset("cwru", _CWRU, only={"end": ["drive"], "position": ["0", "6"]}),
    "cwru-extended": Dataset("cwru", _CWRU),
    "gear": Dataset(
        "gear",
        "Recordings: the PHM Society's 2009 data challenge gearbox, in place of the MRMI paper's "
        "private gear data.",
        healthy=("spur_1", "helical_1"),
    ),
    "sqi-mfs": Dataset(
        "sqi-mfs", f"{_HIT_SM}, in place of the TCAPLMS paper's private SQI-MFS data."
    ),
    "hit-rig": Dataset("hit-rig", f"{_HIT_SM}, from their self-built rig."),
    "simulated": Dataset(
        "simulated",
        "SIMULATED data from a bearing model, not real recordings.",
        kind=SimulatedRecording,
    ),
}


def data_folder(chosen: str | Path | None = None) -> Path:
    folder = chosen or os.environ.get("FAULTDA_DATA") or platformdirs.user_cache_dir("faultda")
    return Path(folder).expanduser().absolute()


def builtin_catalog(name: str, folder: Path) -> Catalog:
    dataset = DATASETS[name]
    listed = read_manifest(CATALOGS / f"{dataset.catalog}.csv", folder=folder / dataset.catalog)
    recordings = tuple(_published(row, dataset) for row in listed.select(dataset.only))
    return Catalog(name, recordings, dataset.healthy, dataset.credit)


def _published(row: Recording, dataset: Dataset) -> Recording:
    """Adds what only a built-in catalog says: where the file is from, and its channels' names."""
    columns = dict(row.columns)
    download = None
    if "url" in columns:
        download = Download(columns.pop("url"), int(columns.pop("bytes")), columns.pop("sha256"))
    published = replace(
        row,
        name=f"{dataset.catalog}/{row.name}",
        download=download,
        aliases=dict(pair.split("=") for pair in columns.pop("channels", "").split()),
        fault_orders=_PUBLISHED_ORDERS.get(row.bearing, {}),
        columns=columns,
    )
    return dataset.kind(**vars(published))
