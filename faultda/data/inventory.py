"""What a built-in dataset holds, and whether the files on this machine are the published ones."""

import textwrap
from collections import Counter
from collections.abc import Sequence

from faultda.data.catalog import Catalog, Recording
from faultda.data.files import file_hash, missing

_NOT_CONDITIONS = ("file", "rate_hz", "channels")


def describe(catalog: Catalog) -> str:
    recordings = catalog.recordings
    size = sum(r.download.size for r in recordings if r.download) / 2**20
    here = len(recordings) - len(missing(recordings))
    state = f"{here} of {len(recordings)} files here, {size:.0f} MiB in all" if size else "built in"
    facts = {
        column: [r.columns[column] for r in recordings]
        for column in recordings[0].columns
        if column not in _NOT_CONDITIONS
    }
    pairs = (pair for r in recordings for pair in r.columns.get("channels", "").split())
    facts["channel"] = [pair.partition("=")[0] for pair in pairs]
    lines = [
        f"{name}: {', '.join(dict.fromkeys(values))}" for name, values in facts.items() if values
    ]
    wrapped = (
        textwrap.fill(line, 100, initial_indent="  ", subsequent_indent="    ")
        for line in (catalog.credit, *lines)
    )
    return "\n".join([f"{catalog.name}: {state}", *wrapped])


def verify(recordings: Sequence[Recording], complete: bool) -> tuple[list[str], int]:
    """A line for each fault and a summary, and the number of faults."""
    states = {}
    for recording in recordings:
        if recording.path is None or not recording.path.exists():
            states[recording.name] = "missing"
        elif recording.download and file_hash(recording.path) != recording.download.sha256:
            states[recording.name] = "differs"
        else:
            states[recording.name] = "ok"
    faulty = ("differs", "missing") if complete else ("differs",)
    lines = [f"{name}: {state}" for name, state in states.items() if state in faulty]
    counts = Counter(states.values())
    summary = f"{counts['ok']} ok, {counts['differs']} differ, {counts['missing']} missing"
    return [*lines, summary], len(lines)
