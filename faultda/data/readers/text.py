"""Text, whatever its extension."""

import io
from pathlib import Path
from typing import IO, TextIO

from faultda.core.errors import InputError
from faultda.data.columns import Contents
from faultda.data.delimited.table import read_table
from faultda.data.text_files import decoded

_HEAD_BYTES = 2**16


def read(path: Path) -> Contents:
    with path.open("rb") as file, as_text(file) as text:
        return read_table(text)


def as_text(file: IO[bytes]) -> TextIO:
    """Decoded as it is read. All its words are at the top, so that decides the encoding."""
    head = file.read(_HEAD_BYTES)
    end = len(head)
    # A byte below "0" ends a character in each of the encodings, so none is cut in two.
    while len(head) == _HEAD_BYTES and end > 2 and head[end - 1] >= ord("0"):
        end -= 2
    try:
        encoding = decoded(head[:end]).encoding
    except InputError as error:
        raise InputError(
            f"{error} It may be damaged or cut off. If it holds raw samples, give their type, "
            "such as float32 or int16, with --dtype or in the manifest's column dtype."
        ) from None
    file.seek(0)
    return io.TextIOWrapper(file, encoding.replace("ascii", "utf_8"), errors="replace")
