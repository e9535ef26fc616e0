"""What a call says of its recordings: listing them, and reading one."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from faultda.core.errors import InputError, located
from faultda.data.bearings import bearing_orders
from faultda.data.catalog import Recording
from faultda.data.columns import Contents
from faultda.data.manifest import read_manifest
from faultda.data.readers import read_file, recording_files
from faultda.data.signals import Signal, pick_signal
from faultda.features.bearing import Pulses


@dataclass(frozen=True)
class Stated:
    """What the user says of every recording that does not say it itself."""

    rate_hz: float | None = None
    rpm: float | None = None
    unit: str = ""
    dtype: str = ""

    def __post_init__(self) -> None:
        require_positive({"rate": self.rate_hz, "rpm": self.rpm})

    def filled_in(self, recording: Recording) -> Recording:
        return replace(
            recording,
            rate_hz=recording.rate_hz or self.rate_hz or 0,
            rpm=recording.rpm or self.rpm,
            unit=recording.unit or self.unit,
            dtype=recording.dtype or self.dtype,
        )


def require_positive(values: Mapping[str, float | None]) -> None:
    for name, value in values.items():
        with suppress(TypeError):
            if value is None or 0 < value < math.inf:
                continue
        raise InputError(f"the {name} must be a number above zero, not {value!r}.")


def orders_of(
    bearing: str | Mapping[str, float] | None, fault_orders: Mapping[str, float] | None = None
) -> dict[str, float]:
    """`fault_orders` may have any names; only those of a bearing's parts give a `part`."""
    if bearing is not None and fault_orders:
        raise InputError("give either the bearing or its fault orders, not both.")
    if isinstance(bearing, Mapping):
        bearing = ",".join(f"{name}={value}" for name, value in bearing.items())
    if bearing is not None:
        return bearing_orders(bearing)
    if not isinstance(fault_orders or {}, Mapping):
        raise InputError('fault_orders maps names to orders, as in {"outer": 3.585}.')
    for name, order in (fault_orders or {}).items():
        require_positive({"fault order": math.nan if order is None else order})
        with located(f"the fault order {name}"):
            bearing_orders(f"ball={order}")
    return {str(name): float(order) for name, order in (fault_orders or {}).items()}


def listed_files(files: Sequence[str | Path], label: str = "") -> list[Recording]:
    """A folder stands for the recordings below it."""
    paths: list[str | Path] = []
    for file in files:
        if not Path(file).is_dir():
            paths.append(file)
        elif found := recording_files(Path(file)):
            paths += found
        else:
            raise InputError(f"the folder {file} holds no recordings.")
    return [Recording(str(path), Path(path), label, 0) for path in paths]


def new_recordings(
    files: Sequence[str | Path], manifest: str | Path | None, stated: Stated
) -> list[Recording]:
    if bool(files) == (manifest is not None):
        raise InputError("give either the files to diagnose, or a manifest of them with --test.")
    listed = read_manifest(Path(manifest), labelled=False).recordings if manifest else ()
    return [stated.filled_in(recording) for recording in listed or listed_files(files)]


@dataclass(frozen=True)
class Reader:
    """Reads a new recording's signal, and its tachometer's pulses if it has any."""

    channels: Sequence[str] = ()
    trained_channels: Sequence[str] = ()
    tacho: str | None = None
    pulses: Pulses | None = None
    pulses_per_rev: float = 1

    def read(self, recording: Recording) -> tuple[Signal, Pulses | None]:
        contents = recording.read()
        own = recording.channels if len(self.channels) < 2 else ()
        chosen = own or tuple(self.channels) or self._default_channels(contents)
        signal = pick_signal(contents, replace(recording, channels=chosen))
        if self.tacho is None:
            return signal, self.pulses
        with located("the tachometer"):
            values = contents.channel(self.tacho).values
            if len(values) != signal.samples.shape[1]:
                raise InputError("its length differs from the signal's, so perhaps its rate.")
            return signal, Pulses.from_tachometer(values, signal.rate_hz, self.pulses_per_rev)

    def _default_channels(self, contents: Contents) -> tuple[str, ...]:
        """A lone signal stands in for the training channel, unless its name says otherwise."""
        signals, trained = contents.signals(), tuple(self.trained_channels)
        if self.tacho is not None:
            signals = [one for one in signals if one is not contents.channel(self.tacho)]
        if len(signals) != 1 or len(trained) > 1:
            return trained
        if trained and not (trained[0].isdigit() or signals[0].name.isdigit()):
            return trained
        return () if self.tacho is None else (signals[0].name,)


def read_pulses(pulses: str | Path | Sequence[float], per_rev: float) -> Pulses:
    if not isinstance(pulses, str | Path):
        return Pulses(pulses, per_rev)  # type: ignore[arg-type]
    with located(pulses):
        columns = [column for column in read_file(Path(pulses)).columns if not column.hidden]
        if len(columns) != 1:
            raise InputError("a file of pulses holds one column: their times in seconds.")
        return Pulses(columns[0].values, per_rev)
