"""Several configs, or a folder of them, as one call."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from faultda.config import Config, load_config
from faultda.config.experiment import SHIPPED, suite_configs
from faultda.core.errors import InputError
from faultda.core.names import find_names
from faultda.experiment.runner import Run, RunOptions
from faultda.experiment.scope import row_names


def planned_runs(
    sources: Sequence[str | Path | Mapping[str, Any]],
    data_dir: str | Path | None,
    estimators: Mapping[str, Any] | None,
    options: RunOptions,
    notify: Callable[[str], None],
) -> list[Run]:
    """A checked run for each config, so that any mistake shows before the first starts."""
    planned: list[tuple[Config, RunOptions]] = []
    for source in sources:
        members = [] if isinstance(source, Mapping) else suite_configs(str(source))
        configs = [load_config(member, data_dir, estimators) for member in members]
        configs = configs or [load_config(source, data_dir, estimators)]
        own, folder = options, configs[0].folder
        # One config of a shipped suite shares its trials with the whole.
        if members or (folder.parent == SHIPPED.absolute() and options.name is None):
            scope = replace(options.scope, installed_only=True)
            own = replace(
                options, out=options.out / (options.name or folder.name), name=None, scope=scope
            )
        planned += [(config, own) for config in configs]
    if len(planned) > 1:
        planned = _with_own_rows(planned, options)
    notify = cache(notify)  # each notice once
    runs = [Run(config, own, notify) for config, own in planned]
    if len({run.store.path for run in runs}) < len(runs):
        raise InputError("two of these configs would share a results folder; run them apart.")
    return runs


def _with_own_rows(
    planned: list[tuple[Config, RunOptions]], options: RunOptions
) -> list[tuple[Config, RunOptions]]:
    """`--methods` and `--rerun` may name rows that only some of the configs have."""
    names = list(dict.fromkeys(name for config, _ in planned for name in row_names(config)))
    wanted = find_names("method", options.scope.methods, names) if options.scope.methods else names
    rerun, kept = find_names("method", options.rerun, names), []
    for config, own in planned:
        if rows := [name for name in row_names(config) if name in wanted]:
            scope = replace(own.scope, methods=rows)
            kept.append((config, replace(own, scope=scope, rerun=[r for r in rerun if r in rows])))
    return kept
