"""WAV files: RIFF, RIFX and RF64."""

import io
import warnings
from pathlib import Path
from typing import Literal

from scipy.io import wavfile

from faultda.core.errors import InputError
from faultda.data.columns import Column, Contents
from faultda.data.rates import Rate

warnings.filterwarnings("ignore", category=wavfile.WavFileWarning)


def read(path: Path) -> Contents:
    rate_hz, samples = wavfile.read(_with_true_sizes(path))
    scale = 2.0 ** (1 - 8 * samples.itemsize) if samples.dtype.kind in "iu" else 1.0
    rate = Rate(float(rate_hz), "its header", binding=True)
    channels = samples.reshape(len(samples), -1).T if len(samples) else ()
    return Contents(
        [Column(str(n), n, values, scale=scale, rate=rate) for n, values in enumerate(channels, 1)]
    )


def _with_true_sizes(path: Path) -> io.BytesIO:
    """A program that streams a file cannot know its sizes, and writes 0 or about 2 or 4 GiB."""
    file = io.BytesIO(path.read_bytes())
    with file.getbuffer() as raw:
        order: Literal["big", "little"] = "big" if raw[:4] == b"RIFX" else "little"

        def number(start: int, size: int = 4) -> int:
            return int.from_bytes(raw[start : start + size], order)

        at, frame = 12, 1
        while at + 8 <= len(raw) and raw[at : at + 4] != b"data":
            if raw[at : at + 4] == b"fmt ":
                frame = number(at + 20, 2) or 1
            at += 8 + number(at + 4) + number(at + 4) % 2
        held, is_rf64 = len(raw) - at - 8, raw[:4] == b"RF64"
        promised = number(28, 8) if is_rf64 else number(at + 4)
        unknown = promised == 0 or min(abs(promised - 2**31), abs(promised - 2**32)) < 2**17
        if held < 0 or (promised > held and not unknown):
            raise InputError("the file is shorter than its header says; it is cut off.")
        size = held - held % frame if promised == 0 or promised > held else promised
        whole, data, width = (20, 28, 8) if is_rf64 else (4, at + 4, 4)
        raw[whole : whole + width] = (at + size).to_bytes(width, order)
        raw[data : data + width] = size.to_bytes(width, order)
    return file
