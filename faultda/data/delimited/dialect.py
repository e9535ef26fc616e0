"""How the rows of a text recording are written: their separator and decimal mark."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass

from faultda.core.errors import InputError

WHITESPACE = " "
_SEPARATORS = (";", "\t", "|", ",", WHITESPACE)
NUMBER = re.compile(r"[-+]?((\d*[.,]\d+|\d+\.?)(e[-+]?\d+)?|nan|inf|infinity)", re.IGNORECASE)
#: The time of day at the end of a timestamp, or a duration such as MATLAB's `0.25 sec`. Its groups
#: are RE2's too.
CLOCK = (
    r"(?:(?:(?P<h>\d+):)?(?P<m>\d+):|^)(?P<s>\d+(?:[.,]\d+)?(?:e-\d+)?)"
    r"\s*(?:s|sec|[AP]M|Z|[-+]\d\d:?\d\d)?$"
)
#: Cells whose spaces part no columns: `14 Mar 2026 10:30`, `0.25 sec`, and `1 250` after a `;`.
_SPACED_CELL = re.compile(
    r"(\d\d?\.? [^\W\d]{3,9}\.?|[^\W\d]{3,9} +\d\d?) \d{4} (?=\d+:)"
    r"|\d (s|sec)(?=[,;\t])|(?<=;)-?\d{1,3}( \d{3})+"
)
_COMMENT = re.compile(r"(?<=[\d,;])\s*#\s.*|(?<=\d)\s+#[^\W\d_A-Z].*")
_PLAIN = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | str.maketrans(
    "−\u00a0\u202f\u3000", "-   ", "\ufeff\u200b\x1a"
)


@dataclass(frozen=True)
class Dialect:
    separator: str
    decimal: str

    def split(self, line: str) -> list[str]:
        """The cells, without a closing comment or the empty cells at the end."""
        if "#" in line:
            line = _COMMENT.sub("", line)
        if self.separator == WHITESPACE:
            return [cell.strip('"') for cell in re.findall(r'"[^"]*"|\S+', line)]
        cells = (
            next(csv.reader([line], delimiter=self.separator, skipinitialspace=True))
            if '"' in line
            else line.split(self.separator)
        )
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        return cells


def plain(text: str) -> str:
    """With full-width and typographic characters as their ASCII forms."""
    return text if text.isascii() else text.translate(_PLAIN)


def is_number(cell: str) -> bool:
    return NUMBER.fullmatch(cell) is not None


def as_float(cell: str) -> float:
    return float(cell.replace(",", "."))


def is_time(cell: str) -> bool:
    return not is_number(cell) and re.search(CLOCK, cell) is not None


def time_of_day(cell: str) -> float | None:
    """In seconds."""
    time = re.search(CLOCK, cell)
    if time is None:
        return None
    return 3600 * int(time["h"] or 0) + 60 * int(time["m"] or 0) + as_float(time["s"])


def find_dialect(sample: Sequence[str], top: Sequence[str] = ()) -> Dialect:
    """The separator that finds most numbers in `sample`, some lines from the body of a file."""

    unspaced = [_SPACED_CELL.sub(lambda cell: cell[0].replace(" ", ""), line) for line in sample]

    def numbers_found(separator: str) -> tuple[bool, int, int]:
        rows = [Dialect(separator, ".").split(line) for line in unspaced]
        numbers = [[cell for cell in row if is_number(cell)] for row in rows]
        # Any other separator with numbers on both sides wins over the commas inside them.
        clean = sum(1 < len(row) == len(own) for row, own in zip(rows, numbers, strict=True))
        beats_commas = clean > len(rows) / 2 and separator != ","
        return beats_commas, sum(map(len, numbers)), sum(len(n) for own in numbers for n in own)

    body = "".join(sample)
    separator = max((s for s in _SEPARATORS if s == ";" or s in body), key=numbers_found)
    if separator == "," and _commas_are_decimal(top, sample):
        return Dialect(";", ",")
    cells = [cell for line in sample for cell in Dialect(separator, ".").split(line)]
    commas = sum("," in cell and is_number(cell) for cell in cells)
    points = sum("." in cell and is_number(cell) for cell in cells)
    return Dialect(separator, "," if commas > points else ".")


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
