"""Between config text, Python values and the plain data that JSON can hold."""

import re
from collections.abc import Mapping
from typing import Any

_WHOLE = re.compile(r"[-+]?\d+")
_DECIMAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def as_number(value: Any) -> Any:
    """The number that a text spells (`1e-3` too); anything else comes back as it is."""
    if isinstance(value, str) and _DECIMAL.fullmatch(value):
        return int(value) if _WHOLE.fullmatch(value) else float(value)
    return value


def as_plain_value(value: Any) -> Any:
    """Config text as numbers and booleans, where no declaration says what is meant."""
    if isinstance(value, list):
        return [as_plain_value(item) for item in value]
    if isinstance(value, dict):
        return {key: as_plain_value(item) for key, item in value.items()}
    if isinstance(value, str) and value.lower() in ("true", "false"):
        return value.lower() == "true"
    return as_number(value)


def as_json_data(value: Any) -> Any:
    """A copy with text for keys, lists for arrays, and the text of whatever JSON cannot hold."""
    if hasattr(value, "tolist") and not isinstance(value, type):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): as_json_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [as_json_data(item) for item in value]
    if value is None or isinstance(value, bool | int | float):
        return value
    return re.sub(r" at 0x\w+", "", str(value))
