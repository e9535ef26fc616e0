"""What a folder of recordings holds: a manifest's row for each file that can be used."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from faultda.core.errors import InputError, listing, located
from faultda.core.names import column_key
from faultda.core.numerics import Array
from faultda.data.catalog import Recording
from faultda.data.columns import Column, Contents
from faultda.data.manifest import RowReader
from faultda.data.rates import dispute
from faultda.data.readers import recording_files
from faultda.data.shapes import SHORTEST_SIGNAL
from faultda.data.signals import pick_signal
from faultda.data.timing import timing
from faultda.data.units import standard


@dataclass(frozen=True)
class Entry:
    row: dict[str, str]
    lengths: Array  #: of its unbroken stretches
    outline: Contents  #: its signals, without their samples

    @property
    def choices(self) -> list[str]:
        """Its signals' names, where one has yet to be chosen."""
        names = [signal.name for signal in self.outline.columns]
        return names if len(names) > 1 and not self.row.get("channel") else []

    def has(self, channel: str) -> bool:
        try:
            self.outline.channel(channel)
        except InputError:
            return False
        return True


def survey(
    folder: Path,
    rows: Iterable[dict[str, str]],
    rate_hz: float | None,
    unit: str | None,
    notify: Callable[[str], None],
) -> list[Entry]:
    """`rate_hz` and `unit` serve the files that do not plainly state theirs."""
    reader, entries, notices = RowReader(folder), [], defaultdict(list)
    for row in rows:
        try:
            with located(row["file"]):
                entry, said = _inspect(reader.recording(row), rate_hz, unit)
        except InputError as error:
            notify(f"Left out {error}")
            continue
        entries.append(entry)
        for notice in said:
            notices[notice].append(row["file"])
    for notice, files in notices.items():
        notify(f"{listing(files, 3)}: {notice}")
    return entries


def _inspect(
    recording: Recording, rate_hz: float | None, unit: str | None
) -> tuple[Entry, list[str]]:
    row, contents = dict(recording.columns), recording.read()
    signals = contents.signals()
    outline = Contents([replace(signal, values=np.array([1, 0])) for signal in signals])
    undecided = not recording.channels and len(signals) > 1
    chosen = signals if undecided else [contents.channel(next(iter(recording.channels), None))]
    notices: list[str] = []
    if unit and not recording.unit:
        stated = [signal.unit for signal in chosen if standard(signal.unit)]
        if not stated:
            row["unit"], recording = unit, replace(recording, unit=unit)
        elif standard(stated[0]) != standard(unit):
            notices.append(f"its own unit, {stated[0]}, is used in place of --unit.")
    if not recording.rate_hz:
        rates, said = zip(*(_rate(contents, signal, rate_hz) for signal in chosen), strict=True)
        if len(set(rates)) == 1:
            row["rate_hz"] = f"{rates[0]:.7g}" if rates[0] else ""
            recording = replace(recording, rate_hz=rates[0] or 0)
            notices += said[0]
    if undecided:
        longest = max(len(signal.values) for signal in signals)
        return Entry(row | {"channel": ""}, np.array([longest]), outline), notices
    signal = pick_signal(contents, recording, rate_needed=False)
    notices += [notice.removeprefix(f"{recording.name}: ") for notice in signal.notices]
    lengths = np.diff([0, *signal.breaks, signal.samples.shape[1]])
    if lengths.max() < SHORTEST_SIGNAL:
        rate = f" at {row['rate_hz']} Hz" if row["rate_hz"] else ""
        gaps = f" between its {len(signal.breaks)} gaps" if signal.breaks else ""
        raise InputError(
            f"it has at most {lengths.max()} samples{rate}{gaps}: too few for a window."
        )
    return Entry(row, lengths, outline), notices


def _rate(
    contents: Contents, signal: Column, given_hz: float | None
) -> tuple[float | None, list[str]]:
    """The rate to write, and where it is from."""
    rates = timing(contents, signal).rates
    if not rates:
        return given_hz, []
    best = rates[0]
    disputed = "" if best.binding else dispute(rates)
    if given_hz and (disputed or not best.sure or best.agrees_with(given_hz)):
        return given_hz, []
    if disputed:
        return None, [f"{disputed}."]
    advice = ", in place of --rate" if given_hz else "" if best.sure else "; check that"
    return best.hz, [f"the rate, {best.hz:.7g} Hz, is from {best.source}{advice}."]


def described_files(
    folder: Path, pattern: str | None, notify: Callable[[str], None]
) -> list[dict[str, str]]:
    """Without a pattern, a file's label is its top folder's name, or else its own."""
    matcher = _matcher(pattern) if pattern else None
    rows, unmatched = [], []
    for path in recording_files(folder):
        relative = path.relative_to(folder)
        name = relative.as_posix()
        row = {
            "file": name,
            "label": relative.parts[0] if relative.parent.name else path.stem,
            "rate_hz": "",
        }
        if matcher is None:
            rows.append(row)
        elif match := matcher.fullmatch(name):
            rows.append(row | match.groupdict())
        else:
            unmatched.append(name)
    if unmatched and not rows:
        raise InputError(
            f"no file matches the pattern '{pattern}'. Found: {listing(unmatched, 5)}."
        )
    if unmatched:
        notify(f"Left out, as they do not match the pattern: {listing(unmatched, 10)}.")
    return rows


def _matcher(pattern: str) -> re.Pattern[str]:
    """`{label}` takes all it can, so `inner_2_900.mat` fits `{label}_{rpm}.mat`."""
    parts = re.split(r"\{([^{}]*)\}", pattern.replace("\\", "/"))
    columns = [column_key(name) for name in parts[1::2]]
    if not all(map(str.isidentifier, columns)) or len({"file", *columns}) <= len(columns):
        raise InputError(f"each {{column}} of the pattern '{pattern}' needs a name of its own.")
    values = {"label": "[^/]+", "rpm": r"[\d.]+", "rate_hz": r"[\d.]+k?"}
    parts[::2] = [re.escape(text).replace(r"\*", "[^/]*") for text in parts[::2]]
    parts[1::2] = [f"(?P<{column}>{values.get(column, '[^/]+?')})" for column in columns]
    return re.compile("(?:.*/)?" + "".join(parts), re.IGNORECASE)
