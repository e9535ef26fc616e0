"""One reader for each file format. Each gives all the numeric columns that the file holds."""

import io
import math
import struct
import warnings
import zipfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from faultda.core import limits
from faultda.core.errors import InputError, listing, unknown
from faultda.core.numerics import Array
from faultda.data.columns import Column, Contents
from faultda.data.delimited import read_delimited

TEXT_SUFFIXES = (".csv", ".txt", ".tsv", ".dat", ".asc", ".lvm")
#: Beside a longer array, one shorter than this is a setting (RPM, a calibration), not a signal.
_SHORTEST_SIGNAL = 64
_MOST_CHANNELS = 256


def read_file(path: Path) -> Contents:
    reader = READERS.get(path.suffix.lower())
    if reader is None:
        raise unknown("file type", path.suffix, READERS)
    try:
        size = path.stat().st_size
        if size == 0:
            raise InputError("the file is empty.")
        check_size(size, "is")
        return reader(path)
    except (InputError, MemoryError):
        raise
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"cannot read the file: {error.strerror}.") from None
    except Exception as error:
        # The format libraries raise all kinds of errors on a damaged file.
        raise InputError(
            f"the file is damaged, cut off or not really {path.suffix} ({error})."
        ) from error


def check_size(size: int, verb: str = "unpacks to") -> None:
    if size > limits.RECORDING_BYTES:
        raise InputError(
            f"the file {verb} {size / limits.GIB:.1f} GiB, past the limit of "
            f"{limits.RECORDING_BYTES / limits.GIB:g} GiB. Split the recording."
        )


def _read_text(path: Path) -> Contents:
    return read_delimited(path.read_bytes())


def _read_zip(path: Path) -> Contents:
    with zipfile.ZipFile(path) as archive:
        members = [
            member
            for member in archive.infolist()
            if (name := PurePosixPath(member.filename)).suffix.lower() in TEXT_SUFFIXES
            and not name.name.lower().startswith((".", "readme"))
        ]
        if len(members) != 1:
            found = listing(archive.namelist(), 8) or "nothing"
            raise InputError(f"a zip must hold one .csv or .txt recording, but it holds {found}.")
        check_size(members[0].file_size)
        return read_delimited(archive.read(members[0]))


def _read_npy(path: Path) -> Contents:
    return _from_variables({"": np.load(path, mmap_mode="r")})


def _read_npz(path: Path) -> Contents:
    with np.load(path) as archive:
        check_size(sum(member.file_size for member in archive.zip.infolist()))
        return _from_variables(dict(archive))


def _read_mat(path: Path) -> Contents:
    from pymatreader import read_mat

    check_size(_unpacked_mat_size(path))
    variables = read_mat(path)
    return _from_variables({k: v for k, v in variables.items() if not k.startswith("__")})


def _unpacked_mat_size(path: Path) -> int:
    import h5py
    from scipy.io import whosmat

    if not h5py.is_hdf5(path):
        return sum(8 * math.prod(shape) for _, shape, _ in whosmat(path))
    sizes: list[int] = []
    with h5py.File(path) as file:
        file.visititems(lambda _, item: sizes.append(getattr(item, "nbytes", 0)))
    return sum(sizes)


def _read_wav(path: Path) -> Contents:
    from scipy.io import wavfile

    raw = path.read_bytes()
    if raw[:4] == b"RIFF" and len(raw) + 1 < struct.unpack("<I", raw[4:8])[0] + 8 < 2**31:
        raise InputError("the file is shorter than its header says; it is cut off.")
    with warnings.catch_warnings(action="ignore", category=wavfile.WavFileWarning):
        rate, samples = wavfile.read(io.BytesIO(raw))
    if samples.dtype.kind in "iu":
        samples = samples / 2.0 ** (8 * samples.itemsize - 1)
    return Contents(_from_variables({"": samples}).columns, float(rate))


def _from_variables(variables: Mapping[str, Any]) -> Contents:
    found = [column for name, value in variables.items() for column in _columns(name, value)]
    longest = max((len(column.values) for column in found), default=0)
    kept = [column for column in found if len(column.values) >= min(longest, _SHORTEST_SIGNAL)]
    if len(kept) == 1:
        kept = [replace(kept[0], name=kept[0].name or "1", number=1)]
    return Contents(kept)


def _columns(name: str, value: Any) -> Iterator[Column]:
    """Every vector inside a variable, named by its path: `rig.accel`, `matrix.2`."""
    parts: Any = ()
    if isinstance(value, Mapping):
        parts = value.items()
    elif isinstance(value, list) and not all(map(np.isscalar, value)):
        parts = enumerate(value, 1)
    elif isinstance(value, np.ndarray) and value.dtype.names:
        parts = ((field, value[field]) for field in value.dtype.names)
    elif isinstance(value, np.ndarray | list) and (array := np.squeeze(value)).dtype.kind in "fiuc":
        yield from _array_columns(name, np.array(array, ndmin=1))
    for key, part in parts:
        yield from _columns(_path(name, key), part)


def _array_columns(name: str, array: Array) -> Iterator[Column]:
    if array.dtype.kind == "c":
        yield Column(name, None, array.real.ravel(), "it holds complex numbers.")
    elif array.ndim == 1:
        yield Column(name, None, array)
    elif array.ndim == 2 and min(array.shape) <= _MOST_CHANNELS:
        for number, values in enumerate(array.T if len(array) >= array.shape[1] else array, 1):
            yield Column(_path(name, number), number, values)
    else:
        flaw = f"its shape, {array.shape}, is not one column for each channel."
        yield Column(name, None, array.ravel(), flaw)


def _path(name: str, key: object) -> str:
    return f"{name}.{key}" if name else str(key)


READERS: dict[str, Callable[[Path], Contents]] = {
    ".mat": _read_mat,
    **dict.fromkeys(TEXT_SUFFIXES, _read_text),
    ".zip": _read_zip,
    ".npy": _read_npy,
    ".npz": _read_npz,
    ".wav": _read_wav,
}
