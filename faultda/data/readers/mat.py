"""MATLAB files, versions 4 to 7.3."""

import os
import warnings
import zlib
from pathlib import Path
from typing import Literal

from pymatreader import read_mat

from faultda.core.errors import InputError
from faultda.core.limits import check_size
from faultda.data.columns import Contents
from faultda.data.readers.variables import from_variables

_COMPRESSED = 15  # the type of a data element

# Strings and other objects cannot be read, and are not needed beside a signal.
warnings.filterwarnings("ignore", module="pymatreader")
warnings.filterwarnings("ignore", message='Duplicate variable name "None"')


def read(path: Path) -> Contents:
    check_size(_unpacked_size(path))
    variables = {k: v for k, v in read_mat(path).items() if not k.startswith(("__", "#"))}
    contents = from_variables(variables)
    if not contents.columns and variables:
        raise InputError(
            "the file holds no array of numbers. A table, timetable or timeseries can be read "
            "only by MATLAB: save its values as a plain array."
        )
    return contents


def _unpacked_size(path: Path) -> int:
    with path.open("rb") as file:
        header, size = file.read(128), 0
        if header.startswith(b"MATLAB 7.3"):
            from faultda.data.readers.hdf5 import unpacked_size

            return unpacked_size(path)
        order: Literal["big", "little"] = "big" if header.endswith(b"MI") else "little"
        while header.startswith(b"MATLAB") and (tag := file.read(8)):
            end = file.tell() + int.from_bytes(tag[4:], order)
            if int.from_bytes(tag[:4], order) == _COMPRESSED:
                tag = zlib.decompressobj().decompress(file.read(1024), 8)
            size += int.from_bytes(tag[4:], order)
            file.seek(end, os.SEEK_SET)
    return size
