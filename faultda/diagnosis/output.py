"""Verdicts as text, CSV or JSON."""

import json

import pandas as pd
from tabulate import tabulate

from faultda.core.text import as_csv, one_line

_FLAGS = {"unfamiliar": "unknown: unlike anything in training", "dead": "unknown: dead sensor"}


def format_verdicts(verdicts: pd.DataFrame, form: str) -> str:
    if form == "csv":
        return as_csv(verdicts)
    records = verdicts.to_dict("records")
    if form == "json":
        return json.dumps(records, indent=1, ensure_ascii=False)
    rows = [
        [v["file"], _FLAGS[v["status"]], "-", "-"]
        if v["status"] in _FLAGS
        else [
            v["file"],
            v["label"],
            f"{v['confidence']:.2f}",
            f"{v['runner_up']} ({v['runner_up_confidence']:.2f})",
        ]
        for v in records
    ]
    cells = [[one_line(cell) for cell in row] for row in rows]
    return tabulate(cells, ["File", "Fault", "Confidence", "Runner-up"], disable_numparse=True)
