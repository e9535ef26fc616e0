"""The look that all figures share, and how they are written out."""

import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.figure import Figure

from faultda.core.text import one_line
from faultda.protocols.metrics import METRICS

#: Okabe and Ito's palette, which survives colour blindness; shapes tell further series apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = "os^Dv<>PX*hp"
GREY = "#666666"
CHARACTER_INCHES = 0.075
_CJK_FONTS = ("Noto Sans CJK SC", "Microsoft YaHei", "PingFang SC", "WenQuanYi Zen Hei")


@contextmanager
def paper_style() -> Iterator[None]:
    installed = set(font_manager.get_font_names())
    settings: Any = {
        "font.family": [
            "DejaVu Sans",
            *(font for font in _CJK_FONTS if font in installed),
            "sans-serif",
        ],
        "font.size": 9,
        "axes.titlesize": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "grid.color": "#e4e4e4",
        "legend.frameon": False,
        # A dollar sign in a name from a config is a dollar sign.
        "text.parse_math": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "faultda",
        "pdf.fonttype": 42,
    }
    with mpl.rc_context(settings):
        yield


def series_style(index: int) -> dict[str, Any]:
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}


def label(text: object, most: int = 48) -> str:
    line = one_line(str(text))
    return line if len(line) <= most else f"{line[: most // 2]}…{line[1 - most // 2 :]}"


def metric_label(metric: str) -> str:
    return f"{METRICS[metric].title} (%)"


def label_inches(texts: Sequence[object]) -> float:
    return CHARACTER_INCHES * max(len(label(text)) for text in texts)


def new_figure(width: float, height: float, title: str) -> Figure:
    figure = Figure(figsize=(width, height), layout="constrained")
    figure.suptitle(textwrap.fill(one_line(title), int(width * 11)), fontsize=10)
    return figure


def add_legend(figure: Figure, handles: Sequence[Any], names: Sequence[str]) -> None:
    """At the right, in a figure widened to hold it."""
    per_column = max(int(figure.get_figheight() / 0.2) - 4, 1)
    columns = -(-len(names) // per_column)
    figure.set_figwidth(figure.get_figwidth() + columns * (label_inches(names) + 0.6))
    figure.legend(handles, list(map(label, names)), loc="outside right center", ncols=columns)


def render(figure: Figure, form: str, notes: Sequence[str] = ()) -> tuple[bytes, bool]:
    """The file's bytes with `notes` below, and whether any character lacked a font."""
    if notes:
        width = int(figure.get_figwidth() * 17)
        text = "\n".join(textwrap.fill(one_line(note), width) for note in notes)
        footer = figure.text(0.01, -0.005, text, va="top", fontsize=6.5, color=GREY, in_layout=True)
    buffer = io.BytesIO()
    with warnings.catch_warnings(record=True, action="always") as caught:
        figure.savefig(buffer, format=form, dpi=200, bbox_inches="tight" if notes else None)
    if notes:
        footer.remove()
    lacking = form != "svg" and any("Glyph" in str(warning.message) for warning in caught)
    return buffer.getvalue(), lacking
