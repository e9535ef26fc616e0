"""The recordings that the scripts on `diagnose` share."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from faultda.data.builtin import builtin_catalog, data_folder
from faultda.data.catalog import Recording
from faultda.data.files import ensure_present, offline
from faultda.data.manifest import read_manifest
from faultda.data.signals import Signal, load_signals

SIZES = {"size": ["0", "7", "14", "21"]}
#: For each rig: its dataset, its recordings there, and the columns of a working condition.
RIGS = {
    "cwru": ("cwru", SIZES, ["load"]),
    "sqi-mfs": ("sqi-mfs", {}, ["rpm"]),
    "hit-rig": ("hit-rig", {}, ["rpm"]),
    "spur": ("gear", {"label": [f"spur_{n}" for n in range(1, 9)]}, ["speed", "load"]),
    "helical": ("gear", {"label": [f"helical_{n}" for n in range(1, 7)]}, ["speed", "load"]),
    "simulated": ("simulated", {}, ["load"]),
    "cwru-extended": ("cwru-extended", {"end": ["drive"]}, ["load"]),
}
HEALTHY = ("normal", "spur_1", "helical_1")


@dataclass(frozen=True, eq=False)
class Sample:
    recording: Recording
    signal: Signal
    condition: tuple[str, ...]

    @property
    def label(self):
        return self.recording.label

    @property
    def location(self):
        """What is left out together: the faults of one part, whatever their size."""
        return self.recording.columns.get("fault", self.label)

    def cut(self, start, stop):
        """The stretch between two shares of its length."""
        length = self.signal.samples.shape[1]
        samples = self.signal.samples[:, int(start * length) : int(stop * length)]
        return replace(self, signal=replace(self.signal, samples=samples))

    def first(self, seconds):
        return self.cut(0, seconds * self.signal.rate_hz / self.signal.samples.shape[1])

    def without_rpm(self):
        return replace(self, recording=replace(self.recording, rpm=None))


@cache
def samples_of(rig, channel=None):
    """Of a built-in rig, or of a manifest with a column `condition`. Offline, only those that
    are present."""
    if rig in RIGS:
        dataset, selectors, columns = RIGS[rig]
        chosen = builtin_catalog(dataset, data_folder()).select(selectors)
    else:
        chosen, columns = read_manifest(Path(rig)).recordings, ["condition"]
    chosen = [r.with_channels([channel] if channel else []) for r in chosen]
    chosen = [r for r in chosen if r.exists() or not offline()]
    ensure_present(chosen)
    signals = load_signals(chosen, print)
    rate_hz = min(signal.rate_hz for signal in signals.values())
    return [
        Sample(r, signal.at_rate(rate_hz), tuple(r.columns[column] for column in columns))
        for r, signal in signals.items()
    ]


def splits(samples):
    """For each working condition: its samples, and all the others."""
    for condition in dict.fromkeys(sample.condition for sample in samples):
        here = [sample for sample in samples if sample.condition == condition]
        yield here, [sample for sample in samples if sample.condition != condition]
