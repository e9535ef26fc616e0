"""Text."""

from pathlib import Path

from faultda.data.columns import Contents
from faultda.data.delimited import read_delimited


def read(path: Path) -> Contents:
    return read_delimited(path.read_bytes())
