"""`faultda init`: a starter manifest and config for a folder of recordings."""

import math
import re
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd
import yaml

from faultda.core.errors import InputError, listing
from faultda.core.text import as_csv
from faultda.data.columns import Column, windows_hint
from faultda.data.sampling import sensible_window
from faultda.data.survey import Entry, described_files, survey

MANIFEST, CONFIG = "manifest.csv", "experiment.yaml"
_NOT_CONDITIONS = ("file", "label", "rate_hz", "channel", "group", "unit", "dtype", "time")
_MOST_WINDOWS = 50
_ONE_CONDITION = """\
# No working conditions were found, so this tests on later stretches of the training
# recordings. Add a column such as load to the manifest, and a domain for each value.
"""


def draft(
    folder: Path,
    pattern: str | None,
    rate_hz: float | None,
    channel: str | None,
    notify: Callable[[str], None],
    unit: str | None = None,
    dtype: str | None = None,
) -> list[Path]:
    """Write both files into `folder`; neither is ever overwritten."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    if existing := [folder / name for name in (MANIFEST, CONFIG) if (folder / name).exists()]:
        raise InputError(f"{listing(existing)} already exists; move it away to draft a new one.")
    given = {"channel": channel, "dtype": dtype}
    rows = (
        row | {column: value for column, value in given.items() if value and column not in row}
        for row in described_files(folder, pattern, notify)
    )
    entries = survey(folder, rows, rate_hz, unit, notify)
    if not entries:
        raise InputError(f"no usable recordings in {folder}.")
    _require_channel(entries, notify)
    table = pd.DataFrame([entry.row for entry in entries]).fillna("")
    hint = "" if pattern else " If they are wrong, draft again with --pattern."
    notify(f"{len(table)} recordings, with the labels: {listing(table['label'].unique())}.{hint}")
    if (table["rate_hz"] == "").any():
        notify(f"Fill in rate_hz in {MANIFEST}, or draft again with --rate: it is never assumed.")
    config = _config(table, entries)
    (folder / MANIFEST).write_text(as_csv(table) + "\n", encoding="utf-8")
    (folder / CONFIG).write_text(config, encoding="utf-8")
    return [folder / MANIFEST, folder / CONFIG]


def is_complete(manifest: Path) -> bool:
    """Whether the draft left nothing for the user to fill in."""
    table = pd.read_csv(manifest, dtype=str, keep_default_na=False)
    return not (table.filter(["rate_hz", "channel"]) == "").any(axis=None)


def _require_channel(entries: Sequence[Entry], notify: Callable[[str], None]) -> None:
    """Only where no one name fits every file is the channel left to be filled in."""
    undecided = [entry for entry in entries if entry.choices]
    if not undecided:
        return
    fitting = (
        next((name for name in _names(signal) if all(e.has(name) for e in entries)), None)
        for signal in undecided[0].outline.columns
    )
    if names := list(filter(None, fitting)):
        raise InputError(
            f"the files hold several signals. Choose with --channel among those that all have: "
            f"{listing(names)}{windows_hint(names)}."
        )
    for entry in undecided:
        notify(f"{entry.row['file']}: fill in its channel, one of {listing(entry.choices)}.")


def _names(signal: Column) -> tuple[str, ...]:
    """Its own, then without its unit, then without its first part: `X97_DE` gives `DE`."""
    name = signal.name
    if name.isdigit():
        return name, f"column {signal.number}"
    return name, re.sub(r"\s*[(\[].*", "", name), re.sub(r"^.*?[._]", "", name)


def _condition_column(table: pd.DataFrame) -> str | None:
    """A column with several values that each cover several labels; a speed or load if one does."""
    columns = [
        column
        for column in table.columns
        if column not in _NOT_CONDITIONS
        and table[column].nunique() > 1
        and table.groupby(column)["label"].nunique().min() > 1
    ]
    return min(columns, key=lambda c: c not in ("rpm", "speed", "load"), default=None)


def _window_and_count(table: pd.DataFrame, entries: Sequence[Entry], sides: int) -> tuple[int, int]:
    """A window that fits into every recording, and how many each gives to each of its sides."""
    rates = pd.to_numeric(table["rate_hz"], errors="coerce")
    shares = (rates.min() / rates).fillna(1)
    lengths = [entry.lengths * share for entry, share in zip(entries, shares, strict=True)]
    slowest = min((float(rpm) for rpm in table.get("rpm", []) if rpm), default=None)
    shortest = int(min(own.sum() for own in lengths)) // sides
    window = sensible_window(rates.min() if rates.notna().any() else None, slowest, shortest)
    # Where two sides share a recording, the cut between them may fall inside a stretch.
    longest = min(own.max() / (sides if len(own) < 4 else 1) for own in lengths)
    window = min(window, 2 ** int(math.log2(max(longest, 16))))
    fitting = min(int((own // window).sum()) for own in lengths) // sides
    return window, min(_MOST_WINDOWS, max(fitting - (sides - 1), 1))


def _config(table: pd.DataFrame, entries: Sequence[Entry]) -> str:
    column = _condition_column(table)
    domains: dict[str, dict[str, str]] = {"all": {}}
    if column:
        values = sorted(table[column].unique(), key=lambda value: (len(value), value))
        domains = {f"{column}_{value}": {column: value} for value in values}

    window, count = _window_and_count(table, entries, sides=1 if column else 2)
    config = {
        "dataset": {"manifest": MANIFEST},
        "window": window,
        "domains": domains,
        "sampling": count,
        "preprocess": ["fft", "l2norm"],
        "methods": {
            "No adaptation": {"method": "none"},
            "MRMI": {"method": "mrmi"},
            "Auto": {"method": "auto"},
        },
        "tasks": "all" if column else ["all->all"],
        "trials": 15,
    }
    advice = "" if column else _ONE_CONDITION
    text = yaml.safe_dump(config, sort_keys=False, allow_unicode=True, default_flow_style=None)
    return (
        f"# Drafted by faultda init. Check {MANIFEST}, then: faultda run {CONFIG}\n{advice}{text}"
    )
