"""Units as people and instruments write them, and the one that each quantity is brought to."""

import re
from collections.abc import Iterable

from faultda.core.names import folded

_G = 9.80665  # in m/s²
_METRES = {"m": 1, "cm": 1e-2, "mm": 1e-3, "um": 1e-6, "nm": 1e-9, "in": 0.0254, "ft": 0.3048}
#: Each unit with the standard one of its quantity, and its size in that.
_UNITS = {
    **{f"{name}/s2": ("g", size / _G) for name, size in _METRES.items()},
    **{f"{name}/s": ("mm/s", size * 1e3) for name, size in _METRES.items()},
    **{name: ("µm", size * 1e6) for name, size in _METRES.items()},
    **dict.fromkeys(["g", "gn", "gs", "g's"], ("g", 1.0)),
    **dict.fromkeys(["mps2", "ms2", "mss"], ("g", 1 / _G)),
    **dict.fromkeys(["v", "volt", "volts"], ("V", 1.0)),
    **dict.fromkeys(["mil", "mils"], ("µm", 25.4)),
    "mg": ("g", 1e-3),
    "ug": ("g", 1e-6),
    "gal": ("g", 1e-2 / _G),
    "ips": ("mm/s", 25.4),
    "mv": ("V", 1e-3),
    "uv": ("V", 1e-6),
    "min": ("s", 60.0),
    "s": ("s", 1.0),
    "ms": ("s", 1e-3),
    "us": ("s", 1e-6),
    "ns": ("s", 1e-9),
}
_SPELLINGS = (
    (r"[\s^*·.()\[\]{}]|[-_ ]?(pk|peak)$", ""),
    ("μ|micro", "u"),
    ("milli", "m"),
    ("met(er|re)s?", "m"),
    ("inch(es)?", "in"),
    ("minutes?", "min"),
    ("sec(ond)?s?|秒", "s"),
    ("_?per_?|_", "/"),
    ("/s/s$|s[-−]2$", "/s2"),
    ("s[-−]1$", "/s"),
)
_IN_BRACKETS = re.compile(r"[(\[]([^()\[\]]+)[)\]]")
_AT_THE_END = re.compile(
    r"(?:[_ /]|^(?=sec|mi)|(?<=time)(?=[mu]s))"
    r"(m?g|m?m[/_]s\^?2?|mps2|ms2|mss|[muμn]?s|m?sec|(?:milli|micro)?(?:seconds?|s)|mv)$"
)
_STATEMENT = re.compile(
    r"""
    (?: ^[#%\s"]* | [,;{][\s"]* (?=\w+"?\s*[:=]) )            # first, or as `, unit=g`
    (?: (?:meta|info|header|settings|config|param|attr)\w*\. )?  # in a struct of settings
    (?: [yv][ _]? | vertical\s | eng\w*\s | data[ _] )?
    (?: units? | eu | einheit | 单位 ) (?: [ _](?:label|string) )?
    [\s":=,;]+ ([^\t,;"}]+)
    """,
    re.VERBOSE,
)


def standard(unit: str) -> tuple[str, float] | None:
    """`m/s²` gives `("g", 0.102)`. None for a unit that is not converted."""
    key = folded(unit)
    for spelling, plain in _SPELLINGS:
        key = re.sub(spelling, plain, key)
    return _UNITS.get(key)


def unit_in_name(name: str) -> str:
    """As in `Accel (g)`, `Beschl. [m/s²]`, `time_ms`."""
    found = _IN_BRACKETS.findall(name)[::-1] + _AT_THE_END.findall(folded(name))
    return next(filter(standard, found), "")


def stated_unit(statements: Iterable[str]) -> str:
    """From header lines or properties such as `Unit: g`, unless they disagree."""
    found = {match[1].strip() for s in statements if (match := _STATEMENT.search(folded(s)))}
    return found.pop() if len(found) == 1 else ""
