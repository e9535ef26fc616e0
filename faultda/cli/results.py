"""The commands that read stored results: `table`, `plot` and `report`."""

from pathlib import Path

import click

from faultda.cli.common import data_dir_option, methods_option, metric_option, notify, show
from faultda.core.errors import InputError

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


FIGURE_KINDS = ("averages", "tasks", "curves", "confusion", "tsne", "heatmap", "psffc", "signals")
focus_option = click.option(
    "--focus", metavar="METHOD", help="The method of single-method figures.  [default: the best]"
)


@click.command()
@click.argument("results")
@click.option(
    "--kind",
    "kinds",
    type=click.Choice(FIGURE_KINDS),
    multiple=True,
    help="May be repeated.  [default: all that suit the experiment]",
)
@click.option(
    "--format",
    "forms",
    type=click.Choice(["png", "svg", "pdf"]),
    multiple=True,
    default=["png"],
    show_default=True,
    help="May be repeated.",
)
@click.option("--out", metavar="DIR", help="[default: figures/ in the experiment's folder]")
@metric_option
@methods_option
@focus_option
@click.option(
    "--task", metavar='"A->B"', help="The task of single-task figures.  [default: the hardest]"
)
@click.option("--class", "label", metavar="NAME", help="The class whose wavelet nodes are drawn.")
@data_dir_option
def plot(
    results: str,
    kinds: tuple[str, ...],
    forms: tuple[str, ...],
    out: str | None,
    metric: str,
    methods: str | None,
    focus: str | None,
    task: str | None,
    label: str | None,
    data_dir: str | None,
) -> None:
    """Write figures of stored results, and print their paths."""
    from faultda.report.gallery import Focus, write_figures
    from faultda.report.results import load_results

    experiments = load_results(results, methods)
    chosen = Focus(metric, focus, task, label, data_dir)
    required = bool(kinds) and len(experiments) == 1
    for found in experiments:
        folder = found.folder / "figures"
        if out is not None:
            folder = Path(out, found.name) if len(experiments) > 1 else Path(out)
        for path in write_figures(
            found, chosen, kinds or FIGURE_KINDS, forms, folder, notify, required
        ):
            show(str(path))


@click.command()
@click.argument("results")
@metric_option
@methods_option
@baseline_option
@focus_option
@data_dir_option
def report(
    results: str,
    metric: str,
    methods: str | None,
    baseline: str | None,
    focus: str | None,
    data_dir: str | None,
) -> None:
    """Write a self-contained report.html for each experiment."""
    from faultda.report.gallery import Focus
    from faultda.report.page import write_report
    from faultda.report.results import load_results

    for found in load_results(results, methods):
        show(str(write_report(found, Focus(metric, focus, data_dir=data_dir), baseline, notify)))
