"""The commands for a machine's own recordings: `train` and `diagnose`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from faultda.cli.common import ABOVE_ZERO, data_dir_option, notify, show
from faultda.core.errors import InputError, listing

_SHARED = (
    click.option(
        "--bearing",
        metavar="TEXT",
        help="A designation such as 6205; balls=9,ball=7.94,pitch=39.04,angle=0; or orders such "
        "as inner=5.415,outer=3.585.",
    ),
    click.option(
        "--rate", "rate_hz", type=ABOVE_ZERO, metavar="HZ", help="For files that state none."
    ),
    click.option("--rpm", type=ABOVE_ZERO, metavar="N", help="The shaft speed."),
    click.option(
        "--channel",
        multiple=True,
        metavar="NAME",
        help="The signal in files that hold several; repeat it to use more than one.",
    ),
    click.option("--unit", default="", metavar="UNIT", help="Of the samples, such as g or m/s2."),
    click.option("--dtype", default="", metavar="TYPE", help="Of raw binary files, as float32."),
    click.option(
        "--healthy",
        multiple=True,
        metavar="LABEL",
        help="The training label that means no fault.  [default: normal or healthy]",
    ),
    data_dir_option,
)


def _shared_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_SHARED):
        command = option(command)
    return command


@click.command()
@click.argument("source", metavar="MANIFEST")
@click.option("--out", required=True, metavar="MODEL", help="The model file to write.")
@_shared_options
def train(source: str, out: str, **options: Any) -> None:
    """Learn a machine from labelled faults, or from healthy recordings alone.

    MANIFEST may also be a built-in dataset's name, or with --healthy a folder of healthy
    recordings.
    """
    from faultda import diagnosis
    from faultda.diagnosis.model_file import require_replaceable

    require_replaceable(Path(out))
    model = diagnosis.train(source, notify=notify, **options)
    model.save(out)
    show(f"{out}: {len(model.profiles.rpm)} recording(s) of {listing(model.labels)}")


@click.command()
@click.argument("files", nargs=-1, metavar="FILE...")
@click.option("--model", metavar="MODEL", help="A file from `faultda train`.")
@click.option("--train", metavar="MANIFEST", help="Train on these recordings first.")
@click.option("--test", metavar="MANIFEST", help="The new recordings, in place of FILE...")
@_shared_options
@click.option(
    "--fault-order",
    "orders",
    type=ABOVE_ZERO,
    multiple=True,
    metavar="N",
    help="A fault frequency in shaft orders, in place of --bearing; may be repeated.",
)
@click.option("--tacho", metavar="NAME", help="A tachometer's channel, to follow the speed.")
@click.option("--pulses", metavar="FILE", help="Or its pulse times in seconds, for one recording.")
@click.option("--pulses-per-rev", type=ABOVE_ZERO, default=1, metavar="N", help="[default: 1]")
@click.option("--together", is_flag=True, help="Adapt to the files as one batch from one machine.")
@click.option("--report", metavar="PAGE", help="Write the verdicts and their evidence as HTML.")
@click.option(
    "--fail-on",
    type=click.Choice(["faulty", "undecided"]),
    help="Exit 1 if any file is faulty, or if any is not healthy.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "csv", "json"]),
    default="text",
    show_default=True,
)
@click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="[default: every core]")
def diagnose(orders: tuple[float, ...], form: str, **options: Any) -> None:
    """Say whether each recording is healthy, and name its fault.

    A FILE may be a folder. The call exits 2 if a file could not be read.
    """
    from faultda.diagnosis.calls import find_verdicts, unreadable_message
    from faultda.diagnosis.output import format_verdicts
    from faultda.diagnosis.verdict import any_fails

    fault_orders = {f"order {order:g}": order for order in orders}
    verdicts = find_verdicts(fault_orders=fault_orders, progress=True, notify=notify, **options)
    show(format_verdicts(verdicts, form))
    if unreadable := unreadable_message(verdicts):
        raise InputError(unreadable)
    if any_fails(verdicts, options["fail_on"]):
        raise SystemExit(1)
