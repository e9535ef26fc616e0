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
    from faultda.config.draft import draft

    for path in draft(Path(folder), pattern, rate, channel, notify):
        show(str(path))


@click.command()
@click.argument("files", nargs=-1, metavar="FILE...")
@click.option("--train", required=True, metavar="MANIFEST", help="The labelled recordings.")
@click.option("--test", metavar="MANIFEST", help="The new recordings, in place of FILE...")
@click.option(
    "--rate", type=_ABOVE_ZERO, metavar="HZ", help="The files' sampling rate; never assumed."
)
@click.option("--rpm", type=_ABOVE_ZERO, metavar="N", help="The files' shaft speed.")
@click.option(
    "--channel",
    multiple=True,
    metavar="NAME",
    help="Repeat it for several.  [default: the training channel]",
)
@click.option(
    "--fault-order",
    "orders",
    type=_ABOVE_ZERO,
    multiple=True,
    metavar="N",
    help="A fault frequency of the bearing, in shaft orders; may be repeated.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "csv", "json"]),
    default="text",
    show_default=True,
)
def diagnose(
    files: tuple[str, ...],
    train: str,
    test: str | None,
    rate: float | None,
    rpm: float | None,
    channel: tuple[str, ...],
    orders: tuple[float, ...],
    form: str,
) -> None:
    """Name the fault in each unlabelled recording."""
    from faultda import diagnosis
    from faultda.diagnosis.output import format_verdicts

    verdicts = diagnosis.diagnose(
        train,
        files,
        test=test,
        rate_hz=rate,
        rpm=rpm,
        channel=channel,
        fault_orders={str(order): order for order in orders},
        notify=notify,
    )
    show(format_verdicts(verdicts, form))
