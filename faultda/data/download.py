"""Fetching one file: resumed, retried, checked, and put in place only when whole."""

import hashlib
import time
from collections.abc import Callable
from pathlib import Path

import requests
from filelock import FileLock

from faultda import __version__
from faultda.core.errors import InputError
from faultda.data.catalog import Download

#: Attempts in a row that bring no new bytes, and whole transfers that fail their checksum.
ATTEMPTS = 4
PAUSE_SECONDS = 0.5
# Some servers turn away the default User-Agent of a library.
_HEADERS = {
    "User-Agent": f"Mozilla/5.0 (compatible; faultda/{__version__})",
    "Accept-Encoding": "identity",
}


def fetch(download: Download, path: Path, progress: Callable[[int], object]) -> None:
    """Download to `path` unless a file is there. `progress` gets the bytes held so far."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.part")
    with FileLock(path.with_name(f".{path.name}.lock")):
        if not path.exists():
            _fetch_checked(download, partial, progress)
            # The user may have put their own copy there meanwhile.
            if not path.exists():
                partial.rename(path)
        partial.unlink(missing_ok=True)


def _fetch_checked(download: Download, partial: Path, progress: Callable[[int], object]) -> None:
    for _ in range(ATTEMPTS):
        _fetch_whole(download, partial, progress)
        if hashlib.sha256(partial.read_bytes()).hexdigest() == download.sha256:
            return
        partial.unlink()
    raise InputError(f"the download did not match its checksum in {ATTEMPTS} attempts")


def _fetch_whole(download: Download, partial: Path, progress: Callable[[int], object]) -> None:
    partial.touch()
    furthest, failures = partial.stat().st_size, 0
    while furthest < download.size:
        reason = "the server sent less than the published size"
        try:
            _transfer(download, partial, progress)
        except requests.HTTPError as error:
            status = error.response.status_code if error.response is not None else 0
            reason = f"the server answered {status}"
            if status in (401, 403, 404, 410):
                raise InputError(reason) from None
        except requests.RequestException as error:
            reason = f"the connection failed ({type(error).__name__})"
        if partial.stat().st_size > furthest:
            furthest, failures = partial.stat().st_size, 0
            continue
        failures += 1
        if failures == ATTEMPTS:
            raise InputError(reason)
        time.sleep(PAUSE_SECONDS * 2 ** (failures - 1))


def _transfer(download: Download, partial: Path, progress: Callable[[int], object]) -> None:
    held = partial.stat().st_size
    headers = _HEADERS | ({"Range": f"bytes={held}-"} if held else {})
    with requests.get(download.url, headers=headers, stream=True, timeout=(10, 30)) as response:
        response.raise_for_status()
        resumed = response.status_code == requests.codes.partial_content
        with partial.open("ab" if resumed else "wb") as file:
            for chunk in response.iter_content(2**14):
                file.write(chunk)
                progress(file.tell())
                if file.tell() > download.size:
                    return
