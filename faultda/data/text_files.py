"""Bytes as text, and the files that people write by hand: configs and manifests."""

from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from faultda.core.errors import InputError

_ENCODINGS = ["ascii", "utf_8", "utf_16", "gb18030", "cp1252"]


def decoded(raw: bytes) -> CharsetMatch:
    """`str()` of the result is the text, and its `encoding` the codec."""
    readings = from_bytes(raw, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False)
    best = min(readings, key=_rank, default=None)
    if best is None or "\0" in str(best):
        raise InputError(
            "the file is not text in UTF-8, UTF-16 (with a byte-order mark), Windows-1252 or "
            "GB18030."
        )
    return best


def _rank(reading: CharsetMatch) -> tuple[int, int]:
    """`best()` would read the `²]` of `[m/s²]` as one Chinese character, and lose the bracket."""
    return -len(str(reading).encode("ascii", "ignore")), _ENCODINGS.index(reading.encoding)


def read_bytes(path: Path, most_bytes: int) -> bytes:
    try:
        if path.stat().st_size > most_bytes:
            raise InputError(f"the file is larger than the limit of {most_bytes // 2**20} MiB.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}.") from None


def read_text(path: Path, most_bytes: int) -> str:
    text = str(decoded(read_bytes(path, most_bytes))).removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n")
