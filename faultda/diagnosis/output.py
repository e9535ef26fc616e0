"""Verdicts as a table, text, CSV or JSON."""

import csv
import io
import json
from collections.abc import Sequence
from math import isnan
from typing import TYPE_CHECKING

from faultda.core.text import inert, one_line
from faultda.diagnosis.verdict import COLUMNS, UNKNOWN, Verdict

if TYPE_CHECKING:
    import pandas as pd


def as_frame(verdicts: Sequence[Verdict]) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame([verdict.row() for verdict in verdicts], columns=COLUMNS)
    return frame.astype({"severity_db": float, "rms": float})


def format_verdicts(verdicts: Sequence[Verdict], form: str) -> str:
    if form == "text":
        return _as_text(verdicts)
    rows = [verdict.row() for verdict in verdicts]
    if form == "json":
        return json.dumps(rows, indent=1, ensure_ascii=False)
    cells = [[inert(cell) for cell in row.values()] for row in rows]
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows([COLUMNS, *cells])
    return text.getvalue().rstrip("\n")


def _as_text(verdicts: Sequence[Verdict]) -> str:
    from tabulate import tabulate

    headings = [
        "File",
        "Condition",
        "Fault",
        "Confidence",
        "Runner-up",
        "Part",
        "Severity",
        "Reason",
    ]
    rows = [
        [
            one_line(cell)
            for cell in (
                v.file,
                v.condition if v.status == "ok" else f"{v.condition} ({v.status})",
                v.label,
                "" if v.label == UNKNOWN else f"{v.confidence:.2f}",
                v.runner_up and f"{v.runner_up} ({v.runner_up_confidence:.2f})",
                v.part or "",
                "" if isnan(v.severity_db) else f"{v.severity_db:.0f} dB",
                v.reason,
            )
        ]
        for v in verdicts
    ]
    used = [at for at in range(len(headings)) if any(row[at] for row in rows)]
    table = [[row[at] for at in used] for row in (headings, *rows)]
    return tabulate(table, "firstrow", disable_numparse=True)
