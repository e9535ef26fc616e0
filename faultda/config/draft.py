"""`faultda init`: a starter manifest and config for a folder of recordings."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd
import yaml

from faultda.core.errors import InputError, listing, located
from faultda.core.names import as_condition, column_key
from faultda.core.text import as_csv
from faultda.data.readers import READERS, read_file
from faultda.data.sampling import sensible_window

MANIFEST, CONFIG = "manifest.csv", "experiment.yaml"
_NOT_CONDITIONS = ("file", "label", "rate_hz", "channel", "group")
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
) -> list[Path]:
    """Write both files into `folder`; neither is ever overwritten."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    if existing := [folder / name for name in (MANIFEST, CONFIG) if (folder / name).exists()]:
        raise InputError(f"{listing(existing)} already exists; move it away to draft a new one.")
    rows, lengths = [], []
    for row in _described_files(folder, pattern, notify):
        try:
            with located(row["file"]):
                lengths.append(_inspect(folder, row, rate_hz, channel, notify))
            rows.append(row)
        except InputError as error:
            notify(f"Left out {error}")
    if not rows:
        raise InputError(f"no readable recordings ({listing(READERS)}) in {folder}.")
    table = pd.DataFrame(rows).fillna("")
    hint = "" if pattern else " If they are wrong, draft again with --pattern."
    notify(f"{len(table)} recordings, with the labels: {listing(table['label'].unique())}.{hint}")
    if (table["rate_hz"] == "").any():
        notify(f"Fill in rate_hz in {MANIFEST}, or draft again with --rate: it is never assumed.")
    (folder / MANIFEST).write_text(as_csv(table) + "\n", encoding="utf-8")
    (folder / CONFIG).write_text(_config(table, lengths), encoding="utf-8")
    return [folder / MANIFEST, folder / CONFIG]


def _described_files(
    folder: Path, pattern: str | None, notify: Callable[[str], None]
) -> list[dict[str, str]]:
    """Without a pattern, a file's label is its top folder's name, or else its own."""
    matcher = _matcher(pattern) if pattern else None
    rows, unmatched = [], []
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        hidden = any(part.startswith((".", "__MACOSX")) for part in relative.parts)
        if hidden or path.suffix.lower() not in READERS or not path.is_file():
            continue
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


def _inspect(
    folder: Path,
    row: dict[str, str],
    rate_hz: float | None,
    channel: str | None,
    notify: Callable[[str], None],
) -> int:
    """Fill in the row's rate and channel, and give the signal's length."""
    contents = read_file(folder / row["file"])
    if known := contents.rate_hz or rate_hz or contents.clock_rate_hz():
        row["rate_hz"] = row["rate_hz"] or f"{known:.7g}"
    signals = contents.signals()
    if channel is None and len(signals) > 1:
        row["channel"] = ""
        notify(f"{row['file']}: fill in its channel, one of {listing(s.name for s in signals)}.")
        return len(signals[0].values)
    if channel is not None:
        row["channel"] = channel
    return len(contents.channel(channel).values)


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


def _config(table: pd.DataFrame, lengths: Sequence[int]) -> str:
    column = _condition_column(table)
    domains: dict[str, dict[str, str]] = {"all": {}}
    if column:
        values = sorted(table[column].unique(), key=lambda value: (len(value), value))
        domains = {f"{column}_{value}": {column: value} for value in values}

    rates = pd.to_numeric(table["rate_hz"], errors="coerce")
    usable = pd.Series(lengths) * (rates.min() / rates).fillna(1)
    speeds = [as_condition(rpm) for rpm in table.get("rpm", [])]
    slowest = min((rpm for rpm in speeds if isinstance(rpm, int | float) and rpm), default=None)
    shortest = int(usable.min()) // (1 if column else 2)
    window = sensible_window(rates.min() if rates.notna().any() else None, slowest, shortest)
    config = {
        "dataset": {"manifest": MANIFEST},
        "window": window,
        "domains": domains,
        "sampling": min(_MOST_WINDOWS, max(shortest // window, 1)),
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
