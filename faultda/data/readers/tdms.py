"""National Instruments' TDMS files, with DAQmx scaling applied."""

import logging
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from nptdms import TdmsFile
from nptdms.log import log_manager

from faultda.core.errors import InputError
from faultda.core.limits import check_size
from faultda.data.columns import Column, Contents
from faultda.data.rates import header_rate, stated_rate
from faultda.data.units import standard, stated_unit, unit_in_name

log_manager.set_level(logging.ERROR)


def read(path: Path) -> Contents:
    with TdmsFile.open(path) as file:
        if file.file_status.incomplete_final_segment:
            raise InputError("the file is shorter than its header says; it is cut off.")
        channels = [channel for group in file.groups() for channel in group.channels()]
        channels = [c for c in channels if len(c) > 1 and c.dtype.kind in "fiuM"]
        check_size(sum(len(channel) * channel.dtype.itemsize for channel in channels))
        uses = Counter(channel.name for channel in channels)
        return Contents([_column(file, c, n, uses[c.name] == 1) for n, c in enumerate(channels, 1)])


def _column(file: Any, channel: Any, number: int, unique: bool) -> Column:
    values, properties = channel[:], channel.properties
    full_name = f"{channel.group_name}/{channel.name}"
    name = channel.name if unique else full_name
    if values.dtype.kind == "M":
        seconds = (values - values[0]) / np.timedelta64(1, "s")
        return Column(name, number, seconds, aliases=(full_name, "time"), unit="s", hidden=True)
    scopes = (properties, file[channel.group_name].properties, file.properties)
    said = [tuple(f"{key}: {value}" for key, value in scope.items()) for scope in scopes]
    x_unit = properties.get("wf_xunit_string") or "s"
    quantity, seconds_in_unit = standard(x_unit) or ("", 1.0)
    flaw = f"it is no time record: its axis is in {x_unit}." if "hz" in x_unit.lower() else ""
    step = properties.get("wf_increment", 0) * seconds_in_unit if quantity == "s" else 0
    rates = (header_rate(step), *(stated_rate(statements, name) for statements in said))
    unit = stated_unit(said[0]) or properties.get("NI_UnitDescription") or unit_in_name(name)
    rate = next(filter(None, rates), None)
    return Column(name, number, values, flaw, (full_name,), unit, rate=rate)
