"""From recordings to one verdict for each."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from faultda.data.catalog import Recording
from faultda.data.sampling import SHORTEST_WINDOW, sensible_window
from faultda.data.signals import Signal
from faultda.diagnosis.inputs import Notify, new_recordings, read_new, read_training
from faultda.diagnosis.profiles import Profile, is_familiar, profile
from faultda.errors import InputError, located
from faultda.methods import Auto
from faultda.pair import Array, DomainPair

UNKNOWN = "unknown"
#: Recordings within this ratio of speeds count as one working condition.
_SAME_SPEED = 1.1
_log = logging.getLogger("faultda")
Verdict = dict[str, Any]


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
        for condition in _conditions(live):
            verdicts |= judge(training, condition, fault_orders or {})
    return pd.DataFrame([{"file": r.name} | verdicts[r] for r in recordings])


def _conditions(signals: Mapping[Recording, Signal]) -> Iterator[dict[Recording, Signal]]:
    """Adaptation looks for one common shift, so each speed and sampling rate gets its own."""
    groups: dict[tuple[float, float], dict[Recording, Signal]] = defaultdict(dict)
    slowest = 0.0
    for recording in sorted(signals, key=lambda r: (r.rpm or 0, signals[r].identity)):
        if (recording.rpm or 0) > _SAME_SPEED * slowest:
            slowest = recording.rpm or 0
        groups[slowest, signals[recording].rate_hz][recording] = signals[recording]
    yield from groups.values()


def judge(
    training: Mapping[Recording, Signal],
    new: Mapping[Recording, Signal],
    fault_orders: Mapping[str, float],
) -> dict[Recording, Verdict]:
    """Verdicts on new recordings of one working condition."""
    profiles = _profiles([*training.items(), *new.items()], fault_orders)
    known, fresh = profiles[: len(training)], dict(zip(new, profiles[len(training) :], strict=True))
    # What is unlike the training data must not sway how the others are named.
    familiar = {r: found for r, found in fresh.items() if is_familiar(found, known)}
    verdicts = dict.fromkeys(new, _flagged("unfamiliar"))
    if familiar:
        labels = np.repeat([r.label for r in training], [len(p.features) for p in known])
        features = np.vstack([p.features for p in (*known, *familiar.values())])
        model = Auto().fit_pair(DomainPair(features, labels, blocks=known[0].blocks))
        for recording, found in familiar.items():
            verdicts[recording] = _named(model.classes_, model.predict_proba(found.features))
    return verdicts


def _profiles(
    signals: Sequence[tuple[Recording, Signal]], fault_orders: Mapping[str, float]
) -> list[Profile]:
    rate_hz = min(signal.rate_hz for _, signal in signals)
    resampled = []
    for recording, signal in signals:
        with located(recording.name):
            resampled.append(signal := signal.at_rate(rate_hz))
            if signal.samples.shape[1] < SHORTEST_WINDOW:
                raise InputError(
                    f"{signal.samples.shape[1]} samples at {rate_hz:g} Hz are shorter than the "
                    f"shortest window, of {SHORTEST_WINDOW}."
                )
    speeds = [recording.rpm for recording, _ in signals]
    slowest = min(filter(None, speeds)) if all(speeds) else None
    window = sensible_window(rate_hz, slowest, min(s.samples.shape[1] for s in resampled))
    return [
        profile(signal, window, rpm if slowest else None, fault_orders)
        for signal, rpm in zip(resampled, speeds, strict=True)
    ]


def _named(classes: Array, window_probabilities: Array) -> Verdict:
    # One undecided window is counted in, so that a short recording cannot claim certainty.
    totals = window_probabilities.sum(axis=0)
    confidence = (totals + 1 / len(classes)) / (len(window_probabilities) + 1)
    best, second = np.argsort(-totals, kind="stable")[:2]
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
