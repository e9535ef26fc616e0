"""Writing figures and pages to disk."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from faultda.core.files import written_whole
from faultda.report.figures.style import render


def write_figures(
    drawn: Iterable[tuple[str, Figure]],
    notes: Sequence[str],
    forms: Collection[str],
    folder: Path,
    notify: Callable[[str], None],
) -> Iterator[Path]:
    for name, figure in drawn:
        for form in forms:
            content, lacks_font = render(figure, form, notes)
            folder.mkdir(parents=True, exist_ok=True)
            yield write_whole(folder / f"{name}.{form}", content)
            if lacks_font:
                notify(f"{name}.{form}: no installed font has all its characters; SVG keeps them.")


def write_whole(path: Path, content: bytes) -> Path:
    with written_whole(path) as partial:
        partial.write_bytes(content)
    return path
