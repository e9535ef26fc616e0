"""Grids as text, Markdown and LaTeX. A name stays text in each."""

import re
import textwrap
import unicodedata
from collections.abc import Callable, Iterator, Sequence

from tabulate import tabulate

from faultda.core.text import one_line
from faultda.report.layout import ABSENT, Grid

TEXT_WIDTH = 100
_NAME_WIDTH = 44


def _greek_command(letter: str) -> str:
    name = unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    return f"$\\{name.capitalize() if letter.isupper() else name}$"


_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    | {char: f"{{{char}}}" for char in "[]*`"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        "→": r"$\rightarrow$",
        "−": "$-$",
        "ℓ": r"$\ell$",
        "²": "$^2$",
    }
    | {letter: _greek_command(letter) for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"}
)


def as_text(grid: Grid) -> str:
    """Columns that would pass the width continue in a further block."""
    rows = [[one_line(cell) for cell in row] for row in without_repeats(grid)]
    header = [one_line(cell) for cell in grid.header]
    widths = [max(map(len, column)) + 2 for column in zip(header, *rows, strict=True)]
    widths = [min(max(w, len(h) + 4), _NAME_WIDTH + 2) for w, h in zip(widths, header, strict=True)]
    blocks = [_wrapped(grid.title)]
    for columns in _column_groups(widths, grid.label_columns):
        blocks.append(
            tabulate(
                [[textwrap.fill(row[c], _NAME_WIDTH) for c in columns] for row in rows],
                [header[c] for c in columns],
                colalign=_alignment(grid, columns) if rows else None,
                disable_numparse=True,
            )
        )
    return "\n\n".join(blocks)


def _column_groups(widths: Sequence[int], labels: int) -> Iterator[list[int]]:
    group = list(range(labels))
    for column in range(labels, len(widths)):
        if len(group) > labels and sum(widths[c] for c in [*group, column]) - 2 > TEXT_WIDTH:
            yield group
            group = list(range(labels))
        group.append(column)
    yield group


def _alignment(grid: Grid, columns: Sequence[int]) -> list[str]:
    return ["left" if column < grid.label_columns else "right" for column in columns]


def _wrapped(text: str) -> str:
    return textwrap.fill(one_line(text), TEXT_WIDTH, break_on_hyphens=False)


def without_repeats(grid: Grid) -> list[list[str]]:
    """Rows whose leading names are blank where they repeat those above."""
    rows = [list(row) for row in grid.rows]
    for row, above in zip(rows[1:], grid.rows, strict=False):
        for column in range(grid.label_columns - 1):
            if row[column] != above[column]:
                break
            row[column] = ""
    return rows


def _markdown(text: str) -> str:
    special = r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])|^#"
    return re.sub(special, r"\\\g<0>", one_line(text))


def _latex(text: str) -> str:
    return "--" if text == ABSENT else one_line(text).translate(_LATEX)


def _styled(grid: Grid, escape: Callable[[str], str], bold: str) -> list[list[str]]:
    return [
        [
            bold.format(escape(cell)) if (r, c) in grid.best else escape(cell)
            for c, cell in enumerate(row)
        ]
        for r, row in enumerate(without_repeats(grid))
    ]


def as_markdown(grid: Grid) -> str:
    table = tabulate(
        _styled(grid, _markdown, "**{}**"),
        [_markdown(cell) for cell in grid.header],
        tablefmt="pipe",
        colalign=_alignment(grid, range(len(grid.header))) if grid.rows else None,
        disable_numparse=True,
    )
    return f"{_markdown(grid.title)}\n\n{table}"


def as_latex(grid: Grid) -> str:
    """A tabular for the booktabs package, under its title."""
    lines = [" & ".join(map(_latex, grid.header)) + r" \\"]
    for place, row in enumerate(_styled(grid, _latex, r"\textbf{{{}}}")):
        if place == 0 or (grid.label_columns > 1 and row[0]):
            lines.append(r"\midrule")
        lines.append(" & ".join(row) + r" \\")
    columns = "".join(side[0] for side in _alignment(grid, range(len(grid.header))))
    opening = [rf"\noindent {_latex(grid.title)}", "", rf"\noindent\begin{{tabular}}{{{columns}}}"]
    return "\n".join([*opening, r"\toprule", *lines, r"\bottomrule", r"\end{tabular}"])


#: For each format, how it draws a grid and how it draws a note.
RENDERERS: dict[str, tuple[Callable[[Grid], str], Callable[[str], str]]] = {
    "text": (as_text, _wrapped),
    "markdown": (as_markdown, _markdown),
    "latex": (as_latex, lambda note: rf"\noindent{{\footnotesize {_latex(note)}\par}}"),
}
