"""`faultda data list|fetch|check`."""

from typing import TYPE_CHECKING

import click

from faultda.cli.common import data_dir_option, notify, show
from faultda.core.errors import InputError

if TYPE_CHECKING:
    from faultda.data.catalog import Recording


@click.group()
def data() -> None:
    """Show, download and verify the built-in datasets."""


@data.command("list")
@click.argument("datasets", nargs=-1)
@data_dir_option
def list_datasets(datasets: tuple[str, ...], data_dir: str | None) -> None:
    """Show the datasets, and how many of their files are here."""
    from faultda.core.names import find_name
    from faultda.data.builtin import DATASETS, builtin_catalog, data_folder
    from faultda.data.inventory import describe

    folder = data_folder(data_dir)
    names = [find_name("dataset", name, DATASETS) for name in datasets] or list(DATASETS)
    parts = [describe(builtin_catalog(name, folder)) for name in names]
    show("\n\n".join([*parts, f"Data folder: {folder}"]))


@data.command()
@click.argument("names", nargs=-1, required=True)
@data_dir_option
def fetch(names: tuple[str, ...], data_dir: str | None) -> None:
    """Download whole datasets, or just the files that a config or a suite needs."""
    from faultda.data.files import ensure_present, missing

    recordings = _recordings(names, data_dir)
    absent = len(missing(recordings))
    ensure_present(recordings)
    notify(f"Fetched {absent} file(s); all {len({r.path for r in recordings})} are here.")


@data.command()
@click.argument("names", nargs=-1)
@data_dir_option
def check(names: tuple[str, ...], data_dir: str | None) -> None:
    """Verify files against their published checksums.

    NAMES are datasets or configs, whose files must all be here; by default, whatever is here.
    """
    from faultda.data.builtin import DATASETS
    from faultda.data.inventory import verify

    lines, faults = verify(_recordings(names or tuple(DATASETS), data_dir), complete=bool(names))
    show("\n".join(lines))
    if faults:
        raise InputError(f"{faults} file(s) are missing or differ from the published ones.")


def _recordings(names: tuple[str, ...], data_dir: str | None) -> "list[Recording]":
    from pathlib import Path

    from faultda.config.experiment import load_config, shipped_names, suite_configs
    from faultda.core.names import find_name
    from faultda.data.builtin import DATASETS, builtin_catalog, data_folder
    from faultda.data.simulator import SimulatedRecording
    from faultda.experiment.scope import all_recordings

    found: list[Recording] = []
    for name in names:
        suite = [] if name in DATASETS else suite_configs(name)
        if not (suite or Path(name).is_file()):
            name = find_name("dataset or config", name, [*DATASETS, *shipped_names()])
        if name in DATASETS:
            found += builtin_catalog(name, data_folder(data_dir)).recordings
        else:
            for config in [*map(str, suite)] or [name]:
                found += all_recordings(load_config(config, data_dir).experiments)
    return [recording for recording in found if not isinstance(recording, SimulatedRecording)]
