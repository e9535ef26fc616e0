"""The commands that read stored results: `table`, `runs`, `plot` and `report`."""

import click

from faultda.cli.common import data_dir_option, methods_option, metric_option, notify, show
from faultda.core.errors import InputError
from faultda.report import FIGURE_FORMATS, FIGURE_KINDS

results_argument = click.argument("results", nargs=-1, required=True)
baseline_option = click.option(
    "--baseline", metavar="METHOD", help="Compare every method with this one, across tasks."
)
run_option = click.option(
    "--run", type=click.IntRange(min=1), metavar="N", help="As it stood after this run; see `runs`."
)
format_option = click.option(
    "--format",
    "form",
    type=click.Choice(["text", "markdown", "latex", "csv", "json"]),
    default="text",
    show_default=True,
)


@click.command()
@results_argument
@metric_option
@format_option
@methods_option
@click.option("--tasks", metavar='"A->B,B->A"', help="Only these tasks.")
@baseline_option
@run_option
@click.option("--summary", is_flag=True, help="A column for each experiment, with mean ranks.")
@click.option("--per-trial", is_flag=True, help="One row for each trial.")
@click.option("--per-class", is_flag=True, help="The recall of each class.")
@click.option("--every-point", is_flag=True, help="Show each grid point of a search.")
@click.option(
    "--fail-under",
    type=float,
    metavar="PERCENT",
    help="Exit 1 if a shown method averages less, or lacks a trial.",
)
@click.option(
    "--fail-over",
    type=click.FloatRange(0, 100),
    metavar="PERCENT",
    help="The same for false_alarms and missed_faults, where less is better.",
)
def table(
    results: tuple[str, ...],
    metric: str | None,
    form: str,
    methods: str | None,
    tasks: str | None,
    baseline: str | None,
    run: int | None,
    summary: bool,
    per_trial: bool,
    per_class: bool,
    every_point: bool,
    fail_under: float | None,
    fail_over: float | None,
) -> None:
    """Print stored results without recomputing.

    Each of RESULTS is one experiment's folder, or a folder of them. Those that hold parts of one
    experiment merge into one table.
    """
    if fail_under is not None and not 1 < fail_under <= 100:
        raise InputError(
            f"--fail-under takes a percentage above 1 and up to 100, not {fail_under:g}. "
            "For 95% write 95, not the fraction 0.95."
        )
    if summary + per_trial + per_class + (baseline is not None) > 1:
        raise InputError(
            "--summary, --per-trial, --per-class and --baseline are separate tables; pick one."
        )

    from faultda.report.layout import TableOptions
    from faultda.report.loading import View, load_results
    from faultda.report.statistics import gate_failures
    from faultda.report.table import format_table

    methods = f"{methods},{baseline}" if methods and baseline else methods
    experiments = load_results(results, View(metric, methods, tasks, run, every_point, summary))
    gated = [] if fail_under is None and fail_over is None else experiments
    failures = [line for found in gated for line in gate_failures(found, fail_under, fail_over)]
    show(format_table(experiments, TableOptions(baseline, per_class, per_trial, summary), form))
    if form == "csv":
        for note in dict.fromkeys(note for found in experiments for note in found.notes):
            notify(note)
    if failures:
        notify("\n".join(failures))
        raise SystemExit(1)


@click.command()
@results_argument
@format_option
def runs(results: tuple[str, ...], form: str) -> None:
    """List an experiment's runs. `table --run N` shows one as it stood."""
    from faultda.report.loading import find_stores
    from faultda.report.table import format_runs

    show(format_runs([store for path in results for store in find_stores(path)], form))


focus_option = click.option(
    "--focus", metavar="METHOD", help="The method of single-method figures.  [default: the best]"
)


@click.command()
@results_argument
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
    type=click.Choice(FIGURE_FORMATS),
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
    results: tuple[str, ...],
    kinds: tuple[str, ...],
    forms: tuple[str, ...],
    out: str | None,
    metric: str | None,
    methods: str | None,
    focus: str | None,
    task: str | None,
    label: str | None,
    data_dir: str | None,
) -> None:
    """Write figures of stored results, and print their paths."""
    from faultda import drawing

    chosen = {"focus": focus, "task": task, "label": label, "metric": metric, "data_dir": data_dir}
    for path in drawing.plot(
        results, kinds, forms, methods=methods, out=out, notify=notify, **chosen
    ):
        show(str(path))


@click.command()
@results_argument
@metric_option
@methods_option
@baseline_option
@focus_option
@data_dir_option
def report(
    results: tuple[str, ...],
    metric: str | None,
    methods: str | None,
    baseline: str | None,
    focus: str | None,
    data_dir: str | None,
) -> None:
    """Write a self-contained report.html for each experiment."""
    from faultda import drawing

    chosen = {"metric": metric, "baseline": baseline, "focus": focus, "data_dir": data_dir}
    for path in drawing.write_reports(results, methods=methods, notify=notify, **chosen):
        show(str(path))
