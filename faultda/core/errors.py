"""What faultda raises, and the wording its messages share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """A mistake in the call, the config or the data. The message says how to mend it."""


class MissingExtra(InputError):
    """An optional part of faultda is not installed. A suite goes on without it."""


class TrialsFailed(RuntimeError):
    """Some trials of a run failed. All the others are stored."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place` (a file, a key) before the message of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        error.args = (f"{place}: {error}",)
        raise


def listing(names: Iterable[object], most: int = 30) -> str:
    texts = [str(name) for name in names]
    rest = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def unknown(kind: str, name: object, choices: Iterable[object]) -> InputError:
    """The error for a name that is not among the choices, with its near miss."""
    by_lower_case = {str(choice).lower(): str(choice) for choice in choices}
    near = get_close_matches(str(name).lower(), by_lower_case, n=1)
    hint = f" Did you mean '{by_lower_case[near[0]]}'?" if near else ""
    valid = listing(dict.fromkeys(by_lower_case.values())) or "there are none"
    return InputError(f"unknown {kind} '{name}'.{hint} Valid choices: {valid}.")
