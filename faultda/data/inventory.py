"""What a built-in dataset holds, and whether the files on this machine are the published ones."""

import textwrap
from collections import Counter
from collections.abc import Sequence

from faultda.data.catalog import Catalog, Recording
from faultda.data.files import missing

_NOT_CONDITIONS = ("file", "rate_hz", "group")


def describe(catalog: Catalog) -> str:
    recordings = catalog.recordings
    sizes = {r.path: r.download.size for r in recordings if r.download}
    size, here = sum(sizes.values()) / 2**20, len(sizes) - len(missing(recordings))
    state = f"{here} of {len(sizes)} files here, {size:.0f} MiB in all" if size else "built in"
    facts = {
        column: [r.columns[column] for r in recordings if r.columns[column]]
        for column in recordings[0].columns
        if column not in _NOT_CONDITIONS
    }
    facts["channel"] = [name for r in recordings for name in r.aliases]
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
    for recording in {r.name: r for r in recordings}.values():
        if not recording.exists():
            states[recording.name] = "missing"
        elif recording.download and recording.digest() != recording.download.sha256:
            states[recording.name] = "differs"
        else:
            states[recording.name] = "ok"
    faulty = ("differs", "missing") if complete else ("differs",)
    lines = [f"{name}: {state}" for name, state in states.items() if state in faulty]
    counts = Counter(states.values())
    summary = f"{counts['ok']} ok, {counts['differs']} differ, {counts['missing']} missing"
    return [*lines, summary], len(lines)
