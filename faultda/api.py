"""Running experiments and reading their results from Python."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from faultda.config import load_config
from faultda.core.errors import TrialsFailed
from faultda.experiment.runner import Run, RunOptions
from faultda.experiment.scope import Scope
from faultda.report.results import from_snapshot, load_results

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
) -> pd.DataFrame:
    """Run an experiment as `faultda run` does, and return one row for each trial.

    `config` is a path, a shipped config's name or a dict. `methods` adds a table row for each
    unfitted estimator with `fit(X_source, y_source, X_target)` and `predict(X)`. `only` names the
    rows to run, as `--methods` does. Notices go to the `faultda` logger.

    Raises InputError for a mistake in the config or data, and TrialsFailed, once all the other
    trials are stored, if any failed.
    """
    loaded = load_config(config, data_dir, methods)
    options = RunOptions(
        Path(out), name, Scope(trials, only, tasks), rerun, jobs, scheduler, progress
    )
    experiment = Run(loaded, options, _log.warning)
    results = from_snapshot(experiment.store.path.parent, experiment.execute())
    if experiment.failures:
        raise TrialsFailed(experiment.failure_report())
    for note in results.notes:
        experiment.notify(note)
    return results.per_trial()


def read_results(path: str | Path, predictions: bool = False) -> pd.DataFrame:
    """The stored trials of one experiment's folder, or of a folder of them.

    With `predictions`, the columns `truth` and `predicted` list the class of every target window.
    """
    tables = [results.per_trial(predictions) for results in load_results(path)]
    return pd.concat(tables, ignore_index=True)
