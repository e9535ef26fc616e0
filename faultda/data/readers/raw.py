"""Samples with no header, of a stated type: `float32`, `>int16`, or `int16x4` for 4 channels."""

import re
from pathlib import Path

import numpy as np

from faultda.core.errors import InputError
from faultda.data.columns import Column, Contents

_DTYPE = re.compile(
    r"(?P<order>[<>]?)(?P<type>u?int(8|16|32|64)|float(32|64)|[iu][1248]|f[48])"
    r"(?P<suffix>[lb]e)?(x(?P<channels>[1-9]\d{0,2}))?(\+(?P<skip>\d+))?"
)
_GLANCE = 4096  # bytes or samples


def read(path: Path, dtype: str) -> Contents:
    stated = _DTYPE.fullmatch(dtype.lower().replace(" ", ""))
    if not stated:
        raise InputError(
            f"the dtype '{dtype}' is not known. Write one such as float32, float64, int16 or "
            "uint8; >int16 is big-endian, int16x4 has 4 interleaved channels, and int16+512 skips "
            "a header of 512 bytes."
        )
    order = ">" if stated["order"] == ">" or stated["suffix"] == "be" else "<"
    kind = np.dtype(stated["type"]).newbyteorder(order)  # type: ignore[arg-type]
    channels, skip = int(stated["channels"] or 1), int(stated["skip"] or 0)
    with path.open("rb") as file:
        if not skip and re.fullmatch(rb"[^\0-\x08]*\d\r?\n[^\0-\x08]*", file.read(_GLANCE)):
            # One dtype may be given for a folder that also holds text.
            from faultda.data.readers import text

            return text.read(path)
    size, frame = path.stat().st_size - skip, kind.itemsize * channels
    if size <= 0 or size % frame:
        raise InputError(
            f"its {max(size, 0)} bytes are no whole number of {dtype} samples; the type is "
            "wrong, or the file is cut off."
        )
    frames = np.asarray(np.memmap(path, kind, "r", skip, (size // frame, channels)))
    if kind.kind == "f" and _is_garbled(frames[:_GLANCE].ravel()):
        raise InputError(
            f"read as {dtype}, its samples are noise: is the type or byte order wrong?"
        )
    return Contents([Column(str(n), n, values) for n, values in enumerate(frames.T, 1)])


def _is_garbled(values: np.ndarray) -> bool:
    """Bytes of another type make floats whose exponents span more than a 24-bit converter's."""
    exponents = np.frexp(values[np.isfinite(values) & (values != 0)])[1]
    return len(exponents) > 8 and np.ptp(np.quantile(exponents, [0.1, 0.9])) > 24
