"""When a recording was made, from its manifest or its name."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import PurePath

from faultda.data.catalog import Recording

_CLOCK = r"(?:[-._T ]*(?P<hour>\d\d)[-._:h]?(?P<minute>\d\d)(?:[-._:m]?(?P<second>\d\d))?)?(?!\d)"
#: With slashes and the year last, nothing says whether the day or the month comes first.
_STAMPS = (
    rf"(?<!\d)(?P<year>(19|20)\d\d)([-._/]?)(?P<month>\d\d)\3(?P<day>\d\d){_CLOCK}",
    rf"(?<!\d)(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>(19|20)\d\d){_CLOCK}",
)


def time_of(recording: Recording) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(recording.time)
    if re.fullmatch(r"[12]\d{9}(\.\d*)?", recording.time):  # seconds of Unix time
        return datetime(1970, 1, 1) + timedelta(seconds=float(recording.time))
    text = re.sub(r" (\d):", r" 0\1:", recording.time) or PurePath(recording.name).name
    for stamp in filter(None, (re.search(pattern, text) for pattern in _STAMPS)):
        fields = ("year", "month", "day", "hour", "minute", "second")
        year, month, day, hour, minute, second = (int(stamp[name] or 0) for name in fields)
        with suppress(ValueError):
            return datetime(year, month, day, hour, minute, second)
    return None
