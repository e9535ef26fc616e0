"""`faultda init`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from faultda.cli.common import ABOVE_ZERO, notify, show
from faultda.core.errors import InputError


@click.command()
@click.argument("folder", metavar="DIR")
@click.option("--pattern", help='Reads columns from the paths, such as "{label}_{rpm}.mat".')
@click.option(
    "--rate",
    type=ABOVE_ZERO,
    metavar="HZ",
    help="For files that do not state theirs.",
)
@click.option("--channel", metavar="NAME", help="The variable or column that holds the signal.")
@click.option("--unit", help="The samples' unit, such as g or m/s2, for files that state none.")
@click.option("--dtype", metavar="TYPE", help="For raw binary files: float32, int16, >int32x4...")
def init(
    folder: str,
    pattern: str | None,
    rate: float | None,
    channel: str | None,
    unit: str | None,
    dtype: str | None,
) -> None:
    """Draft a manifest and a config for a folder of recordings."""
    from faultda.config.draft import draft, is_complete

    manifest, config = draft(Path(folder), pattern, rate, channel, notify, unit, dtype)
    try:
        if is_complete(manifest):
            _rehearse(config)
    except InputError as error:
        manifest.unlink()
        config.unlink()
        raise InputError(f"nothing was drafted, as a run would stop here: {error}") from None
    show(f"{manifest}\n{config}")


def _rehearse(config: Path) -> None:
    from faultda.config import load_config
    from faultda.experiment.runner import Run, RunOptions

    with TemporaryDirectory() as results:
        Run(load_config(config), RunOptions(Path(results)), lambda _: None).rehearse()
