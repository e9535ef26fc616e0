"""National Instruments' TDMS files, with DAQmx scaling applied."""

import logging
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from nptdms import TdmsFile
from nptdms.log import log_manager
from nptdms.reader import TdmsReader
from nptdms.timestamp import TdmsTimestamp

from faultda.core.errors import InputError
from faultda.core.limits import check_size
from faultda.data.clock import follows_on
from faultda.data.columns import Column, Contents, time_axis
from faultda.data.rates import header_rate, stated_rate
from faultda.data.units import standard, stated_unit, unit_in_name

_SECOND = np.timedelta64(1, "s")

log_manager.set_level(logging.ERROR)


class _Writes(TdmsReader):
    """The start time of each write. npTDMS itself keeps only the last value of a property."""

    def __init__(self, path: Path) -> None:
        super().__init__(str(path))
        #: By channel: each start time in the file, and the first sample that it was written with.
        self.starts: dict[str, dict[Any, int]] = defaultdict(dict)
        self._counts: dict[str, int] = {}
        try:
            self.read_metadata()
        finally:
            self.close()

    def _update_object_properties(self, written: Any, *others: Any) -> None:
        for channel, properties in (written or {}).items():
            if isinstance(time := dict(properties).get("wf_start_time"), TdmsTimestamp):
                first = self._counts.get(channel, 0)
                self.starts[channel].setdefault(time.as_datetime64("us"), first)
        self._counts = {name: own.num_values for name, own in self.object_metadata.items()}

    def gaps(self, channel: Any, step: float) -> tuple[int, ...]:
        times = {first: time for time, first in self.starts[channel.path].items()}
        return tuple(
            later
            for first, later in pairwise(times)
            if later < len(channel)
            and not follows_on(
                (times[later] - times[first]) / _SECOND, (later - first) * step, step
            )
        )


def read(path: Path) -> Contents:
    with TdmsFile.open(path) as file:
        if file.file_status.incomplete_final_segment:
            raise InputError("the file is shorter than its header says; it is cut off.")
        channels = [channel for group in file.groups() for channel in group.channels()]
        channels = [c for c in channels if len(c) > 1 and c.dtype.kind in "fiuM"]
        check_size(sum(len(channel) * channel.dtype.itemsize for channel in channels))
        uses, writes = Counter(channel.name for channel in channels), _Writes(path)
        numbered = enumerate(channels, 1)
        return Contents([_column(file, c, n, uses[c.name] == 1, writes) for n, c in numbered])


def _column(file: Any, channel: Any, number: int, unique: bool, writes: _Writes) -> Column:
    values, properties = channel[:], channel.properties
    full_name = f"{channel.group_name}/{channel.name}"
    name = channel.name if unique else full_name
    if values.dtype.kind == "M":
        return time_axis(full_name, number, values)
    scopes = (properties, file[channel.group_name].properties, file.properties)
    said = [tuple(f"{key}: {value}" for key, value in scope.items()) for scope in scopes]
    x_unit = properties.get("wf_xunit_string") or "s"
    quantity, seconds_in_unit = standard(x_unit) or ("", 1.0)
    flaw = f"it is no time record: its axis is in {x_unit}." if "hz" in x_unit.lower() else ""
    step = properties.get("wf_increment", 0) * seconds_in_unit if quantity == "s" else 0
    rates = (header_rate(step), *(stated_rate(statements, name) for statements in said))
    unit = stated_unit(said[0]) or properties.get("NI_UnitDescription") or unit_in_name(name)
    rate = next(filter(None, rates), None)
    breaks = writes.gaps(channel, step) if header_rate(step) else ()
    notice = f"its writes have {len(breaks)} gap(s); no window spans one." if breaks else ""
    return Column(
        name, number, values, flaw, (full_name,), unit, rate=rate, breaks=breaks, notice=notice
    )
