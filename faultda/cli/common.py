"""Options and output that commands share."""

import os
import sys

import click

ABOVE_ZERO = click.FloatRange(min=0, max=1e9, min_open=True)
data_dir_option = click.option(
    "--data-dir",
    metavar="DIR",
    help="Folder of the built-in datasets.  [default: $FAULTDA_DATA, else your cache folder]",
)
#: Written out here so that `--help` waits for no library; a test holds it to the registry.
METRIC_NAMES = (
    "accuracy",
    "balanced_accuracy",
    "macro_f1",
    "h_score",
    "false_alarms",
    "missed_faults",
)
metric_option = click.option(
    "--metric",
    type=click.Choice(METRIC_NAMES),
    help="[default: the config's metric, else accuracy]",
)
methods_option = click.option("--methods", metavar="A,B", help="Only these rows of the table.")


def notify(message: str) -> None:
    click.echo(message, err=True)


def show(text: str) -> None:
    """Print as UTF-8. A reader that stops early, as `head` does, changes no exit status."""
    try:
        click.echo(text.encode(errors="replace"))
    except OSError as error:
        # Python would otherwise fail once more while it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise
