"""The built-in datasets, and the folder that holds their files."""

import csv
import os
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

from faultda.data.catalog import Catalog, Download, Recording
from faultda.data.simulator import BEARING_6205, simulated_recordings

CATALOGS = Path(__file__).parent / "catalogs"


@dataclass(frozen=True)
class Dataset:
    credit: str
    fault_orders: dict[str, float] = field(default_factory=dict)


DATASETS = {
    "cwru": Dataset(
        "Recordings: Case Western Reserve University Bearing Data Center.", BEARING_6205
    ),
    "gear": Dataset(
        "Recordings: the PHM Society's 2009 data challenge gearbox, in place of the MRMI paper's "
        "private gear data."
    ),
    "sqi-mfs": Dataset(
        "Recordings: HIT-SM, by Wang, Huang, Chen, Jiang and Peng (Harbin Institute of Technology, "
        "doi:10.1088/1361-6501/ac7941), in place of the TCAPLMS paper's private SQI-MFS data.",
        BEARING_6205,
    ),
    "simulated": Dataset("SIMULATED data from a bearing model, not real recordings.", BEARING_6205),
}


def data_folder(chosen: str | Path | None = None) -> Path:
    folder = chosen or os.environ.get("FAULTDA_DATA") or platformdirs.user_cache_dir("faultda")
    return Path(folder).expanduser().absolute()


def builtin_catalog(name: str, folder: Path) -> Catalog:
    recordings = simulated_recordings() if name == "simulated" else _published(name, folder)
    return Catalog(name, tuple(recordings), DATASETS[name].fault_orders, DATASETS[name].credit)


def _published(name: str, folder: Path) -> list[Recording]:
    with (CATALOGS / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return [
            Recording(
                name=f"{name}/{row['file']}",
                path=folder / name / row["file"],
                label=row["label"],
                rate_hz=float(row["rate_hz"]),
                rpm=float(row["rpm"]),
                download=Download(row.pop("url"), int(row.pop("bytes")), row.pop("sha256")),
                columns=row,
            )
            for row in csv.DictReader(file)
        ]
