"""How a text recording is laid out: its separator, decimal mark, header and first row."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from faultda.errors import InputError

WHITESPACE = " "
_NUMBER = re.compile(r"[-+]?((\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|nan|inf|infinity)", re.IGNORECASE)
_UNIT = re.compile(
    r"[(\[].*[)\]]|[mµμun]?(s|sec|g|v|m/s(\^?2|²)?)|seconds?|volts?|-|", re.IGNORECASE
)
_NO_VALUE = re.compile(r"#?n/?a|null|#\S+[!?]|err(or)?", re.IGNORECASE)
_RUN = 8  # this many like rows in succession are data, not preamble


@dataclass(frozen=True)
class Dialect:
    separator: str
    decimal: str

    def split(self, line: str) -> list[str]:
        if self.separator == WHITESPACE:
            return [cell.strip('"') for cell in line.split()]
        quoted = '"' in line
        cells = (
            next(csv.reader([line], delimiter=self.separator, skipinitialspace=True))
            if quoted
            else line.split(self.separator)
        )
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        return cells

    def shape(self, line: str) -> tuple[bool, ...]:
        """Which cells of the line are numbers."""
        return tuple(map(is_number, self.split(line)))


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    shape: tuple[bool, ...]
    first_row: int  #: index of the first line of samples
    names: list[str]


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def find_dialect(sample: Sequence[str]) -> Dialect:
    """The separator that finds most numbers in lines from the body of a file."""

    def numbers_found(separator: str) -> int:
        rows = [Dialect(separator, ".").shape(line) for line in sample]
        # A semicolon or tab with numbers on both sides wins over the commas inside them.
        clean = sum(all(row) for row in rows if len(row) > 1) > len(rows) / 2
        return sum(map(sum, rows)) + clean * 10**9 * (separator != ",")

    separator = max((";", "\t", "|", WHITESPACE, ","), key=numbers_found)
    cells = [cell for line in sample for cell in Dialect(separator, ".").split(line)]
    commas = sum("," in cell and is_number(cell) for cell in cells)
    points = sum("." in cell and is_number(cell) for cell in cells)
    return Dialect(separator, "," if commas > points else ".")


def find_layout(top: Sequence[str], sample: Sequence[str]) -> Layout:
    """`top` is the first lines of the file and `sample` some non-blank lines of its body."""
    dialect = find_dialect(sample)
    if dialect.separator == "," and _commas_are_decimal(top, sample):
        dialect = Dialect(";", ",")
    shapes = Counter(filter(any, map(dialect.shape, sample)))
    if not shapes:
        raise InputError(f"the file holds no rows of numbers; one line is {sample[-1][:60]!r}.")
    shape = shapes.most_common(1)[0][0]

    lines = [(index, line) for index, line in enumerate(top) if dialect.split(line)]
    fits = [dialect.shape(line) == shape for _, line in lines]
    start = next((i for i in range(len(fits)) if all(fits[i : i + _RUN])), None)
    if start is None and not lines:
        raise InputError(f"the first {len(top)} lines are blank.")
    if start is None:
        odd = next(line for (_, line), fit in zip(lines[::-1], fits[::-1], strict=True) if not fit)
        raise InputError(
            f"no rows of numbers start within the first {len(top)} lines; one is {odd[:60]!r}."
        )
    # Rows of numbers that run right up to one flawed row are samples too, and must not be lost.
    while start >= 2 and fits[start - 2] and _is_flawed_sample(dialect, lines, fits, start - 1):
        start -= 2
        while start and fits[start - 1]:
            start -= 1
    if start and _is_flawed_first_sample(dialect, lines, start - 1):
        start -= 1
    if _numbers_the_columns(dialect, lines[start][1], sample):
        start += 1
    above = [line for _, line in lines[:start]]
    return Layout(dialect, shape, lines[start][0], _names(dialect, above, shape))


def _is_flawed_sample(
    dialect: Dialect, lines: Sequence[tuple[int, str]], fits: Sequence[bool], index: int
) -> bool:
    partly_numbers = any(dialect.shape(lines[index][1]))
    after_a_run = index >= 2 and fits[index - 2]
    return partly_numbers or after_a_run


def _is_flawed_first_sample(dialect: Dialect, lines: Sequence[tuple[int, str]], index: int) -> bool:
    """Under a header, a row that starts as samples do is one, whatever is wrong with the rest."""
    line, following = lines[index][1], lines[index + 1][1]
    same_width = line.count(dialect.separator) == following.count(dialect.separator)
    under_words = index > 0 and not any(dialect.shape(lines[index - 1][1]))
    first = dialect.split(line)[0]
    starts_alike = is_number(first) or _NO_VALUE.fullmatch(first) is not None
    return same_width and under_words and starts_alike


def _numbers_the_columns(dialect: Dialect, line: str, sample: Sequence[str]) -> bool:
    """A first row of 0, 1, 2 or 1, 2, 3 above decimals is a header."""
    cells = dialect.split(line)
    counting = any(cells == [str(i + first) for i in range(len(cells))] for first in (0, 1))
    decimals = all(dialect.decimal in dialect.split(row)[-1] for row in sample[-_RUN:])
    return len(cells) > 1 and counting and decimals


def _commas_are_decimal(top: Sequence[str], sample: Sequence[str]) -> bool:
    """Whether lines such as `0,25` are one decimal number and not two whole ones."""
    split = [re.fullmatch(r"([-+]?\d+)(?:,(\d+(?:[eE][-+]?\d+)?))?", s.strip()) for s in sample]
    numbers = [match for match in split if match]
    pairs = [match.groups() for match in numbers if match[2]]
    if not pairs or any(re.fullmatch(r"\s*[-+]?\d+,-\d+\s*", line) for line in sample):
        return False
    if len(numbers) < 0.9 * len(sample):
        return False
    if any(whole == "-0" or re.match(r"0\d|\d+[eE]", part) for whole, part in pairs):
        return True
    firsts = [int(whole) for whole, _ in pairs]
    if firsts == sorted(set(firsts)) and len(firsts) > _RUN:
        return False
    words = [line for line in top[:50] if re.search(r"[^\W\d_]", line)]
    if words:
        return "," not in words[-1]
    raise InputError(
        f"a line such as {','.join(pairs[0])!r} is ambiguous: one number with a decimal comma, or "
        "two columns? Add a header row, or save with decimal points."
    )


def _names(dialect: Dialect, above: Sequence[str], shape: tuple[bool, ...]) -> list[str]:
    """Column names from the nearest header row that is not a row of units, else numbers."""
    numbers = [str(number) for number in range(1, len(shape) + 1)]
    for line in reversed(above[-3:]):
        line = line.lstrip("#%").strip(" ")
        cells = dialect.split(line)
        if len(shape) == 1:
            cells = [line.strip('";, \t')]
        elif dialect.separator == WHITESPACE and len(cells) != len(shape):
            cells = re.findall(r'"[^"]*"|\S+(?:\s[(\[][^)\]]*[)\]])?', line)
        if len(cells) >= len(shape) and not all(_UNIT.fullmatch(cell) for cell in cells):
            names = [cell.strip('"') or n for cell, n in zip(cells, numbers, strict=False)]
            return names if len(cells) == len(shape) or len(above) == 1 else numbers
    return numbers
