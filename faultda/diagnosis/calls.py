"""`train` and `diagnose`, as Python and the command line call them."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from faultda.core.errors import InputError, listing, unknown
from faultda.core.files import written_whole
from faultda.data.catalog import Recording
from faultda.diagnosis import inputs
from faultda.diagnosis.batch import verdicts_of
from faultda.diagnosis.examiner import Examiner
from faultda.diagnosis.machine import MachineModel
from faultda.diagnosis.model_file import load_model
from faultda.diagnosis.output import as_frame
from faultda.diagnosis.sources import is_unlisted, train_on
from faultda.diagnosis.verdict import FAILING, Verdict, any_fails

if TYPE_CHECKING:
    import pandas as pd

Notify = Callable[[str], None]
Files = str | Path | Sequence[str | Path]
Names = str | int | Sequence[str]
Bearing = str | Mapping[str, float] | None
_log = logging.getLogger("faultda")


def train(
    source: str | Path,
    *,
    healthy: Names = (),
    bearing: Bearing = None,
    channel: Names = (),
    rate_hz: float | None = None,
    rpm: float | None = None,
    unit: str = "",
    dtype: str = "",
    data_dir: str | None = None,
    notify: Notify = _log.warning,
) -> MachineModel:
    """Learn a machine from a manifest or a built-in dataset: labelled faults, or healthy
    recordings alone. `healthy` names their label, if that is not `normal` or `healthy`."""
    stated = inputs.Stated(rate_hz, rpm, unit, dtype)
    orders = inputs.orders_of(bearing)
    return train_on(source, _names(healthy), orders, _names(channel), stated, data_dir, notify)


def diagnose(
    train: str | Path | MachineModel | None = None, files: Files = (), **options: Any
) -> "pd.DataFrame":
    """A row for each of the `files`, or of the manifest `test`.

    They are judged by the `model`, by one learned from the manifest `train`, by their `bearing`
    alone, or by both. The options are those of `faultda diagnose`: `model`, `bearing`, `test`,
    `rate_hz`, `rpm`, `channel`, `unit`, `dtype`, `healthy`, `fault_orders`, `tacho`, `pulses`,
    `pulses_per_rev`, `together`, `report`, `jobs` and `progress`. With `fail_on`, the
    result's `attrs["failed"]` says whether the command would exit 1.

    A file that cannot be read gets the status `unreadable`. If none can, it raises InputError.
    """
    verdicts = find_verdicts(train, files, **options)
    if all(verdict.status == "unreadable" for verdict in verdicts):
        raise InputError(unreadable_message(verdicts))
    frame = as_frame(verdicts)
    frame.attrs["failed"] = any_fails(verdicts, options.get("fail_on"))
    return frame


def find_verdicts(
    train: str | Path | MachineModel | None = None,
    files: Files = (),
    *,
    model: str | Path | MachineModel | None = None,
    bearing: Bearing = None,
    test: str | Path | None = None,
    rate_hz: float | None = None,
    rpm: float | None = None,
    channel: Names = (),
    unit: str = "",
    dtype: str = "",
    healthy: Names = (),
    fault_orders: Mapping[str, float] | None = None,
    tacho: str | int | None = None,
    pulses: str | Path | Sequence[float] | None = None,
    pulses_per_rev: float = 1,
    together: bool = False,
    fail_on: str | None = None,
    report: str | Path | None = None,
    note: str = "",
    jobs: int | None = None,
    progress: bool = False,
    data_dir: str | None = None,
    notify: Notify = _log.warning,
) -> list[Verdict]:
    """What `diagnose` tabulates. `note` is a line for the head of the report."""
    inputs.require_positive({"pulses a revolution": pulses_per_rev, "number of jobs": jobs})
    orders = inputs.orders_of(bearing, fault_orders)
    files = [files] if isinstance(files, str | Path) else list(files)
    if not all(isinstance(file, str | Path) for file in files):
        raise InputError("files are given by their paths. Save an array first, with numpy.save.")
    given = inputs.Stated(rate_hz, rpm, unit, dtype)
    recordings = inputs.new_recordings(files, test, given)
    if pulses is not None and (tacho is not None or len(recordings) > 1):
        raise InputError("pulse times belong to one recording; for several, use --tacho alone.")
    if train is not None and model is not None:
        raise InputError("give either a model or recordings to train on, not both.")
    if _names(healthy) and not isinstance(train, str | Path):
        raise InputError("--healthy names a training label; give it to `faultda train`.")
    if report:
        _check_report(Path(report))

    channels = _names(channel)
    machine: MachineModel | None
    if isinstance(train, str | Path):
        # A manifest speaks for its own recordings, and a folder cannot.
        stated = given if is_unlisted(Path(train)) else inputs.Stated(dtype=dtype)
        bearings = any(recording.fault_orders for recording in recordings)
        machine = train_on(
            train, _names(healthy), orders, channels, stated, data_dir, notify, bearings
        )
    else:
        machine = load_model(model) if isinstance(model, str | Path) else model or train
    reader = inputs.Reader(
        channels,
        machine.channels if machine else (),
        None if tacho is None else str(tacho),
        None if pulses is None else inputs.read_pulses(pulses, pulses_per_rev),
        pulses_per_rev,
    )
    examiner = Examiner(machine, orders, reader)
    _check_needs(examiner, recordings, notify)
    _check_alarm(machine, fail_on, notify if train is None else lambda _: None)
    found = verdicts_of(examiner, recordings, together, jobs, progress)
    verdicts = [verdict if report else replace(verdict, evidence=None) for verdict in found]
    _pass_on_notices(verdicts, notify)
    if report:
        from faultda.report.evidence import evidence_page

        with written_whole(Path(report)) as partial:
            partial.write_text(evidence_page(verdicts, note), "utf-8", errors="replace")
    return verdicts


def unreadable_message(verdicts: Sequence[Verdict]) -> str:
    failed = [f"{v.file}: {v.reason}." for v in verdicts if v.status == "unreadable"]
    return "\n".join(failed[:10] + [f"And {len(failed) - 10} more."] * (len(failed) > 10))


def _names(names: Names) -> list[str]:
    return [str(name) for name in ([names] if isinstance(names, str | int) else names or ())]


def _check_report(page: Path) -> None:
    if not page.absolute().parent.is_dir():
        raise InputError(f"the folder of the report {page} does not exist.")
    # `--report *.npy` would otherwise overwrite the first recording.
    if page.exists() and page.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{page} exists and is no HTML page. Give the report another name.")


def _check_alarm(model: MachineModel | None, fail_on: str | None, notify: Notify) -> None:
    if fail_on not in (None, *FAILING):
        raise unknown("fail_on", fail_on, FAILING)
    if model and not model.healthy:
        lack = "the model has no healthy label, so its labels give no condition"
        way_out = "Train it again with --healthy LABEL."
        if fail_on:
            raise InputError(f"{lack} to fail on. {way_out}")
        notify(f"{lack.capitalize()}. {way_out}")


def _check_needs(examiner: Examiner, recordings: Sequence[Recording], notify: Notify) -> None:
    model, reader = examiner.model, examiner.reader
    bearings = any(map(examiner.orders_for, recordings))
    if not (model or bearings):
        raise InputError("give a --model, recordings to --train on, or the --bearing.")
    if reader.tacho or reader.pulses or all(recording.rpm for recording in recordings):
        return
    if model and (bearings or len(model.speeds)):
        lacking = "the shaft speed" + " and the bearing's frequencies" * bearings
        notify(f"Some recordings have no rpm, so their diagnosis does without {lacking}.")
    elif not model and not any(recording.rpm for recording in recordings):
        raise InputError("a bearing's frequencies need the shaft speed: give --rpm or --tacho.")


def _pass_on_notices(verdicts: Sequence[Verdict], notify: Notify) -> None:
    """Each thing once, however many files it is said of."""
    files: dict[str, list[str]] = {}
    for verdict in verdicts:
        for notice in verdict.notices:
            files.setdefault(notice.removeprefix(f"{verdict.file}: "), []).append(verdict.file)
    for text, names in files.items():
        notify(f"{listing(names, 3)}: {text}")
