"""Bytes as text, and the files that people write by hand: configs and manifests."""

import re
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from faultda.core.errors import InputError

#: An everyday character of GB18030, or a byte that Windows-1252 lacks. Pairs of small accented
#: letters, such as `öß`, are valid GB18030 too, but only as rare characters.
_CHINESE = re.compile(rb"(?<![A-Z]{2})[\xa1-\xd7][\xa1-\xfe]|[\x81\x8d\x8f\x90\x9d]")


def decoded(raw: bytes) -> CharsetMatch:
    """`str()` of the result is the text, and its `encoding` the codec."""
    # A few words among numbers are too little for the library's ranking, so the order decides.
    chinese = ["gb18030"] if not raw.isascii() and _CHINESE.search(raw) else []
    encodings = ["ascii", "utf_8", "utf_16", *chinese, "cp1252"]
    readings = from_bytes(raw, cp_isolation=encodings, threshold=10, preemptive_behaviour=False)
    best = min(readings, key=lambda reading: encodings.index(reading.encoding), default=None)
    if best is None or "\0" in str(best):
        raise InputError(
            "the file is not text in UTF-8, UTF-16 (with a byte-order mark), Windows-1252 or "
            "GB18030."
        )
    return best


def read_text(path: Path, most_bytes: int) -> str:
    try:
        if path.stat().st_size > most_bytes:
            raise InputError(f"the file is larger than the limit of {most_bytes // 2**20} MiB.")
        raw = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}.") from None
    return str(decoded(raw)).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
