"""`faultda diagnose --report`: verdicts and their evidence, on a page that needs no other file."""

import math
import os
import re
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import Protocol

from faultda import __version__
from faultda.features.bearing import Evidence
from faultda.features.bearing.evidence import PART_NAMES
from faultda.report import evidence_charts as charts
from faultda.report.templates import template

_CONDITIONS = ("faulty", "undecided", "healthy")


class Verdict(Protocol):
    """What the page reads of a verdict. A number that is not known is None or NaN."""

    @property
    def file(self) -> str: ...
    @property
    def condition(self) -> str: ...
    @property
    def status(self) -> str: ...
    @property
    def label(self) -> str | None: ...
    @property
    def part(self) -> str | None: ...
    @property
    def reason(self) -> str: ...
    @property
    def confidence(self) -> float | None: ...
    @property
    def severity_db(self) -> float | None: ...
    @property
    def rms(self) -> float | None: ...
    @property
    def unit(self) -> str | None: ...
    @property
    def time(self) -> datetime | None: ...
    @property
    def evidence(self) -> Evidence | None: ...


def evidence_page(verdicts: Iterable[Verdict], note: str = "") -> str:
    """The HTML, with the worst files first and `note` above them."""
    ranked = sorted(verdicts, key=_worst_first)
    dated = sorted(
        (verdict.time.timestamp(), place, verdict.time, verdict.severity_db or 0.0)
        for place, verdict in enumerate(ranked)
        if verdict.time and _known(verdict.severity_db)
    )
    trend = None
    if dated and dated[0][0] < dated[-1][0]:
        trend = charts.trend_chart([row[2] for row in dated], [row[3] for row in dated])
    conditions = Counter(str(verdict.condition) for verdict in ranked)
    return template("evidence.html", known=_known).render(
        verdicts=ranked,
        note=note,
        folder=_shared_folder([verdict.file for verdict in ranked]),
        counts={name: conditions[name] for name in _CONDITIONS if conditions[name]},
        parts=Counter(v.part for v in ranked if v.part and v.condition == "faulty").most_common(),
        names=PART_NAMES,
        trend=trend,
        dated=[row[1] for row in dated],
        charts=charts,
        version=__version__,
    )


def _worst_first(verdict: Verdict) -> tuple[int, float]:
    severity = verdict.severity_db if _known(verdict.severity_db) else None
    return _CONDITIONS.index(verdict.condition), math.inf if severity is None else -severity


def _shared_folder(files: list[str]) -> str:
    """As written, where `commonpath` would tidy it and refuse a mix of absolute and relative."""
    return re.sub(r"[^/\\]*\Z", "", os.path.commonprefix(files))  # noqa: RUF071


def _known(number: float | None) -> bool:
    return number is not None and math.isfinite(number)
