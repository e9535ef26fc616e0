"""WAV sound files."""

import io
import struct
import warnings
from pathlib import Path

from faultda.core.errors import InputError
from faultda.data.columns import Contents
from faultda.data.readers.arrays import from_variables


def read(path: Path) -> Contents:
    from scipy.io import wavfile

    raw = path.read_bytes()
    if raw[:4] == b"RIFF" and len(raw) + 1 < struct.unpack("<I", raw[4:8])[0] + 8 < 2**31:
        raise InputError("the file is shorter than its header says; it is cut off.")
    with warnings.catch_warnings(action="ignore", category=wavfile.WavFileWarning):
        rate, samples = wavfile.read(io.BytesIO(raw))
    if samples.dtype.kind in "iu":
        samples = samples / 2.0 ** (8 * samples.itemsize - 1)
    return Contents(from_variables({"": samples}).columns, float(rate))
