"""CSV that is safe to open in a spreadsheet."""

import re

import pandas as pd


def as_csv(frame: pd.DataFrame) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = frame.astype(object).map(_inert).rename(columns=_inert)
    return safe.to_csv(index=False, lineterminator="\n").rstrip("\n")


def _inert(cell: object) -> object:
    if not isinstance(cell, str) or re.fullmatch(r"[-+]\d+\.?\d*", cell):
        return cell
    return f"'{cell}" if re.match(r"\s*[-=+@]|[\t\r]", cell) else cell
