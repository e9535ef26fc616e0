"""Reading the text files that people write by hand: configs and manifests."""

from pathlib import Path

from faultda.core.errors import InputError


def read_text(path: Path, most_bytes: int) -> str:
    try:
        if path.stat().st_size > most_bytes:
            raise InputError(f"the file is larger than the limit of {most_bytes // 2**20} MiB.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(
            "the file is not UTF-8 text. Save it as UTF-8 (in a spreadsheet: CSV UTF-8)."
        ) from None
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}.") from None
