"""Whether a rate that a file mentions is that of its samples, by the words around it.

`Original sample rate` and `GPS data rate` are not. Such words cannot all be listed, so those that
leave the meaning as it is are listed, and any other makes the rate be passed over.
"""

import re

#: These say nothing, so the word before them decides: `tacho channel`, `vibration data`.
_EMPTY = re.compile(r"(channel|sensor|signal|data|sample|input)s?|the|an?|is|are|was|were|value")
_SAME_MEANING = re.compile(
    r"acc(el\w*)?|vib(ration)?s?|bearing|audio|analog|ai|daq(mx)?|ni|wf|wave(form)?|scope|logger"
    r"|device|record(ed|ing)?|measure(d|ment)|acquisition|acquired|file|time|x|actual|effective"
    r"|nominal|final|new|output|(re|down)sampled|with|at|and|of|using|sig|meta|info|\w*\d\w*"
)
_OTHER_STAGE = re.compile(r"(?<![a-z])(orig|before|prior|max|min(imum)?\b|native)")
#: The end of another setting on the same line: `end=fan`, `1797 rpm`.
_EARLIER_SETTING = re.compile(r".*(=\s*\S+|\d\s?(rpm|k?hz|hp|nm|samples|s|g)\b)")
_DECIMATED = re.compile(
    r"(decimat|(down|sub).?sampl)[a-z]*([ _](factor|ratio|by))*[\s:=,;x]+([2-9]|[1-9]\d)\b"
)


def foreign_words(before: str, suffix: str, after: str) -> set[str] | None:
    """Those that must be in a channel's name for the rate to be its own; None if it is no one's.

    In `tacho fs_raw: 500 (max)`, `before` is `tacho `, `suffix` is `_raw` and `after` is ` (max)`.
    """
    clause = _EARLIER_SETTING.sub("", re.split(r"[,;:|\t]", before)[-1])
    remark = after if re.match(r"[ (\[]+[^:=]*$", after) else ""
    if _OTHER_STAGE.search(f"{clause} {suffix} {re.split('[,;)]', remark)[0]}"):
        return None
    leading = _telling(re.split(r"[^\w -]", clause)[-1])[-1:]
    return {word for word in leading + _telling(suffix) if not _SAME_MEANING.fullmatch(word)}


def is_decimation(text: str) -> bool:
    """Beside `Decimation: 4`, a rate may be the one before or the one after."""
    return bool(_DECIMATED.search(text))


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text)


def _telling(text: str) -> list[str]:
    return [word for word in words(text) if not _EMPTY.fullmatch(word)]
