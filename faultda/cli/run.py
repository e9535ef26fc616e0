"""`faultda run` and `faultda methods`."""

from pathlib import Path

import click

from faultda.cli.common import data_dir_option, methods_option, metric_option, notify, show


@click.command()
@click.argument("configs", nargs=-1, required=True, metavar="CONFIG...")
@click.option("--out", default="results", metavar="DIR", show_default=True, help="Results folder.")
@data_dir_option
@click.option("--trials", type=click.IntRange(min=1), metavar="N", help="Trials a task.")
@click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", help="Workers.  [default: every core]"
)
@methods_option
@click.option("--tasks", metavar='"A->B,B->A"', help="Only these tasks.")
@click.option("--name", help="Folder inside --out.  [default: the config's file stem]")
@click.option("--rerun", multiple=True, metavar="METHOD", help="Compute this row's trials again.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on a Dask cluster: tcp://HOST:PORT.")
@metric_option
@click.option("--dry-run", is_flag=True, help="Check the config and files, and print the plan.")
def run(
    configs: tuple[str, ...],
    out: str,
    data_dir: str | None,
    trials: int | None,
    jobs: int | None,
    methods: str | None,
    tasks: str | None,
    name: str | None,
    rerun: tuple[str, ...],
    scheduler: str | None,
    metric: str | None,
    dry_run: bool,
) -> None:
    """Run an experiment and print its table.

    CONFIG is a YAML file, or the name of a shipped config such as demo or cwru_imbalanced.
    A folder of configs is a suite, such as open_world. Several configs, or a suite, end in one
    summary. Only trials that are not yet stored are computed.
    """
    from faultda.experiment.runner import RunOptions
    from faultda.experiment.scope import Scope
    from faultda.experiment.suite import planned_runs

    options = RunOptions(Path(out), name, Scope(trials, methods, tasks), rerun, jobs, scheduler)
    runs = planned_runs(configs, data_dir, None, options, notify)
    if dry_run:
        show("\n\n".join("\n".join(planned.rehearse()) for planned in runs))
        return
    snapshots = [planned.execute() for planned in runs]

    from faultda.report.layout import TableOptions
    from faultda.report.table import format_table
    from faultda.report.tabulation import tabulated

    results = [tabulated(s.name, [s], s.plan(), metric) for s in snapshots]
    show(format_table(results, TableOptions(summary=len(results) > 1), "text"))
    if failures := [planned.failure_report() for planned in runs if planned.failures]:
        notify("\n".join(failures))
        raise SystemExit(1)


@click.command()
@click.argument("names", nargs=-1)
def methods(names: tuple[str, ...]) -> None:
    """List methods and steps with their settings."""
    from faultda.core.names import find_name
    from faultda.core.settings import settings_help
    from faultda.features import STEPS
    from faultda.methods import find_method, method_names

    known = list(dict.fromkeys([*method_names(), *STEPS]))
    chosen = [find_name("method or step", name, known) for name in names] or known
    for name in (name for name in chosen if name in method_names()):
        show(f"{name} (method)\n{settings_help(find_method(name))}\n")
    for name in (name for name in chosen if name in STEPS):
        step = STEPS[name]
        show(f"{name} (step, learns from {step.learns_from})\n{settings_help(step)}\n")
