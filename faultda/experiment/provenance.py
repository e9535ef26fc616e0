"""Writes down a run's plan, for the store."""

import os
import platform
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from faultda import __version__
from faultda.config import Experiment, Fit, Row
from faultda.config.steps import step_name
from faultda.core.errors import listing
from faultda.core.scalars import as_json_data
from faultda.experiment.fingerprint import library_versions
from faultda.experiment.plan import Planner
from faultda.experiment.scope import all_recordings
from faultda.experiment.store import FORMAT_VERSION
from faultda.experiment.stored_plan import (
    Plan,
    PlannedDomain,
    PlannedFit,
    PlannedRow,
    PlannedTask,
    Variant,
)
from faultda.protocols.protocol import taught_classes
from faultda.protocols.tasks import Task


def written_plan(planner: Planner, experiments: Sequence[Experiment], folder: Path) -> Plan:
    """`experiments` is the part of the planner's config that the call runs, into `folder`."""
    config = planner.config
    parts = [part for e in experiments for task in e.tasks for part in e.parts(task)]
    recordings = all_recordings([*experiments, *config.experiments])
    credits = dict.fromkeys(part.domain.catalog.credit for part in parts)
    return Plan(
        format=FORMAT_VERSION,
        name=folder.name,
        metric=experiments[0].metric,
        config=config.raw,
        config_file=_ways_to(config.file, folder)[0] if config.file else "",
        config_folders=_ways_to(config.folder, folder),
        data_folders=_ways_to(config.data_folder, folder),
        variants=[_variant(planner, *e) for e in zip(config.experiments, experiments, strict=True)],
        credits=[*filter(None, credits), *alterations(planner, experiments)],
        # Also those that this call leaves out, so that their earlier results go if they change.
        files={r.name: planner.content(r) for r in recordings if r.exists()},
        versions={"faultda": __version__, "python": platform.python_version()} | library_versions(),
    )


def alterations(planner: Planner, experiments: Sequence[Experiment]) -> list[str]:
    """A notice, if any built-in file is not the published one."""
    recordings = all_recordings(experiments)
    altered = {
        r.name: 0 for r in recordings if r.download and r.download.sha256 != planner.content(r)
    }
    notice = f"These files differ from the published ones, and were used: {listing(altered, 6)}."
    return [notice] if altered else []


def _ways_to(path: Path, start: Path) -> list[str]:
    with suppress(ValueError):  # on another drive
        return [Path(os.path.relpath(path.resolve(), start.resolve())).as_posix(), str(path)]
    return [str(path)]


def _variant(planner: Planner, whole: Experiment, part: Experiment) -> Variant:
    rows = {row.name: _row(planner, row, part.trials) for row in whole.rows if row.fits}
    domains = {
        name: PlannedDomain(
            counts=domain.counts,
            files=[recording.name for recording in domain.all_recordings()],
            key=planner.domain_key(domain),
        )
        for name, domain in whole.domains.items()
    }
    return Variant(
        varied=as_json_data(whole.varied),
        window=whole.window,
        rate_hz=whole.rate_hz,
        seed=whole.seed,
        classes=whole.classes,
        healthy=whole.healthy,
        protocol=str(whole.protocol),
        domains=domains,
        tasks=[_task(planner, part, task) for task in part.tasks],
        rows=[rows[row.name] for row in part.rows],
        configured_tasks=[str(task) for task in whole.tasks],
        configured_rows={name: row.meaning for name, row in rows.items() if not row.from_python},
    )


def _task(planner: Planner, experiment: Experiment, task: Task) -> PlannedTask:
    parts = experiment.parts(task)
    return PlannedTask(
        sources=list(task.sources),
        target=task.target,
        data="+".join(dict.fromkeys(part.domain.catalog.name for part in parts)),
        draw=planner.draw_key(experiment, task),
        known=[name for name in experiment.classes if name in taught_classes(parts)],
    )


def _row(planner: Planner, row: Row, trials: int) -> PlannedRow:
    return PlannedRow(
        name=row.name,
        selection=row.selection,
        fits=[_fit(planner, fit) for fit in row.fits],
        trials=row.trials(trials),
        from_python=row.from_python,
    )


def _fit(planner: Planner, fit: Fit) -> PlannedFit:
    settings = {k: v for k, v in getattr(fit.estimator, "__dict__", {}).items() if k[0] != "_"}
    return PlannedFit(
        key=planner.fit_key(fit),
        point=fit.point,
        estimator=type(fit.estimator).__name__,
        settings=as_json_data(settings),
        preprocess=as_json_data([{step_name(type(step)): step.settings()} for step in fit.steps]),
    )
