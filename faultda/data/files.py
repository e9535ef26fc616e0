"""Making sure that a run's files are present."""

import os
from collections.abc import Iterable, Sequence

from faultda.core.errors import InputError, listing
from faultda.data.catalog import Recording


def offline() -> bool:
    return os.environ.get("FAULTDA_OFFLINE", "").lower() not in ("", "0", "false", "no")


def missing(recordings: Iterable[Recording]) -> list[Recording]:
    """One recording for each file that is absent."""
    return list({r.path: r for r in recordings if not r.exists()}.values())


def require_obtainable(absent: Sequence[Recording]) -> None:
    """Refuse, naming them all at once, the absent files that cannot be downloaded."""
    if own := [recording for recording in absent if recording.download is None]:
        raise InputError(f"{len(own)} file(s) not found: {listing((r.path for r in own), 200)}.")
    if absent and offline():
        raise InputError(_by_hand("FAULTDA_OFFLINE is set", absent))


def ensure_present(recordings: Iterable[Recording], progress: bool = True) -> None:
    absent = missing(recordings)
    require_obtainable(absent)
    if not absent:
        return
    from tqdm import tqdm

    from faultda.data.download import fetch

    wanted = [(r, r.download, r.path) for r in absent if r.download]
    total, done = sum(download.size for _, download, _ in wanted), 0
    hidden = None if progress else True
    with tqdm(total=total, desc="Downloading", unit="B", unit_scale=True, disable=hidden) as bar:
        for recording, download, path in wanted:
            try:
                fetch(download, path, lambda held, done=done: bar.update(done + held - bar.n))  # type: ignore[misc]
            except InputError as error:
                cause = f"{recording.name} could not be fetched: {error}"
                raise InputError(_by_hand(cause, missing(absent))) from None
            done += download.size


def _by_hand(cause: str, absent: Sequence[Recording]) -> str:
    lines = [f"{len(absent)} file(s) are missing, and {cause}."]
    for folder in dict.fromkeys(r.path.parent for r in absent):
        lines.append(f"Put these in {folder}:")
        lines += [
            f"  {r.path.name}  {r.download.url}"
            for r in absent
            if r.download and r.path.parent == folder
        ]
    return "\n".join(lines)
