"""One module for each file format. Its `read(path)` gives all the channels that a file holds.

A module is imported when a file needs it, so that no format's library slows another down.
"""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path, PurePath

from faultda.core.errors import InputError, located
from faultda.core.limits import check_size
from faultda.data.columns import Contents

#: For each module: how its files start, and their extensions. Any other file is read as text.
FORMATS = {
    "npy": (rb"\x93NUMPY", (".npy",)),
    "mat": (rb"MATLAB \d\.\d MAT-file", (".mat",)),
    "wav": (rb"(RIFF|RIFX|RF64)....WAVE", (".wav",)),
    "tdms": (rb"TDSm", (".tdms",)),
    "hdf5": (rb"\x89HDF", (".h5", ".hdf5", ".hdf", ".he5")),
    "parquet": (rb"PAR1\x15", (".parquet", ".pq")),
    "uff": (rb" {4}-1 *\r?\n +(58b?|15|151|164)\s+\D", (".uff", ".unv", ".uf")),
    "lvm": (rb"(\xef\xbb\xbf)?LabVIEW Measurement", ()),
    "zip": (rb"PK\x03\x04", (".zip",)),
    "npz": (rb"PK\x03\x04", (".npz",)),
    "excel": (rb"PK\x03\x04|\xd0\xcf\x11\xe0", (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")),
}
#: What lies beside recordings without being one.
_OTHER_FILES = re.compile(
    r"(\.|~\$|readme|licen[cs]e|thumbs\.db|desktop\.ini|manifest\.).*|.*\.(md|rst|pdf|docx?|pptx?"
    r"|png|jpe?g|gif|svg|html?|ya?ml|json|toml|xml|py|m|ipynb|sh|tdms_index|model|sqlite)",
    re.IGNORECASE,
)


def read_file(path: Path, dtype: str = "") -> Contents:
    """`dtype` is the type of the samples, should the file be raw binary."""
    with format_errors(path):
        size = path.stat().st_size
        if size == 0:
            raise InputError("the file is empty.")
        check_size(size, "is")
        name = format_of(path)
        if dtype and name == "text":
            return import_module(f"{__name__}.raw").read(path, dtype)
        return import_module(f"{__name__}.{name}").read(path)


@contextmanager
def format_errors(path: Path) -> Iterator[None]:
    """The format libraries raise all kinds of errors on a damaged file."""
    try:
        yield
    except InputError:
        raise
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"cannot read the file: {error.strerror}.") from None
    except Exception as error:
        if _ran_out_of_memory(error):
            raise InputError(
                "there is not enough free memory to read the file. Close other programs, or "
                "split the recording."
            ) from None
        raise InputError(
            f"the file is damaged, cut off or not really {path.suffix or 'a recording'} ({error})."
        ) from error


def format_of(path: Path) -> str:
    """By how the file starts, so that text is text whatever its extension."""
    with path.open("rb") as file:
        start = file.read(512)
    fitting = [name for name, (mark, _) in FORMATS.items() if re.match(mark, start, re.DOTALL)]
    named = [name for name, (_, suffixes) in FORMATS.items() if path.suffix.lower() in suffixes]
    if fitting:
        return next((name for name in named if name in fitting), fitting[0])
    # Some files of a format lack its mark: MATLAB's version 4, HDF5 after a block of user data.
    binary = b"\0" in start and not start.startswith((b"\xff\xfe", b"\xfe\xff"))
    return named[0] if named and (binary or start.lstrip().startswith(b"-1 ")) else "text"


def _ran_out_of_memory(error: BaseException | None) -> bool:
    """Some libraries wrap the error in one of their own."""
    if error is None:
        return False
    said = re.search(r"(out of|allocate) memory|to launch worker thread", str(error), re.IGNORECASE)
    return isinstance(error, MemoryError) or bool(said) or _ran_out_of_memory(error.__context__)


def may_be_recording(path: PurePath) -> bool:
    hidden = any(part.startswith((".", "__MACOSX")) for part in path.parts)
    return not hidden and not _OTHER_FILES.fullmatch(path.name)


def recording_files(folder: Path) -> list[Path]:
    """All files below the folder, but hidden ones, documents, pictures and the like."""
    found = (Path(root, name) for root, _, names in os.walk(folder) for name in names)
    return sorted(p for p in found if may_be_recording(p.relative_to(folder)) and p.is_file())


def file_hash(path: Path) -> str:
    with located(path):
        try:
            check_size(path.stat().st_size, "is")
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise InputError(f"cannot read the file: {error.strerror}.") from None
