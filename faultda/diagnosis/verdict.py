"""What is said of one recording."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from math import isnan, nan
from typing import Literal

from faultda.features.bearing import Evidence

UNKNOWN = "unknown"
Condition = Literal["healthy", "faulty", "undecided"]
Status = Literal["ok", "unfamiliar", "idle", "unsteady", "clipped", "dead", "unreadable"]
FAILING = {"faulty": ("faulty",), "undecided": ("faulty", "undecided")}
COLUMNS = (
    *("file", "label", "confidence", "runner_up", "runner_up_confidence", "status"),
    *("condition", "part", "reason", "severity_db", "rms", "time"),
)


@dataclass(frozen=True)
class Verdict:
    reason: str
    condition: Condition = "undecided"
    status: Status = "ok"
    label: str = UNKNOWN
    confidence: float = 0.0  #: that the label is right; 0 for `unknown`
    runner_up: str = ""  #: for `unknown`, the nearest label
    runner_up_confidence: float = 0.0
    part: str | None = None
    severity_db: float = nan
    file: str = ""
    rms: float = nan
    unit: str = ""
    time: datetime | None = None
    stated_time: str = ""  #: as the manifest has it, which may be no date
    evidence: Evidence | None = None
    notices: tuple[str, ...] = ()

    def without_label(self) -> "Verdict":
        """Its label, if it has one, is now only the nearest."""
        if self.label == UNKNOWN:
            return self
        nearest = replace(self, runner_up=self.label, runner_up_confidence=0.0)
        return replace(nearest, label=UNKNOWN, confidence=0.0)

    def row(self) -> dict[str, str | float | None]:
        """Its columns as plain values. A number that is not known is None."""
        return {name: getattr(self, name) for name in COLUMNS} | {
            "confidence": round(self.confidence, 3),
            "runner_up_confidence": round(self.runner_up_confidence, 3),
            "part": self.part or "",
            "severity_db": None if isnan(self.severity_db) else round(self.severity_db, 1),
            "rms": None if isnan(self.rms) else float(f"{self.rms:.4g}"),
            "time": self.time.isoformat() if self.time else self.stated_time,
        }


def any_fails(verdicts: Iterable[Verdict], fail_on: str | None) -> bool:
    return fail_on is not None and any(
        verdict.condition in FAILING[fail_on] for verdict in verdicts
    )
