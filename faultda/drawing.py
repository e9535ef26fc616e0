"""Figures and pages of stored results. Where one needs a trial's windows, the trial is replayed."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from faultda.core.names import find_names
from faultda.experiment.store import Snapshot
from faultda.experiment.stored_plan import TrialKey
from faultda.report import FIGURE_FORMATS, FIGURE_KINDS
from faultda.report.figures.ranks import ranks_figure
from faultda.report.figures.style import paper_style
from faultda.report.files import write_figures
from faultda.report.gallery import Focus, Gallery, Recompute
from faultda.report.loading import Paths, View, load_results
from faultda.report.page import write_report
from faultda.report.summary import Summary

if TYPE_CHECKING:
    from faultda.experiment.replay import Replay

_log = logging.getLogger("faultda")


def plot(
    results: Paths,
    kind: str | Sequence[str] = (),
    format: str | Sequence[str] = "png",
    *,
    out: str | Path | None = None,
    metric: str | None = None,
    methods: str | Sequence[str] | None = None,
    focus: str | None = None,
    task: str | None = None,
    label: str | None = None,
    data_dir: str | None = None,
    notify: Callable[[str], None] = _log.warning,
) -> list[Path]:
    """Write figures as `faultda plot` does, and give their paths."""
    asked = find_names("kind", kind, FIGURE_KINDS)
    forms = find_names("format", format, FIGURE_FORMATS)
    experiments = load_results(results, View(metric, methods, by_name="ranks" in asked))
    kinds, several = asked or list(FIGURE_KINDS), len(experiments) > 1
    paths: list[Path] = []
    with paper_style():
        # The ranks of several experiments are one figure, which belongs to none of them.
        if several and "ranks" in asked:
            summary, folder = Summary.of(experiments), experiments[0].folder.parent / "figures"
            drawn = [("ranks", ranks_figure(summary))]
            paths += write_figures(drawn, summary.notes, forms, Path(out or folder), notify)
            kinds.remove("ranks")
        for found in experiments if kinds else ():
            folder = Path(out, found.name * several) if out else found.folder / "figures"
            gallery = Gallery(found, Focus(focus, task, label), _replayer(data_dir))
            figures = gallery.figures(kinds, bool(asked) and not several, notify)
            paths += write_figures(figures, found.notes, forms, folder, notify)
    return paths


def write_reports(
    results: Paths,
    *,
    metric: str | None,
    methods: str | None,
    baseline: str | None,
    focus: str | None,
    data_dir: str | None,
    notify: Callable[[str], None],
) -> list[Path]:
    return [
        write_report(found, Focus(focus), _replayer(data_dir), baseline, notify)
        for found in load_results(results, View(metric, methods))
    ]


def _replayer(data_dir: str | None) -> Recompute:
    def replay(stores: Sequence[Snapshot], key: TrialKey) -> "Replay":
        from faultda.experiment.replay import Replay

        return Replay(stores, key, data_dir)

    return replay
