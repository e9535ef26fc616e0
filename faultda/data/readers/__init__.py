"""One module for each file format. Its `read(path)` gives all the channels that a file holds."""

import hashlib
from importlib import import_module
from pathlib import Path

from faultda.core.errors import InputError, located, unknown
from faultda.core.limits import check_size
from faultda.data.columns import Contents

TEXT_SUFFIXES = (".csv", ".txt", ".tsv", ".dat", ".asc", ".lvm")
READERS = {
    ".mat": "mat",
    **dict.fromkeys(TEXT_SUFFIXES, "text"),
    ".zip": "zip",
    ".npy": "npy",
    ".npz": "npz",
    ".wav": "wav",
}


def read_file(path: Path, dtype: str = "") -> Contents:
    reader = READERS.get(path.suffix.lower())
    if reader is None:
        raise unknown("file type", path.suffix, READERS)
    try:
        size = path.stat().st_size
        if size == 0:
            raise InputError("the file is empty.")
        check_size(size, "is")
        return import_module(f"{__name__}.{reader}").read(path)
    except (InputError, MemoryError):
        raise
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"cannot read the file: {error.strerror}.") from None
    except Exception as error:
        # The format libraries raise all kinds of errors on a damaged file.
        raise InputError(
            f"the file is damaged, cut off or not really {path.suffix} ({error})."
        ) from error


def recording_files(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.rglob("*")) if path.suffix.lower() in READERS]


def file_hash(path: Path) -> str:
    with located(path):
        try:
            check_size(path.stat().st_size, "is")
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise InputError(f"cannot read the file: {error.strerror}.") from None
