"""The public datasets of the package bearing-datasets, read from that package's own folder."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Self

from faultda.core.errors import InputError, unknown
from faultda.core.extras import missing_extra
from faultda.core.names import column_key
from faultda.core.scalars import as_number
from faultda.data.bearings import bearing_orders
from faultda.data.catalog import Catalog, Recording
from faultda.data.columns import Column, Contents
from faultda.data.rates import Rate

Row = Mapping[str, str]
_NOT_KNOWN = ("", "none", "unknown", "nan")
_STORAGE_COLUMNS = ["signal_file", "signal_row_group", "signal_row"]
_VIBRATION = ("acceleration", "velocity", "displacement", "sound_pressure")
#: Each part's column, and the fault order's multiple of it: a ball strikes twice in one spin.
_ORDERS = {"inner": ("bpfi", 1), "outer": ("bpfo", 1), "ball": ("bsf", 2), "cage": ("ftf", 1)}


@dataclass(frozen=True)
class LibraryRecording(Recording):
    """One acquisition. Its `columns` are those of one of its signals, the default channel."""

    dataset: Any = field(default=None, compare=False, repr=False)
    signals: Mapping[str, Row] = field(default_factory=dict, compare=False, repr=False)

    def exists(self) -> bool:
        return True

    def read(self) -> Contents:
        return Contents([self._column(row) for row in self._chosen()])

    def origin(self) -> Hashable:
        return self.name, self.path, *(row["channel"] for row in self._chosen())

    def size(self) -> int:
        return sum(8 * int(row["n_samples"]) for row in self._chosen())

    def stated_rates(self) -> list[Rate]:
        return [_rate(self._chosen()[0])]

    def digest(self) -> str:
        return f"{self.dataset.manifest['content_hash']}/{self.columns['recording_id']}"

    def with_channels(self, wanted: Sequence[str]) -> Self:
        chosen = super().with_channels(wanted)
        first = chosen._chosen()[0]
        if first["fault_type"] != self.signals[self.columns["channel"]]["fault_type"]:
            raise InputError(
                f"the channels of {self.name} watch bearings in different states. Select one in "
                f"the domain, as in {{channel: {first['channel']}}}, and not in the dataset."
            )
        # Each sensor has the orders of the bearing nearest to it, unless the config gave others.
        own_orders = self.fault_orders == _fault_orders(self.columns)
        return replace(chosen, fault_orders=_fault_orders(first)) if own_orders else chosen

    def _chosen(self) -> list[Row]:
        return [self.signals[name] for name in self.channels or [self.columns["channel"]]]

    def _column(self, row: Row) -> Column:
        from bearing_datasets.units import parse_sensitivity

        # A sensor's volts become what it measures, where the dataset gives its sensitivity.
        sensitivity = parse_sensitivity(row.get("sensitivity", "none"))
        unit = sensitivity[2] if sensitivity else None
        values = self.dataset.signal(row["signal_id"], unit=unit)
        return Column(
            row["channel"], None, values, unit=unit or row.get("unit", ""), rate=_rate(row)
        )


class LibraryCatalog(Catalog):
    """Has a row for each signal, so that a domain can select on the sensor's columns too."""

    def select(self, selectors: Mapping[str, Sequence[str]]) -> list[Recording]:
        """Of an acquisition's signals that match, the first."""
        firsts: dict[Hashable, Recording] = {}
        for recording in super().select(selectors):
            firsts.setdefault((recording.name, recording.columns["fault_type"]), recording)
        return list(firsts.values())


def library_catalog(name: str) -> Catalog:
    dataset = _open(name)
    table = dataset.metadata().drop(columns=_STORAGE_COLUMNS).rename(columns=column_key)
    records = table.to_dict("records")
    rows = _by_preference([{key: _text(cell) for key, cell in row.items()} for row in records])
    acquisitions: dict[str, dict[str, Row]] = defaultdict(dict)
    for row in rows:
        bearing = row.get("bearing_id", "")
        row["group"] = "" if bearing in _NOT_KNOWN else f"{name} {bearing}"
        row["label"] = row["fault_type"]
        acquisitions[row["recording_id"]][row["channel"]] = row
    recordings = [_recording(name, dataset, row, acquisitions[row["recording_id"]]) for row in rows]
    credit = (
        f"Recordings: {name}, through the package bearing-datasets. "
        f"{' '.join(dataset.cite().split())} Licence: {dataset.manifest['license']}."
    )
    healthy = ("normal",) * any(row["label"] == "normal" for row in rows)
    return LibraryCatalog(name, tuple(recordings), healthy, credit)


def _open(name: str) -> Any:
    try:
        import bearing_datasets
    except ImportError:
        raise missing_extra("library", "datasets") from None
    root, _ = bearing_datasets.get_root()
    built = [path.parent.name for path in root.glob("*/manifest.json")] if root else []
    if name in built:
        return bearing_datasets.open(name)
    if name not in bearing_datasets.list_datasets():
        raise unknown("library dataset", name, sorted({*built, *bearing_datasets.list_datasets()}))
    where = f"in {root}. Build it with" if root else "yet. Choose a folder and build it with"
    commands = ["bearing-datasets root FOLDER"] * (not root) + [f"bearing-datasets build {name}"]
    raise InputError(f"{name} is not built {where}:\n  " + "\n  ".join(commands))


def _text(cell: object) -> str:
    return f"{cell:.12g}" if isinstance(cell, float) else str(cell)


def _by_preference(rows: list[dict[str, str]]) -> list[dict[str, str]]:
    """Vibration first, from the sensor that is most often at the fault.

    That is counted over the whole dataset: a choice for each recording would give its label away.
    """
    at_fault = Counter(row["channel"] for row in rows if row.get("sensor_at_fault") == "True")

    def rank(row: Row) -> tuple[int, int]:
        quantity = row.get("quantity", "")
        kind = _VIBRATION.index(quantity) if quantity in _VIBRATION else len(_VIBRATION)
        return kind, -at_fault[row["channel"]]

    return sorted(rows, key=rank)


def _recording(name: str, dataset: Any, row: Row, signals: Mapping[str, Row]) -> Recording:
    steady = row.get("speed_profile", "") in ("constant", *_NOT_KNOWN)
    return LibraryRecording(
        name=f"{name}/{row['recording_id']}",
        path=dataset.path,
        label=row["label"],
        rate_hz=0,
        rpm=_positive(row, "speed_rpm") if steady else None,
        columns=row,
        time=row.get("time_s", ""),
        fault_orders=_fault_orders(row),
        aliases={channel: channel for channel in (row["channel"], *signals)},
        dataset=dataset,
        signals=signals,
    )


def _rate(row: Row) -> Rate:
    return Rate(float(row["fs"]), "its metadata", binding=True)


def _positive(row: Row, column: str) -> float | None:
    value = as_number(row.get(column, ""))
    return float(value) if not isinstance(value, str) and value > 0 else None


def _fault_orders(row: Row) -> Mapping[str, float]:
    """As the dataset gives them, or else those of its bearing's designation."""
    orders = {
        part: times * order
        for part, (column, times) in _ORDERS.items()
        if (order := _positive(row, column))
    }
    return orders or _orders_of(row.get("bearing_model", ""))


@cache
def _orders_of(designation: str) -> Mapping[str, float]:
    try:
        return bearing_orders(designation)
    except InputError:
        return {}
