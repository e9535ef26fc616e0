"""From recordings to one verdict for each."""

import logging
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from faultda.core.context import Context
from faultda.core.errors import InputError, located
from faultda.core.numerics import Array
from faultda.core.pair import DomainPair
from faultda.data.catalog import Recording
from faultda.data.sampling import SHORTEST_WINDOW, sensible_window
from faultda.data.signals import Signal
from faultda.diagnosis.familiarity import is_familiar
from faultda.diagnosis.inputs import Notify, new_recordings, read_new, read_training
from faultda.diagnosis.profiles import Profile, profile
from faultda.methods import Auto

UNKNOWN = "unknown"
#: Recordings within this ratio of speeds count as one working condition.
_SAME_SPEED = 1.1
_log = logging.getLogger("faultda")
Verdict = dict[str, Any]
Verdicts = dict[Recording, Verdict]
Signals = Mapping[Recording, Signal]


def diagnose(
    train: str | Path,
    files: str | Path | Sequence[str | Path] = (),
    *,
    test: str | Path | None = None,
    rate_hz: float | None = None,
    rpm: float | None = None,
    channel: str | Sequence[str] = (),
    fault_orders: Mapping[str, float] | None = None,
    notify: Notify = _log.warning,
) -> pd.DataFrame:
    """Learn from the manifest `train`, adapt to the new recordings, and name the fault in each.

    The new recordings are `files`, sampled at `rate_hz`, or those of the manifest `test`. Gives a
    row for each: `file`, `label`, `confidence` (0 to 1), `runner_up`, `runner_up_confidence` and
    `status`. The status is `ok`; or `unfamiliar` or `dead`, with the label `unknown`.
    """
    channels = [str(channel)] if isinstance(channel, str | int) else list(channel)
    files = [files] if isinstance(files, str | Path) else list(files)
    recordings = new_recordings(files, None if test is None else Path(test), rate_hz, rpm)
    training = read_training(Path(train), channels, notify)
    signals = {r: read_new(r, channels, list(training), notify) for r in dict.fromkeys(recordings)}
    live = {recording: signal for recording, signal in signals.items() if signal is not None}
    if any(r.rpm for r in training) and not all(r.rpm for r in [*training, *live]):
        notify("Some recordings have no rpm, so their diagnosis does without the shaft speed.")

    verdicts = dict.fromkeys(signals, _flagged("dead"))
    # The matrices are small: more threads gain nothing, and on a busy machine lose much.
    with threadpool_limits(1):
        verdicts |= judge(training, live, fault_orders or {})
    return pd.DataFrame([{"file": r.name} | verdicts[r] for r in recordings])


class Setting(NamedTuple):
    """How one new recording is analysed. No other new recording has a say in it."""

    rate_hz: float
    window: int
    uses_rpm: bool


def judge(training: Signals, new: Signals, fault_orders: Mapping[str, float]) -> Verdicts:
    """Adaptation looks for one common shift, so each speed and each setting gets its own."""
    groups: dict[tuple[Setting, float], dict[Recording, Signal]] = defaultdict(dict)
    slowest = 0.0
    for recording in sorted(new, key=lambda r: (r.rpm or 0, new[r].identity)):
        if (recording.rpm or 0) > _SAME_SPEED * slowest:
            slowest = recording.rpm or 0
        setting = _setting(training, recording, new[recording], slowest)
        groups[setting, slowest][recording] = new[recording]

    known: dict[Setting, dict[Recording, Profile]] = {}
    verdicts: Verdicts = {}
    for (setting, _), group in groups.items():
        if setting not in known:
            known[setting] = _profiles(training, setting, fault_orders)
        verdicts |= _adapt(known[setting], _profiles(group, setting, fault_orders))
    return verdicts


def _setting(training: Signals, recording: Recording, signal: Signal, rpm: float) -> Setting:
    signals = {**training, recording: signal}
    rate_hz = min(s.rate_hz for s in signals.values())
    lengths = {r: int(s.samples.shape[1] * rate_hz / s.rate_hz) for r, s in signals.items()}
    if lengths[shortest := min(lengths, key=lengths.__getitem__)] < SHORTEST_WINDOW:
        raise InputError(
            f"{shortest.name}: {lengths[shortest]} samples at {rate_hz:g} Hz are shorter than the "
            f"shortest window, of {SHORTEST_WINDOW}."
        )
    slowest = min(rpm, *(r.rpm or 0 for r in training))
    window = sensible_window(rate_hz, slowest, min(lengths[r] for r in training))
    window = min(window, max(2 ** int(math.log2(lengths[recording] / 2)), SHORTEST_WINDOW))
    return Setting(rate_hz, window, uses_rpm=slowest > 0)


def _profiles(
    signals: Signals, setting: Setting, fault_orders: Mapping[str, float]
) -> dict[Recording, Profile]:
    profiles = {}
    for recording, signal in signals.items():
        rpm = recording.rpm if setting.uses_rpm else None
        with located(recording.name):
            resampled = signal.at_rate(setting.rate_hz)
            profiles[recording] = profile(resampled, setting.window, rpm, fault_orders)
    return profiles


def _adapt(known: Mapping[Recording, Profile], new: Mapping[Recording, Profile]) -> Verdicts:
    # What is unlike the training data must not sway how the others are named.
    signatures = [old.signatures for old in known.values()]
    familiar = {r: found for r, found in new.items() if is_familiar(found.signatures, signatures)}
    verdicts = dict.fromkeys(new, _flagged("unfamiliar"))
    if familiar:
        labels = np.repeat([r.label for r in known], [len(p.features) for p in known.values()])
        profiles = [*known.values(), *familiar.values()]
        features = np.vstack([found.features for found in profiles])
        model = Auto().fit_pair(DomainPair(features, labels, Context(blocks=profiles[0].blocks)))
        for recording, found in familiar.items():
            shares = model.predict_proba(found.features).mean(axis=0)
            verdicts[recording] = _named(model.classes_, shares, found.distinct_windows)
    return verdicts


def _named(classes: Array, shares: Array, windows: int) -> Verdict:
    # One undecided window is counted in, so that a short recording cannot claim certainty.
    confidence = (shares * windows + 1 / len(classes)) / (windows + 1)
    best, second = np.argsort(-shares, kind="stable")[:2]
    return {
        "label": str(classes[best]),
        "confidence": round(float(confidence[best]), 3),
        "runner_up": str(classes[second]),
        "runner_up_confidence": round(float(confidence[second]), 3),
        "status": "ok",
    }


def _flagged(status: str) -> Verdict:
    empty = {"confidence": 0.0, "runner_up": "", "runner_up_confidence": 0.0}
    return {"label": UNKNOWN, **empty, "status": status}
