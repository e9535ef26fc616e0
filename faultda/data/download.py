"""Fetching one file: resumed, retried, checked, and put in place only when whole."""

import contextlib
import hashlib
import sys
import time
from collections.abc import Callable
from pathlib import Path

import requests
from filelock import FileLock
from tqdm import tqdm
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from faultda import __version__
from faultda.core.errors import InputError
from faultda.data.catalog import Download

ATTEMPTS = 6  #: in a row that bring no new bytes, each after twice the pause
PAUSE_SECONDS = 1.0
PATIENCE_SECONDS = 900  #: in all, with a server that limits requests
_LONGEST_PAUSE_SECONDS = 60
_NOTABLE_SECONDS = 4
_TRANSFERS = 3  # whole ones that fail their checksum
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
    for _ in range(_TRANSFERS):
        _fetch_whole(download, partial, progress)
        if hashlib.sha256(partial.read_bytes()).hexdigest() == download.sha256:
            return
        partial.unlink()
    raise InputError(f"the download did not match its checksum in {_TRANSFERS} attempts")


def _fetch_whole(download: Download, partial: Path, progress: Callable[[int], object]) -> None:
    partial.touch()
    furthest, failures, waited = partial.stat().st_size, 0, 0.0
    while furthest < download.size:
        reason, asked = "the server sent less than the published size", None
        try:
            _transfer(download, partial, progress)
        except requests.HTTPError as error:
            response = error.response
            assert response is not None
            reason, asked = f"the server answered {response.status_code}", _asked_pause(response)
            if asked is None and response.status_code in (401, 403, 404, 410):
                raise InputError(reason) from None
        except requests.RequestException as error:
            reason = f"the connection failed ({type(error).__name__})"
        if partial.stat().st_size > furthest:
            furthest, failures, waited = partial.stat().st_size, 0, 0.0
            continue
        failures += 1
        pause = max(asked or 0, min(PAUSE_SECONDS * 2 ** (failures - 1), _LONGEST_PAUSE_SECONDS))
        waited += pause
        if asked is None and failures >= ATTEMPTS:
            raise InputError(reason)
        if waited > PATIENCE_SECONDS:
            raise InputError(f"{reason}, and wants a pause of {pause:.0f} s more; try again later")
        if pause >= _NOTABLE_SECONDS:
            tqdm.write(f"{reason.capitalize()}; trying again in {pause:.0f} s.", file=sys.stderr)
        time.sleep(pause)


def _asked_pause(response: requests.Response) -> float | None:
    """In seconds, if the server limits requests: 0 where it does not say for how long."""
    with contextlib.suppress(KeyError, InvalidHeader):
        return Retry().parse_retry_after(response.headers["Retry-After"])
    return 0 if response.status_code == requests.codes.too_many_requests else None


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
