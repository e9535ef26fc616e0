"""Writing a file so that a reader, or a crash, never finds half of it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from faultda.core.errors import InputError


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Gives a path to write to, which takes the place of `path` if no error occurs."""
    partial = path.absolute().with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield partial
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot write the file: {error.strerror}.") from None
    finally:
        if partial.exists():
            partial.unlink()
