"""The commands for a user's own recordings: `init` and `diagnose`."""

from pathlib import Path

import click

from faultda.cli.common import notify, show

_ABOVE_ZERO = click.FloatRange(min=0, max=1e9, min_open=True)


@click.command()
@click.argument("folder", metavar="DIR")
@click.option("--pattern", help='Reads columns from the paths, such as "{label}_{rpm}.mat".')
@click.option("--rate", type=_ABOVE_ZERO, metavar="HZ", help="For files that do not state theirs.")
@click.option("--channel", metavar="NAME", help="The variable or column that holds the signal.")
def init(folder: str, pattern: str | None, rate: float | None, channel: str | None) -> None:
    """Draft a manifest and a config for a folder of recordings."""
    from faultda.data.draft import draft

    for path in draft(Path(folder), pattern, rate, channel, notify):
        show(str(path))
