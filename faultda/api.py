"""Running experiments and reading their results from Python."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from faultda.core.errors import TrialsFailed
from faultda.core.names import find_name
from faultda.protocols.metrics import METRICS
from faultda.report.loading import Paths, View, load_results
from faultda.report.tabulation import tabulated

_log = logging.getLogger("faultda")


def run(
    config: str | Path | Mapping[str, Any],
    methods: Mapping[str, Any] | None = None,
    *,
    only: Sequence[str] | None = None,
    tasks: Sequence[str] | None = None,
    trials: int | None = None,
    out: str | Path = "results",
    name: str | None = None,
    data_dir: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    rerun: Sequence[str] = (),
    progress: bool = True,
    metric: str | None = None,
) -> pd.DataFrame:
    """Run an experiment as `faultda run` does, and return one row for each trial.

    `config` is a path, a shipped config's or suite's name, or a dict. `methods` adds a table row
    for each unfitted estimator with `fit(X_source, y_source, X_target)` and `predict(X)`, or for
    each whole row: `{"method": Mine(), "preprocess": [...], "grid": {...}}`. `only` names the rows
    to run, as `--methods` does. Oracle rows choose by `metric`. Notices go to the `faultda` logger.

    Raises InputError for a mistake in the config or data, and TrialsFailed, once all the other
    trials are stored, if any failed.
    """
    from faultda.experiment.runner import RunOptions
    from faultda.experiment.scope import Scope
    from faultda.experiment.suite import planned_runs

    metric = metric and find_name("metric", metric, METRICS)
    options = RunOptions(
        Path(out), name, Scope(trials, only, tasks), rerun, jobs, scheduler, progress
    )
    runs = planned_runs([config], data_dir, methods, options, _log.warning)
    snapshots = [planned.execute() for planned in runs]
    if failures := [planned.failure_report() for planned in runs if planned.failures]:
        raise TrialsFailed("\n".join(failures))
    experiments = [tabulated(s.name, [s], s.plan(), metric) for s in snapshots]
    for note in (note for results in experiments for note in results.notes):
        runs[0].notify(note)
    return pd.concat([results.per_trial() for results in experiments], ignore_index=True)


def read_results(
    path: Paths, predictions: bool = False, *, run: int | None = None, metric: str | None = None
) -> pd.DataFrame:
    """The stored trials of an experiment's folder, of a folder of them, or of a list of either.

    With `predictions`, the columns `truth` and `predicted` list the class of every target window.
    `run` gives them as they stood after that run. Oracle rows choose by `metric`.
    """
    view = View(metric and find_name("metric", metric, METRICS), run=run)
    tables = [results.per_trial(predictions) for results in load_results(path, view)]
    return pd.concat(tables, ignore_index=True)
