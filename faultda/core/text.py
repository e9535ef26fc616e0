"""Users' text, kept harmless in a terminal and in a spreadsheet."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


def one_line(text: str) -> str:
    """Without line breaks or terminal control codes."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text)


def as_csv(frame: "pd.DataFrame") -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = frame.astype(object).map(inert).rename(columns=inert)
    return safe.to_csv(index=False, lineterminator="\n").rstrip("\n")


def inert(cell: object) -> object:
    if not isinstance(cell, str) or re.fullmatch(r"[-+]\d+\.?\d*", cell):
        return cell
    return f"'{cell}" if re.match(r"\s*[-=+@]|[\t\r]", cell) else cell
