"""The first question: can this recording be judged at all?"""

from collections.abc import Sequence

import numpy as np

from faultda.core.errors import InputError
from faultda.data.signals import Signal
from faultda.diagnosis.checks import DEAD_LEVELS, FEW_LEVELS, converter_levels, speed_flaw
from faultda.diagnosis.machine import SHORTEST, MachineModel
from faultda.diagnosis.steadiness import pulse_change, speed_change
from faultda.diagnosis.verdict import Verdict
from faultda.features.bearing import Pulses

#: A rate or a speed this many times off the training recordings' is beyond comparing.
_TIMES_OFF = 8
#: Running for less than so many seconds or turns cannot be told from a knock; nor can running
#: for less than a second and this share of the recording.
_LEAST_SECONDS, _LEAST_TURNS, _LEAST_SHARE = 0.25, 6, 0.2


def unusable(signal: Signal, rpm: float | None, model: MachineModel | None) -> Verdict | None:
    channels, length = signal.samples.shape
    if length < SHORTEST:
        raise InputError(f"{length} samples are shorter than a window, of {SHORTEST} at least.")
    if model and channels != (trained := model.profiles.floor.shape[1]):
        raise InputError(f"it gives {channels} channel(s), but the model takes {trained}.")
    if flaw := speed_flaw(signal, rpm) or (model and _off_training(model, signal, rpm)):
        return Verdict(flaw, status="unfamiliar")
    if (levels := converter_levels(signal.samples)) >= FEW_LEVELS:
        return None
    case = model and model.case([signal.samples], signal.rate_hz, rpm)
    few = f"it has only {levels} distinct values"
    if levels <= DEAD_LEVELS and not (case and case.is_at_rest):
        return Verdict(f"{few}: the sensor seems dead", status="dead")
    reason = f"{few}: the machine stands still, or the recorder's range is far too wide"
    return Verdict(reason, status="idle")


def runs_too_briefly(
    signal: Signal, spans: Sequence[slice], rpm: float | None, model: MachineModel | None
) -> Verdict | None:
    lengths = np.array([span.stop - span.start for span in spans] or [0])
    if lengths.sum() == signal.samples.shape[1]:
        return None
    seconds, whole = lengths / signal.rate_hz, signal.samples.shape[1] / signal.rate_hz
    least = max(SHORTEST / signal.rate_hz, _LEAST_SECONDS, _LEAST_TURNS * 60 / (rpm or np.inf))
    if seconds.max() >= least and seconds.sum() >= min(1, _LEAST_SHARE * whole):
        return None
    quietest = min(np.array_split(signal.samples, 4, axis=1), key=np.var)
    case = model and quietest.any() and model.case([quietest], signal.rate_hz, rpm)
    if case and not (case.is_at_rest or case.is_mere_noise):
        reason = "a short part of it is far louder than the rest: a knock, or the start of a fault"
        return Verdict(reason, status="unsteady")
    reason = f"in {whole:.3g} s it is loud only briefly: a short run of the machine, or a knock"
    return Verdict(reason, status="idle")


def unsteady(signal: Signal, span: slice, speed: float | Pulses | None) -> Verdict | None:
    if isinstance(speed, Pulses):
        change, sequel = pulse_change(speed), "so its spectra cannot be compared"
    else:
        change = speed_change(signal.samples[0, span], signal.rate_hz, speed)
        sequel = "which smears its lines: a tachometer would let them be tracked"
    reason = f"its speed changes by {change:.0%} or more, {sequel}"
    return Verdict(reason, status="unsteady") if change else None


def _off_training(model: MachineModel, signal: Signal, rpm: float | None) -> str:
    if model.unit and signal.unit and signal.unit != model.unit:
        return f"it is in {signal.unit}, but the training recordings were in {model.unit}"
    if signal.rate_hz * _TIMES_OFF < model.rate_hz:
        return (
            f"at {signal.rate_hz:g} Hz it lacks nearly all that was learned at "
            f"{model.rate_hz:g} Hz: check that the rate is in Hz, not kHz"
        )
    trained = model.speeds
    if rpm and len(trained) and np.abs(np.log(trained / rpm)).min() > np.log(_TIMES_OFF):
        return (
            f"{rpm:g} rpm is far from every training speed, such as {trained[0]:g} rpm: "
            "check that the speed is in rpm, not Hz"
        )
    return ""
