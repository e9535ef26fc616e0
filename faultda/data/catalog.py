"""A dataset is a catalog: one row for each recording."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Self

from faultda.core.errors import InputError, listing, located, unknown
from faultda.core.names import as_condition, column_key, find_name
from faultda.data.columns import Contents
from faultda.data.rates import Rate
from faultda.data.readers import file_hash, read_file
from faultda.data.timing import timing


@dataclass(frozen=True)
class Download:
    url: str
    size: int
    sha256: str


@dataclass(frozen=True)
class Recording:
    """A file of samples. Subclasses get them from elsewhere."""

    name: str  #: how messages and results refer to it
    path: Path
    label: str
    rate_hz: float  #: 0 where it is left to the file
    rpm: float | None = None
    channels: tuple[str, ...] = ()  #: variables or columns; empty for the file's only signal
    download: Download | None = None
    columns: Mapping[str, str] = field(default_factory=dict, compare=False)
    unit: str = ""  #: in place of any that the file states
    dtype: str = ""  #: the type of the samples of a raw binary file
    time: str = ""
    rate_doubt: str = field(default="", compare=False)  #: where its file left the rate in doubt
    bearing: str = ""
    fault_orders: Mapping[str, float] = field(default_factory=dict, compare=False)
    #: A dataset's own names for the file's channels, the default first.
    aliases: Mapping[str, str] = field(default_factory=dict, compare=False)

    @property
    def group(self) -> str:
        """The physical part that was recorded, where that is known."""
        return self.columns.get("group", "")

    def exists(self) -> bool:
        return self.path.exists()

    def read(self) -> Contents:
        return read_file(self.path, self.dtype)

    def origin(self) -> Hashable:
        """Equal for recordings that one `read` serves."""
        return self.name, self.path, self.dtype

    def size(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    def stated_rates(self) -> list[Rate]:
        """What its file says of its first channel."""
        status = self.path.stat()
        return _stated_rates(self, (status.st_mtime_ns, status.st_size))

    def digest(self) -> str:
        """Changes whenever the stored samples do."""
        return file_hash(self.path)

    def key(self) -> list[object]:
        """What decides its windows and their context, beside the stored samples."""
        orders = sorted(self.fault_orders.items())
        return [self.channels, self.rate_hz, self.rpm, self.unit, self.dtype, self.group, orders]

    def with_channels(self, wanted: Sequence[str]) -> Self:
        """With the wanted channels, or else its default."""
        if not self.aliases:
            return replace(self, channels=tuple(wanted)) if wanted else self
        with located(self.name):
            names = [find_name("channel", name, self.aliases) for name in wanted]
        return replace(self, channels=tuple(self.aliases[n] for n in names or [*self.aliases][:1]))


@lru_cache(maxsize=2**16)
def _stated_rates(recording: Recording, version: Hashable) -> list[Rate]:
    """Kept, because each domain and each variant of a config asks again."""
    contents = recording.read()
    return timing(contents, contents.channel(next(iter(recording.channels), None))).rates


@dataclass(frozen=True)
class Catalog:
    name: str
    recordings: tuple[Recording, ...]
    healthy: tuple[str, ...] = ()  #: the labels of recordings without a fault
    credit: str = ""
    notices: tuple[str, ...] = ()

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(recording.label for recording in self.recordings))

    def select(self, selectors: Mapping[str, Sequence[str]]) -> list[Recording]:
        """The recordings that match one of the values in every column."""
        chosen = list(self.recordings)
        for heading, values in selectors.items():
            column = self._column(heading)
            cells = dict.fromkeys(r.columns[column] for r in self.recordings)
            present = {as_condition(cell): cell for cell in cells}
            for value in values:
                if as_condition(value) not in present:
                    raise unknown(heading, value, present.values())
            wanted = {as_condition(value) for value in values}
            matching = {cell for cell in cells if as_condition(cell) in wanted}
            chosen = [r for r in chosen if r.columns[column] in matching]
        if not chosen:
            terms = listing(f"{column} {'/'.join(values)}" for column, values in selectors.items())
            raise InputError(f"no recording of {self.name} has all of: {terms}.")
        return chosen

    def labelled_by(self, heading: str) -> Self:
        """With another column's values as the labels."""
        column = self._column(heading)
        if blank := [r.name for r in self.recordings if not r.columns[column]]:
            raise InputError(f"the column '{heading}' is empty for {listing(blank, 5)}.")
        faulty = {r.columns[column] for r in self.recordings if r.label not in self.healthy}
        recordings = tuple(
            replace(r, label=r.columns[column], columns={**r.columns, "label": r.columns[column]})
            for r in self.recordings
        )
        healthy = dict.fromkeys(r.label for r in recordings if r.label not in faulty)
        return replace(self, recordings=recordings, healthy=tuple(healthy))

    def with_fault_orders(self, orders: Mapping[str, float]) -> Self:
        return replace(
            self, recordings=tuple(replace(r, fault_orders=orders) for r in self.recordings)
        )

    def _column(self, heading: str) -> str:
        columns = self.recordings[0].columns
        if column_key(heading) not in columns:
            raise unknown("column", heading, columns)
        return column_key(heading)
