"""The labelled and the new recordings of a diagnosis, read and checked."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from faultda.core.errors import InputError, located
from faultda.core.numerics import Array
from faultda.data.catalog import Recording
from faultda.data.columns import Contents
from faultda.data.files import missing, require_obtainable
from faultda.data.manifest import read_manifest
from faultda.data.signals import (
    FlatChannel,
    Signal,
    load_signals,
    pick_signal,
    rate_notice,
    read_contents,
)

_DEAD_LEVELS = 3
Notify = Callable[[str], None]


def read_training(
    manifest: Path, channels: Sequence[str], notify: Notify
) -> dict[Recording, Signal]:
    """A row's own channel counts, unless several are asked for."""
    recordings = list(read_manifest(manifest).recordings)
    if len({recording.label for recording in recordings}) < 2:
        raise InputError(f"{manifest} holds one class; a diagnosis needs at least two.")
    require_obtainable(missing(recordings))
    if len(channels) > 1:
        recordings = [replace(recording, channels=tuple(channels)) for recording in recordings]
    return load_signals(recordings, notify, fallback_channels=channels)


def new_recordings(
    files: Sequence[str | Path], manifest: Path | None, rate_hz: float | None, rpm: float | None
) -> list[Recording]:
    """A rate of 0 stands for one that the file itself must state."""
    if bool(files) == (manifest is not None):
        raise InputError("give either the files to diagnose, or a manifest of them with --test.")
    for name, value in (("rate", rate_hz), ("rpm", rpm)):
        if value is not None and not 0 < value < math.inf:
            raise InputError(f"the {name} must be a number above zero, not {value}.")
    if manifest is None:
        recordings = [Recording(str(file), Path(file), "", rate_hz or 0, rpm) for file in files]
    else:
        listed = read_manifest(manifest, labelled=False, rate_hz=rate_hz).recordings
        recordings = [replace(recording, rpm=recording.rpm or rpm) for recording in listed]
    require_obtainable(missing(recordings))
    return recordings


def read_new(
    recording: Recording, channels: Sequence[str], training: Sequence[Recording], notify: Notify
) -> Signal | None:
    """None for a dead sensor."""
    with located(recording.name):
        contents = read_contents(recording)
        if not (rate_hz := recording.rate_hz or contents.rate_hz):
            raise InputError("give its sampling rate with --rate; it is never assumed.")
        own = recording.channels if len(channels) < 2 else ()
        chosen = own or tuple(channels) or _training_channel(training, contents)
        recording = replace(recording, rate_hz=rate_hz, channels=chosen)
        if notice := rate_notice(contents, recording):
            notify(notice)
        try:
            signal = pick_signal(contents, recording)
        except FlatChannel:
            return None
    return None if any(map(_flickers, signal.samples)) else signal


def _flickers(samples: Array) -> bool:
    """A converter with nothing on it toggles its lowest bit or two."""
    return len(np.unique(samples)) <= _DEAD_LEVELS


def _training_channel(training: Sequence[Recording], contents: Contents) -> tuple[str, ...]:
    """A lone signal stands in for it, unless its name says that it is another channel."""
    used = {recording.channels for recording in training}
    if len(used) > 1 or not (channel := used.pop()):
        return ()
    signals = contents.signals()
    by_number = channel[0].isdigit() or (len(signals) == 1 and signals[0].name.isdigit())
    return () if len(signals) == 1 and by_number else channel
