"""The sampling rate that a header, a variable or a property states."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from faultda.core.errors import InputError
from faultda.core.names import folded
from faultda.data.qualifiers import foreign_words, is_decimation, words
from faultda.data.units import standard

TOLERANCE = 0.01  #: rates that differ by less agree
#: A bare number under this is no sampling rate: `fs` and `rate` also name shaft frequencies.
SLOWEST_HZ = 250

_RATE_KEYS = (
    r"sampl(e|ed|es|ing)?[ _-]?(rate|freq[a-z]*\.?|at|per[ _]sec[a-z]*)|samp[ _]?(rate|freq)"
    r"|(scan|acquisition|data)[ _]?(rate|freq[a-z]*)|abtast(rate|frequenz)|采样频?率"
    r"|fréquence.d.échantillonnage|((re|down|up)sampled|decimated)[ _](to|at)"
    r"|f_?s|sr|srate|sfreq|odr"
)
_STEP_KEYS = (
    r"sampl(e|ing)[ _-]?(interval|period|cycle|time)|delta[ _]?[xt]|time[ _]?(step|increment)"
    r"|x[ _]?increment|tinterval|abtastintervall|采样间隔|dt|ts"
)
_UNIT = (
    r"[km]?hz|[km]?s(?:a|amples)?/s(?:ec)?(?:/ch)?|k?sps"
    r"|(?:milli|micro|[muμn])?s(?:ec(?:onds?)?)?"
)
_STATEMENT = re.compile(
    rf"""
    (?: (?<![a-z]) (?: (?P<rate>{_RATE_KEYS}) | (?P<step>{_STEP_KEYS}) )
      | ^\W* (?P<bare>rate)                               # but not `baud rate`
      | (?: ^\W* | \. ) (?P<increment>increment|delta) )
    (?: [ _(\[/]+ (?:in\s)? (?P<before>{_UNIT}) \b [)\]]?  # `rate (kHz)`
      | (?P<suffix>_\w+) | \s (?:per\schannel|ch\d+) )?   # `fs_vibration`
    [\s:=,;|"']+
    (?: (?P<grouped> [1-9]\d? (?:[,.' ]\d{{3}})+ | [1-9]\d\d [,' ]\d{{3}} )  # `25,600`
        (?! [\d.e] )
      | (?P<number>\d+(?:[.,]\d+)?(?:e[-+]?\d+)?) )
    (?! [\d:/-] | [.,]\d+\s?m?[vg]\b | \s?m?[vg]\b )       # a date, or a full scale
    (?: [\s,;|"(\[]* (?P<after>{_UNIT}|k) (?![a-z]) )?
    """,
    re.VERBOSE,
)


class Rate(NamedTuple):
    hz: float
    source: str  #: for messages: "its header", "its time column"
    sure: bool = True  #: False where it rests on an assumption, which `source` then names
    binding: bool = False  #: a field of the format itself, which nothing may contradict

    def agrees_with(self, hz: float) -> bool:
        return abs(self.hz / hz - 1) <= TOLERANCE


class _Mention(NamedTuple):
    lead: str  #: the text before its number, which may name the channel that it is for
    foreign: set[str]  #: words that make it the rate of something else, unless of that name
    rate: Rate


def agreed_rate(rates: Sequence[Rate]) -> Rate:
    if not rates:
        raise InputError(
            "the file states no sampling rate that is plainly this channel's, and none is "
            "assumed. Give it with --rate, or in the manifest's column rate_hz."
        )
    if dispute(rates):
        raise InputError(
            f"{dispute(rates)}. Give the right one with --rate, or as rate_hz in the manifest."
        )
    return rates[0]


def dispute(rates: Sequence[Rate]) -> str:
    """What the file says, if it contradicts itself."""
    if all(rate.agrees_with(rates[0].hz) for rate in rates):
        return ""
    return " but ".join(f"{rate.source} gives {rate.hz:.7g} Hz" for rate in rates[:2])


def contradictions(given_hz: float, rates: Sequence[Rate]) -> Iterator[str]:
    """What the user gives prevails, except over a field of the format itself."""
    for rate in (rate for rate in rates if given_hz and not rate.agrees_with(given_hz)):
        if rate.binding:
            raise InputError(f"the file's header says {rate.hz:g} Hz, not {given_hz:g} Hz.")
        yield f"{rate.source} gives {rate.hz:.6g} Hz, but {given_hz:g} Hz is used."


def from_step(seconds: float) -> float:
    """Files round the step: 1.52588e-05 s stands for 65,536 Hz, and 0.000977 s for 1,024."""
    return float(round(1 / seconds)) if seconds <= 1e-3 else float(f"{1 / seconds:.6g}")


def header_rate(step_seconds: float) -> Rate | None:
    """From a format's own field, in which 1 is what a writer leaves when it knows no step."""
    known = step_seconds > 0 and step_seconds != 1
    return Rate(from_step(step_seconds), "its header", binding=True) if known else None


def stated_rate(statements: tuple[str, ...], channel: str) -> Rate | None:
    """From texts such as `Sample rate: 25.6 kHz` or `dt=1e-4`. None if they disagree."""
    in_name = set(words(folded(channel)))
    found = [(lead, rate) for lead, foreign, rate in _rates(statements) if foreign <= in_name]
    name = re.compile(rf"(?<![^\W_]){re.escape(folded(channel))}(?![^\W_])")
    own = [rate for lead, rate in found if not channel.isdigit() and name.search(lead)]
    rates = own or [rate for _, rate in found if rate.sure] or [rate for _, rate in found]
    return rates[0] if rates and not dispute(rates) else None


@lru_cache(maxsize=64)
def _rates(statements: tuple[str, ...]) -> list[_Mention]:
    found = [mention for statement in statements for mention in _rates_in(statement)]
    decimated = any(is_decimation(folded(statement[:1000])) for statement in statements)
    return [] if decimated else found


def _rates_in(statement: str) -> Iterator[_Mention]:
    text = folded(statement[:1000])
    for match in _STATEMENT.finditer(text):
        digits = "grouped" if match["grouped"] else "number"
        unit = match["before"] or match["after"] or ""
        # The unit outranks the name: some instruments write `Sampling rate: 50 us`.
        quantity, seconds = standard(unit) or ("", 1.0)
        is_step = quantity == "s" or (not unit and (match["step"] or match["increment"]))
        scale = seconds if is_step else {"k": 1e3, "m": 1e6}.get(unit[:1], 1)
        # `25,600 Hz` has a mark of thousands, and `25,600 kHz` a decimal one.
        grouped = match["grouped"] and ((scale == 1 and not is_step) or len(match[digits]) > 7)
        plain = re.sub(r"\D" if grouped else "[' ]", "", match[digits])
        value = float(plain.replace(",", ".")) * scale
        if not 1e-12 < value < 1e12:
            continue
        hz = from_step(value) if is_step else value
        # A slow rate needs its unit and its full name; `sampling time` may be the duration.
        key = match["rate"] or match["step"] or ""
        spelt_out = len(key) > 3 and not key.endswith("time")
        before = text[: match.start()] if key else ""
        foreign = foreign_words(before, match["suffix"] or "", text[match.end() :])
        if foreign is not None and (hz >= SLOWEST_HZ or (unit and spelt_out and hz > 1)):
            sure = not (grouped or (match["bare"] and not unit))
            quoted = " ".join(statement.split())[:60]
            source = f"its '{quoted}'" + ("" if sure else f", read as {hz:g} Hz")
            yield _Mention(text[: match.start(digits)], foreign, Rate(hz, source, sure))
