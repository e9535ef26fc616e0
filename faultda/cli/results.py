"""The commands that read stored results: `table`, `plot` and `report`."""

import click

from faultda.cli.common import methods_option, metric_option, notify, show
from faultda.errors import InputError

baseline_option = click.option(
    "--baseline", metavar="METHOD", help="Compare every method with this one, across tasks."
)


@click.command()
@click.argument("results")
@metric_option
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "markdown", "latex", "csv", "json"]),
    default="text",
    show_default=True,
)
@methods_option
@baseline_option
@click.option("--per-trial", is_flag=True, help="One row for each trial.")
@click.option("--per-class", is_flag=True, help="The recall of each class.")
@click.option("--every-point", is_flag=True, help="Show each grid point of a search.")
@click.option(
    "--fail-under",
    type=float,
    metavar="PERCENT",
    help="Exit 1 if a shown method averages less, or lacks a trial.",
)
def table(
    results: str,
    metric: str,
    form: str,
    methods: str | None,
    baseline: str | None,
    per_trial: bool,
    per_class: bool,
    every_point: bool,
    fail_under: float | None,
) -> None:
    """Print stored results without recomputing.

    RESULTS is one experiment's folder, or a folder of them.
    """
    if fail_under is not None and not 1 < fail_under <= 100:
        raise InputError(
            f"--fail-under takes a percentage above 1 and up to 100, not {fail_under:g}. "
            "For 95% write 95, not the fraction 0.95."
        )
    if per_trial + per_class + (baseline is not None) > 1:
        raise InputError("--per-trial, --per-class and --baseline are separate tables; pick one.")

    from faultda.report.layout import TableOptions
    from faultda.report.results import load_results
    from faultda.report.statistics import gate_failures
    from faultda.report.table import format_table

    experiments = load_results(results, methods, every_point)
    show(format_table(experiments, TableOptions(metric, baseline, per_class, per_trial), form))
    if form == "csv":
        for note in dict.fromkeys(note for found in experiments for note in found.notes):
            notify(note)
    if fail_under is not None:
        failures = [line for e in experiments for line in gate_failures(e, metric, fail_under)]
        if failures:
            notify("\n".join(failures))
            raise SystemExit(1)
