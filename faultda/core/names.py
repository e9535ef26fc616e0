"""When two pieces of text from a config or a manifest mean the same thing."""

import re
import unicodedata
from collections.abc import Iterable

from faultda.core.errors import unknown
from faultda.core.scalars import as_number


def folded(text: object) -> str:
    """Text without the differences of case, padding and Unicode form."""
    return unicodedata.normalize("NFKC", str(text)).strip().casefold()


def column_key(heading: str) -> str:
    """`Rate (Hz)`, `rate hz` and `RATE_HZ` all give `rate_hz`."""
    return re.sub(r"[\W_]+", "_", folded(heading)).strip("_")


def as_condition(value: object) -> object:
    """`1`, `1.0`, `1,0` and `"1"` are one condition; so are `High` and `high`."""
    text = folded(value)
    # A comma before exactly three digits may mark thousands, so it is left alone.
    return as_number(re.sub(r"^([-+]?\d+),(\d{1,2}|\d{4,})$", r"\1.\2", text))


def find_name(kind: str, name: object, choices: Iterable[str]) -> str:
    """The choice that `name` spells: exactly, else in another case, else as the same number."""
    options = list(choices)
    for form in (str, folded, as_condition):
        matches = [choice for choice in options if form(choice) == form(name)]
        if len(matches) == 1:
            return matches[0]
    raise unknown(kind, name, options)


def find_names(kind: str, names: str | Iterable[str], choices: Iterable[str]) -> list[str]:
    """The choices named in a list or a comma-separated text. A choice may hold commas itself."""
    options, found = list(choices), []
    for text in [names] if isinstance(names, str) else names:
        parts = text.split(",")
        while parts:
            known = {folded(option) for option in options}
            joined = (n for n in range(len(parts), 1, -1) if folded(",".join(parts[:n])) in known)
            size = next(joined, 1)
            found.append(find_name(kind, ",".join(parts[:size]).strip(), options))
            parts = parts[size:]
    return found
