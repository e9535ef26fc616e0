"""`faultda report`: one HTML page that needs no other file."""

import base64
from collections.abc import Callable
from pathlib import Path

import yaml

from faultda.core.scalars import as_number
from faultda.report.figures.style import paper_style, render
from faultda.report.files import write_whole
from faultda.report.finding import default_baseline, finding
from faultda.report.gallery import Focus, Gallery, Recompute
from faultda.report.layout import class_grid, sampling_grid, summary_grid, task_grid
from faultda.report.render import without_repeats
from faultda.report.results import Results
from faultda.report.templates import template

_KINDS = ("averages", "tasks", "curves", "confusion", "tsne", "psffc")


def write_report(
    results: Results,
    focus: Focus,
    recompute: Recompute,
    baseline: str | None,
    notify: Callable[[str], None],
) -> Path:
    baseline = baseline or default_baseline(results)
    with paper_style():
        drawn = (
            Gallery(results, focus, recompute).figures(_KINDS, False, notify)
            if len(results.trials)
            else ()
        )
        figures = [
            (figure.get_suptitle(), base64.b64encode(render(figure, "svg")[0]).decode())
            for _, figure in drawn
        ]
    resolved = {
        row.name: [fit.model_dump(exclude={"key", "point"}) for fit in row.fits]
        for row in results.plan.variants[0].rows
    }
    page = template("report.html").render(
        results=results,
        finding=finding(results),
        summary=summary_grid(results, baseline),
        tables=[task_grid(results), class_grid(results)],
        figures=figures,
        sampling=sampling_grid(results),
        config=_as_yaml(_with_numbers(results.plan.config)),
        resolved=_as_yaml(resolved),
        rows_of=without_repeats,
    )
    return write_whole(results.folder / "report.html", page.encode())


def _as_yaml(value: object) -> str:
    return yaml.safe_dump(value, sort_keys=False, allow_unicode=True, default_flow_style=None)


def _with_numbers(value: object) -> object:
    """A config is stored as text. Only text that reads back alike becomes a number: not `007`."""
    if isinstance(value, dict):
        return {key: _with_numbers(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_numbers(item) for item in value]
    return as_number(value) if str(as_number(value)) == value else value
