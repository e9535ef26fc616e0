"""A dataset is a catalog: one row for each recording."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from faultda.core.errors import InputError, listing, located, unknown
from faultda.core.names import as_condition, column_key, find_name


@dataclass(frozen=True)
class Download:
    url: str
    size: int
    sha256: str


@dataclass(frozen=True)
class Recording:
    name: str  #: how messages and results refer to it
    path: Path | None  #: None for a simulated recording
    label: str
    rate_hz: float
    rpm: float | None = None
    channels: tuple[str, ...] = ()  #: variables or columns; empty for the file's only signal
    download: Download | None = None
    columns: Mapping[str, str] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class Catalog:
    name: str
    recordings: tuple[Recording, ...]
    fault_orders: Mapping[str, float] = field(default_factory=dict)
    credit: str = ""

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(recording.label for recording in self.recordings))

    def select(self, selectors: Mapping[str, Sequence[str]]) -> list[Recording]:
        """The recordings that match one of the values in every column."""
        chosen = list(self.recordings)
        columns = list(self.recordings[0].columns)
        for heading, values in selectors.items():
            column = column_key(heading)
            if column not in columns:
                raise unknown("column", heading, columns)
            present = {as_condition(r.columns[column]): r.columns[column] for r in self.recordings}
            for value in values:
                if as_condition(value) not in present:
                    raise unknown(heading, value, present.values())
            wanted = {as_condition(value) for value in values}
            chosen = [r for r in chosen if as_condition(r.columns[column]) in wanted]
        if not chosen:
            terms = listing(f"{column} {'/'.join(values)}" for column, values in selectors.items())
            raise InputError(f"no recording of {self.name} has all of: {terms}.")
        return chosen


def with_channels(recording: Recording, wanted: Sequence[str]) -> Recording:
    """The recording with the wanted channels, translated where its catalog row names them."""
    if recording.download is None or "channels" not in recording.columns:
        return replace(recording, channels=tuple(wanted)) if wanted else recording
    variables = dict(pair.split("=") for pair in recording.columns["channels"].split())
    with located(recording.name):
        names = [find_name("channel", name, variables) for name in wanted] or [*variables][:1]
    return replace(recording, channels=tuple(variables[name] for name in names))
