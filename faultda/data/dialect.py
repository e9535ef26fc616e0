"""How a text recording is laid out: its separator, decimal mark, header and first row."""

import csv
import operator
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from faultda.core.errors import InputError

WHITESPACE = " "
_NUMBER = re.compile(r"[-+]?((\d+\.?\d*|\d*[.,]\d+)(e[-+]?\d+)?|nan|inf|infinity)", re.IGNORECASE)
_UNIT = re.compile(
    r"[(\[].*[)\]]|[mµμun]?(s|sec|g|v|m/s(\^?2|²)?)|seconds?|volts?|-|", re.IGNORECASE
)
_SPOILT_NUMBER = re.compile(r"|#?n/?a|null|#\S+[!?]|err(or)?|\(\d+[.,]\d+\)", re.IGNORECASE)
_RUN = 8  # this many like rows in succession are data, not preamble


@dataclass(frozen=True)
class Dialect:
    separator: str
    decimal: str

    def split(self, line: str) -> list[str]:
        if self.separator == WHITESPACE:
            return [cell.strip('"') for cell in re.findall(r'"[^"]*"|\S+', line)]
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

    def numbers_found(separator: str) -> tuple[bool, int, int]:
        rows = [Dialect(separator, ".").split(line) for line in sample]
        numbers = [cell for row in rows for cell in row if is_number(cell)]
        # Any other separator with numbers on both sides wins over the commas inside them.
        clean = sum(all(map(is_number, row)) for row in rows if len(row) > 1) > len(rows) / 2
        return clean and separator != ",", len(numbers), sum(map(len, numbers))

    separator = max((";", "\t", "|", ",", WHITESPACE), key=numbers_found)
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
    # Where a column is often flawed, it must still count as one of numbers.
    usual = [shape for shape, count in shapes.most_common() if count >= max(shapes.values()) / 4]
    shape = max(usual, key=sum)

    lines = [(index, line) for index, line in enumerate(top) if dialect.split(line)]
    fits = [_has_the_numbers(dialect.shape(line), shape) for _, line in lines]
    start = next((i for i in range(len(fits)) if all(fits[i : i + _RUN])), None)
    if start is None and not lines:
        raise InputError(f"the first {len(top)} lines are blank.")
    if start is None:
        odd = next(line for (_, line), fit in zip(lines[::-1], fits[::-1], strict=True) if not fit)
        raise InputError(
            f"no rows of numbers start within the first {len(top)} lines; one is {odd[:60]!r}."
        )
    if sum(fits[:start]) > max(_RUN, start / 4):
        start = fits.index(True)  # too many to be preamble: samples, with flawed ones among them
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


def _has_the_numbers(row: tuple[bool, ...], shape: tuple[bool, ...]) -> bool:
    """Other cells may hold anything: some oscilloscopes put settings beside the first samples."""
    return len(row) == len(shape) and all(map(operator.ge, row, shape))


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
    starts_alike = is_number(first) or _SPOILT_NUMBER.fullmatch(first) is not None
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
    if firsts == sorted(firsts) and len(set(firsts)) > 2:
        return False
    # A header says how many columns there are, but a title such as `Logger started` does not.
    words = [line for line in top[:50] if re.search(r"[^\W\d_]", line)]
    header = re.sub(r"\s*[(\[].*?[)\]]", "", words[-1]).strip() if words else " "
    if "," in header or " " not in header:
        return "," not in header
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
            if len(cells) != len(shape):
                continue
        # Instruments name further columns, such as Comment, that they leave empty.
        named = [cell.strip('"') for cell in cells[: len(shape)]]
        units = [bool(_UNIT.fullmatch(cell)) for cell in named]
        if len(named) < len(shape) or any(map(is_number, cells)) or all(units):
            continue
        if not (any(units) and all(named) and _is_under_names(dialect, above, line)):
            return [name or number for name, number in zip(named, numbers, strict=True)]
    return numbers


def _is_under_names(dialect: Dialect, above: Sequence[str], line: str) -> bool:
    """Whether `line` stands right under a row of as many names, and so holds their units."""
    if len(above) < 2 or line.strip() != above[-1].strip():
        return False
    upper = dialect.shape(above[-2])
    return len(upper) == len(dialect.split(line)) > 1 and not any(upper)
