"""One recording from its file to its verdict. Nothing but the model has a say in it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from faultda.core.errors import InputError
from faultda.data.catalog import Recording
from faultda.data.signals import FlatChannel, Signal
from faultda.diagnosis.case import Case
from faultda.diagnosis.checks import (
    DEAD_LEVELS,
    FEW_LEVELS,
    clipped_share,
    converter_levels,
    running_spans,
    speed_flaw,
)
from faultda.diagnosis.inputs import Reader
from faultda.diagnosis.judge import judge
from faultda.diagnosis.machine import SHORTEST, MachineModel
from faultda.diagnosis.parts import contradicts, with_evidence
from faultda.diagnosis.steadiness import speed_change
from faultda.diagnosis.times import time_of
from faultda.diagnosis.verdict import Verdict
from faultda.features.bearing import Evidence, Pulses, find_evidence

#: A rate or a speed this many times off the training recordings' is beyond comparing.
_TIMES_OFF = 8


@dataclass(frozen=True, eq=False)
class Finding:
    """A verdict in the making: what the spectra say, and what may still overrule them."""

    verdict: Verdict
    case: Case | None = None
    evidence: Evidence | None = None
    clipped: float = 0.0
    remark: str = ""
    facts: Mapping[str, object] = field(default_factory=dict)  #: further fields of the verdict


@dataclass(frozen=True, eq=False)
class Examiner:
    model: MachineModel | None = None
    #: Of the new machine's bearing. They prevail over a manifest's, and those over the model's.
    fault_orders: Mapping[str, float] = field(default_factory=dict)
    reader: Reader = field(default_factory=Reader)

    def verdict(self, recording: Recording) -> Verdict:
        return self.concluded(self.finding(recording))

    def finding(self, recording: Recording) -> Finding:
        facts: dict[str, object] = {"file": recording.name, "time": time_of(recording)}
        facts["stated_time"] = recording.time
        try:
            signal, pulses = self.reader.read(recording)
            rms = np.sqrt(np.mean(np.square(signal.samples[0]), dtype=np.float64))
            facts |= {"rms": float(rms), "unit": signal.unit, "notices": signal.notices}
            found = self.examined(signal, pulses or recording.rpm, self.orders_for(recording))
        except FlatChannel as error:
            found = Finding(Verdict(str(error).rstrip("."), status="dead"))
        except InputError as error:
            found = Finding(Verdict(str(error).rstrip("."), status="unreadable"))
        return replace(found, facts=facts)

    def orders_for(self, recording: Recording) -> Mapping[str, float]:
        trained = self.model.fault_orders if self.model else {}
        return self.fault_orders or recording.fault_orders or trained

    def examined(
        self, signal: Signal, speed: float | Pulses | None, orders: Mapping[str, float]
    ) -> Finding:
        rpm = speed.rpm if isinstance(speed, Pulses) else speed
        if unusable := self._unusable(signal, rpm):
            return Finding(unusable)
        spans, length = running_spans(signal, rpm), signal.samples.shape[1]
        running = sum(span.stop - span.start for span in spans)
        stretches = [signal.samples[:, span] for span in spans]
        longest = max(spans, key=lambda span: span.stop - span.start, default=slice(0, 0))
        seconds = f"{running / signal.rate_hz:.2g} s of {length / signal.rate_hz:.2g} s"
        if running < length and longest.stop - longest.start < _least(signal.rate_hz, rpm):
            return Finding(Verdict(f"the machine runs for only {seconds}", status="idle"))

        case, verdict = None, Verdict("")
        change = speed_change(signal.samples[0, longest], signal.rate_hz, rpm)
        if change := max(change, _pulse_change(speed)):
            way_out = "" if isinstance(speed, Pulses) else ": a tachometer lets it be tracked"
            reason = f"its speed changes by {change:.0%} or more{way_out}"
            verdict = Verdict(reason, status="unsteady")
            if not isinstance(speed, Pulses):
                return Finding(verdict)
        elif self.model:
            case = self.model.case(stretches, signal.rate_hz, rpm)
            verdict = judge(case) if case else Verdict("it is too short to compare with training")
        evidence = None
        if orders and speed and verdict.status != "idle":
            evidence = self._evidence(signal, longest, speed, orders, verdict, case)
        elif not self.model:
            raise InputError("bearing evidence needs its bearing and its speed: give --rpm.")
        remark = f"the machine runs for {seconds}" * (running < length)
        return Finding(verdict, case, evidence, clipped_share(signal.samples), remark)

    def concluded(self, finding: Finding) -> Verdict:
        verdict = finding.verdict
        if finding.evidence:
            parts = self.model.parts if self.model else {}
            verdict = with_evidence(verdict, finding.evidence, parts)
        remarks = [finding.remark]
        if finding.clipped:
            remarks.append(f"{finding.clipped:.1%} of its samples are clipped")
            # Clipping cuts off the very impacts that show a fault, and adds harmonics of its own.
            if verdict.condition == "healthy" or not (verdict.part or verdict.confidence):
                verdict = replace(verdict.without_label(), condition="undecided", status="clipped")
                verdict = replace(verdict, reason="")
                remarks[-1] += ": widen the recorder's range"
        reason = "; ".join(filter(None, [verdict.reason, *remarks]))
        return replace(verdict, reason=reason, **finding.facts)  # type: ignore[arg-type]

    def _unusable(self, signal: Signal, rpm: float | None) -> Verdict | None:
        channels, length = signal.samples.shape
        if length < SHORTEST:
            raise InputError(f"{length} samples are shorter than a window, of {SHORTEST} at least.")
        if self.model and channels != (trained := self.model.profiles.floor.shape[1]):
            raise InputError(f"it gives {channels} channel(s), but the model takes {trained}.")
        flaw = speed_flaw(signal, rpm) or (self.model and _off_training(self.model, signal, rpm))
        if flaw:
            return Verdict(flaw, status="unfamiliar")
        if (levels := converter_levels(signal.samples)) >= FEW_LEVELS:
            return None
        case = self.model and self.model.case([signal.samples], signal.rate_hz, rpm)
        few = f"it has only {levels} distinct values"
        if levels <= DEAD_LEVELS and not (case and case.is_at_rest):
            return Verdict(f"{few}: the sensor seems dead", status="dead")
        reason = f"{few}: the machine stands still, or the recorder's range is far too wide"
        return Verdict(reason, status="idle")

    def _evidence(
        self,
        signal: Signal,
        span: slice,
        speed: float | Pulses,
        orders: Mapping[str, float],
        verdict: Verdict,
        case: Case | None,
    ) -> Evidence:
        if isinstance(speed, Pulses):
            speed = speed.within(span.start / signal.rate_hz, span.stop / signal.rate_hz)
        look = partial(find_evidence, signal.samples[:, span], signal.rate_hz, speed, orders)
        # Another machine's healthy lines say nothing of this one's.
        if not self.model or (case and not case.resembles()):
            return look()
        evidence = look(self.model.envelopes)
        # Any fault raises the other parts' lines a little. Only deep ones overrule its label.
        return (
            look() if contradicts(evidence, self.model.parts.get(verdict.label, ())) else evidence
        )


def _least(rate_hz: float, rpm: float | None) -> float:
    """The fewest samples of running that are more than a knock."""
    return max(SHORTEST, rate_hz * max(0.25, 6 * 60 / rpm if rpm else 0))


def _pulse_change(speed: float | Pulses | None) -> float:
    """The change of speed between the turns of a tachometer, if it is past 5%."""
    if not isinstance(speed, Pulses):
        return 0.0
    turns_s = np.diff(speed.times_s[:: max(1, round(speed.per_turn))])
    change = float(turns_s.max() / turns_s.min() - 1) if len(turns_s) else 0.0
    return change * (change > 0.05)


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
            f"{rpm:g} rpm is far from the training speeds ({trained.min():g} to "
            f"{trained.max():g} rpm): check that the speed is in rpm, not Hz"
        )
    return ""
