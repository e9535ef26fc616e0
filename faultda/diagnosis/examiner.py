"""One recording from its file to its verdict. Nothing but the model has a say in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from faultda.core.errors import InputError
from faultda.data.catalog import Recording
from faultda.data.signals import FlatChannel, Signal
from faultda.diagnosis.case import Case
from faultda.diagnosis.checks import (
    clipped_share,
    running,
)
from faultda.diagnosis.inputs import Reader
from faultda.diagnosis.judge import judge, misstated_speed
from faultda.diagnosis.machine import MachineModel
from faultda.diagnosis.parts import contradicts, with_evidence
from faultda.diagnosis.stages import Stages, side_by_side
from faultda.diagnosis.times import time_of
from faultda.diagnosis.usability import runs_too_briefly, unsteady, unusable
from faultda.diagnosis.verdict import UNKNOWN, Verdict
from faultda.features.bearing import Evidence, Pulses, find_evidence


@dataclass(frozen=True, eq=False)
class Finding:
    """A verdict in the making: what the spectra say, and what may still overrule them."""

    verdict: Verdict
    case: Case | None = None
    evidence: Evidence | None = None
    clipped: float = 0.0
    remark: str = ""
    knock_s: float | None = None
    facts: Mapping[str, object] = field(default_factory=dict)  #: further fields of the verdict


@dataclass(frozen=True, eq=False)
class Examiner:
    model: MachineModel | None = None
    #: Of the new machine's bearing. They prevail over a manifest's, and those over the model's.
    fault_orders: Mapping[str, float] = field(default_factory=dict)
    reader: Reader = field(default_factory=Reader)

    def findings(self, recordings: Sequence[Recording]) -> list[Finding]:
        """All are in memory at once."""
        return side_by_side(map(self._finding, recordings))

    def examined(
        self, signal: Signal, speed: float | Pulses | None, orders: Mapping[str, float]
    ) -> Finding:
        [finding] = side_by_side([self._examined(signal, speed, orders)])
        return finding

    def _finding(self, recording: Recording) -> Stages[Finding]:
        facts: dict[str, object] = {"file": recording.name, "time": time_of(recording)}
        facts["stated_time"] = recording.time
        try:
            signal, pulses = self.reader.read(recording)
            first = signal.samples[0]
            rms = np.sqrt(np.einsum("i,i", first, first, dtype=np.float64) / len(first))
            facts |= {"rms": float(rms), "unit": signal.unit, "notices": signal.notices}
            yield
            speed = pulses or recording.rpm
            found = yield from self._examined(signal, speed, self.orders_for(recording))
        except FlatChannel as error:
            found = Finding(Verdict(str(error).rstrip("."), status="dead"))
        except InputError as error:
            found = Finding(Verdict(str(error).rstrip("."), status="unreadable"))
        except MemoryError:
            found = Finding(Verdict("there is too little memory to judge it", status="unreadable"))
        return replace(found, facts=facts)

    def orders_for(self, recording: Recording) -> Mapping[str, float]:
        trained = self.model.fault_orders if self.model else {}
        return self.fault_orders or recording.fault_orders or trained

    def _examined(
        self, signal: Signal, speed: float | Pulses | None, orders: Mapping[str, float]
    ) -> Stages[Finding]:
        rpm = speed.rpm if isinstance(speed, Pulses) else speed
        if refusal := unusable(signal, rpm, self.model):
            return Finding(refusal)
        spans, knock_s = running(signal, rpm)
        if refusal := runs_too_briefly(signal, spans, rpm, self.model):
            return Finding(refusal)
        yield
        longest = max(spans, key=lambda span: span.stop - span.start)
        ramp = unsteady(signal, longest, speed)
        if ramp and not isinstance(speed, Pulses):
            return Finding(ramp)
        yield

        stretches, case, evidence = [signal.samples[:, span] for span in spans], None, None
        if not self.model:
            if not (orders and speed):
                raise InputError("without a model it needs both its bearing and its rpm.")
            verdict = Verdict("")
        elif not ramp and (views := self.model.views(stretches, signal.rate_hz, rpm)):
            yield
            case = self.model.case_of(views)
            yield
            verdict = judge(case)
        else:
            verdict = ramp or Verdict("it is too short to compare with the training recordings")
        if orders and speed and verdict.status != "idle":
            yield
            evidence = self._evidence(signal, longest, speed, orders, verdict, case)
            doubted = case and evidence.part and verdict.label == UNKNOWN and misstated_speed(case)
            if doubted:
                verdict, evidence = doubted, None
        used = sum(stretch.shape[1] for stretch in stretches) / signal.samples.shape[1]
        remark = f"{1 - used:.0%} of it is left out as idle or disturbed" * (used < 1)
        return Finding(verdict, case, evidence, clipped_share(signal.samples), remark, knock_s)

    def concluded(self, finding: Finding) -> Verdict:
        verdict = finding.verdict
        if finding.evidence:
            parts = self.model.parts if self.model else {}
            verdict = with_evidence(verdict, finding.evidence, parts)
        remarks = [finding.remark]
        if finding.knock_s is not None and verdict.condition == "healthy":
            verdict = replace(verdict.without_label(), condition="undecided")
            remarks = [f"but a knock, or the start of a fault, comes at {finding.knock_s:.1f} s"]
        if finding.clipped:
            remarks.append(f"{finding.clipped:.1%} of its samples are clipped")
            # Clipping cuts off the very impacts that show a fault, and adds harmonics of its own.
            if verdict.condition == "healthy" or not (verdict.part or verdict.confidence):
                verdict = Verdict("", status="clipped", evidence=verdict.evidence)
                remarks[-1] += ": widen the recorder's range"
        reason = "; ".join(filter(None, [verdict.reason, *remarks]))
        return replace(verdict, reason=reason, **finding.facts)  # type: ignore[arg-type]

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
        if not self.model:
            return look()
        evidence = look(self.model.envelopes)
        # Shallow lines count only on this machine, and not against a known fault, which raises
        # the other parts' lines a little.
        stranger = case is not None and not case.resembles()
        if stranger or contradicts(evidence, self.model.parts.get(verdict.label, ())):
            alone = look()
            return evidence if alone.part and alone.part == evidence.part else alone
        return evidence
