"""Learning a machine from its labelled recordings, or from healthy ones alone."""

import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

import numpy as np

from faultda.core.errors import InputError, listing
from faultda.data.catalog import Recording
from faultda.data.signals import Signal
from faultda.diagnosis.example import Example, example_of
from faultda.diagnosis.machine import SHORTEST, WINDOW_SHARES, MachineModel, model_at
from faultda.diagnosis.parts import parts_named_in
from faultda.diagnosis.peers import impostors, own_slack
from faultda.diagnosis.profiles import Profile, stacked, step_of
from faultda.diagnosis.references import References
from faultda.diagnosis.verdict import UNKNOWN
from faultda.features.bearing import Reference, healthy_reference
from faultda.features.profile import USABLE_SHARE, Spectra
from faultda.model import Model
from faultda.protocols.copies import find_copies

#: A window lasts a second, or this many turns of the slowest shaft if that is longer.
_TURNS = 8
#: Burstiness needs at least this many bands.
_BURST_BANDS = 6
#: A part whose lines stand this high is plainly faulty. The sound IMS bearings reach 15 dB.
_PLAIN_DB = 18.0
#: More would only wait for the interpreter.
_THREADS = min(4, os.cpu_count() or 1)


def learn(
    signals: Mapping[Recording, Signal],
    healthy: Sequence[str],
    fault_orders: Mapping[str, float],
    channels: Sequence[str],
    notify: Callable[[str], None],
    any_bearing: bool = True,
) -> MachineModel:
    """`channels` are the names that were asked for, if any. With `any_bearing` the model can
    judge bearing evidence even though it is not told the bearing yet."""
    _refuse_copies(signals)
    examples = [example_of(recording, signal, notify) for recording, signal in signals.items()]
    labels = list(dict.fromkeys(recording.label for recording in signals))
    if UNKNOWN in labels:
        raise InputError(f"the label '{UNKNOWN}' is what a verdict says of no label; rename it.")
    if len({len(signal.samples) for signal in signals.values()}) > 1:
        raise InputError("the training recordings differ in their number of channels.")
    untrained = _models(examples)
    for label in healthy:
        examples = _without_impostors(examples, label, untrained[0], fault_orders, notify)
    codes = np.array([labels.index(example.recording.label) for example in examples])
    models = [
        replace(model, estimator=References(_profiles(model, examples), codes))
        for model in untrained
    ]
    is_healthy = [example.recording.label in healthy for example in examples]
    sound = [example for example in examples if example.recording.label in healthy]
    envelopes = _envelopes(sound, fault_orders) if fault_orders or any_bearing else None
    units = {signal.unit for signal in signals.values()}
    return MachineModel(
        labels=labels,
        healthy=[label for label in labels if label in healthy],
        parts={
            label: _parts(label, examples, fault_orders, envelopes)
            for label in labels
            if label not in healthy
        },
        channels=_shared_names({recording.channels for recording in signals}) or channels,
        unit=units.pop() if len(units) == 1 else "",
        fault_orders=dict(fault_orders),
        models=models,
        slack_db=own_slack(
            models[0].estimator, step_of(models[0]).grid, np.flatnonzero(is_healthy)
        ),
        envelopes=envelopes,
    )


def _shared_names(names: set[tuple[str, ...]]) -> list[str]:
    """For each channel, what all its names end in: DE_time of X097_DE_time and X105_DE_time."""
    shared = []
    for spellings in zip(*names, strict=False):
        words = [name.split("_")[::-1] for name in spellings]
        same = takewhile(lambda each: len(set(each)) == 1, zip(*words, strict=False))
        shared.append("_".join(reversed([each[0] for each in same])))
    return shared if all(shared) else []


def _refuse_copies(signals: Mapping[Recording, Signal]) -> None:
    recordings = list(signals)
    if len({recording.label for recording in recordings}) == 1:
        return
    for copy in find_copies([signal.samples[0] for signal in signals.values()]):
        first, second = recordings[copy.first], recordings[copy.second]
        if first.label != second.label:
            raise InputError(
                f"one recording has two labels: {first.name} is '{first.label}', and "
                f"{second.name} is '{second.label}'. Remove one of the rows."
            )


def _models(examples: Sequence[Example]) -> list[Model]:
    rate_hz = min(example.rate_hz for example in examples)
    if max(example.rate_hz for example in examples) > 50 * rate_hz:
        rates = listing(f"{rate:g}" for rate in sorted({example.rate_hz for example in examples}))
        raise InputError(f"the rates ({rates} Hz) are too far apart; is one of them in kHz?")
    slowest = min(example.recording.rpm or np.inf for example in examples)
    usual = np.median([example.longest.shape[1] / example.rate_hz for example in examples])
    seconds = float(max(min(max(1.0, _TURNS * 60 / slowest), usual), SHORTEST / rate_hz))
    burst_hz = min(Spectra.burst_hz, USABLE_SHARE * rate_hz / _BURST_BANDS)
    burst_hz = max(burst_hz, _BURST_BANDS / seconds)
    lengths = [seconds * share for share in WINDOW_SHARES]
    return [
        model_at(rate_hz, length, burst_hz, None)
        for length in lengths
        if round(length * rate_hz) >= SHORTEST and length * burst_hz >= _BURST_BANDS - 1e-9
    ]


def _without_impostors(
    examples: list[Example],
    label: str,
    model: Model,
    orders: Mapping[str, float],
    notify: Callable[[str], None],
) -> list[Example]:
    """One faulty recording among the healthy ones would make its fault healthy ever after."""
    sound = [example for example in examples if example.recording.label == label]
    found = impostors(_profiles(model, sound), step_of(model).grid) if len(sound) > 1 else {}
    shown = {at: example.evidence(orders) for at, example in enumerate(sound)}
    faulty = {
        at: evidence.reason
        for at, evidence in shown.items()
        if evidence and evidence.part and evidence.strength_db > _PLAIN_DB
    }
    if 2 * len(faulty) < len(sound):
        found |= faulty
    for at, why in found.items():
        name = sound[at].recording.name
        notify(f"{name} is left out, being unlike the other '{label}' recordings: {why}.")
    left_out = {sound[at] for at in found}
    return [example for example in examples if example not in left_out]


def _profiles(model: Model, examples: Sequence[Example]) -> Profile:
    with ThreadPoolExecutor(_THREADS) as threads:
        return stacked(list(threads.map(lambda example: example.profile(model), examples)))


def _envelopes(sound: Sequence[Example], orders: Mapping[str, float]) -> Reference | None:
    timed = [(one.longest, one.rate_hz, one.recording.rpm) for one in sound if one.recording.rpm]
    with suppress(InputError):  # none is long enough
        return healthy_reference(timed, orders)
    return None


def _parts(
    label: str,
    examples: Sequence[Example],
    orders: Mapping[str, float],
    envelopes: Reference | None,
) -> list[str]:
    """Those that the label names, or else the one that most of its recordings show."""
    if named := parts_named_in(label):
        return named
    own = (example for example in examples if example.recording.label == label)
    shown = Counter(found.part for one in own if (found := one.evidence(orders, envelopes)))
    return [part for part, count in shown.items() if part and 2 * count > shown.total()]
