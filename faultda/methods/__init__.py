"""The methods, as scikit-learn style estimators, and the names that configs know them by."""

from importlib.metadata import entry_points

import numpy as np

from faultda.core.errors import InputError, unknown
from faultda.core.limits import MIB
from faultda.methods.adapter import Adapter
from faultda.methods.artl import ARTL
from faultda.methods.auto import Auto
from faultda.methods.base import Method
from faultda.methods.dafd import DAFD
from faultda.methods.dann import DANN
from faultda.methods.deep import CNN
from faultda.methods.envelope import EnvelopeAnalysis
from faultda.methods.gfk import GFK
from faultda.methods.lfda import LFDA
from faultda.methods.mrmi import MRMI
from faultda.methods.none import NoAdaptation
from faultda.methods.tca import TCA
from faultda.methods.tcaplms import TCAPLMS
from faultda.methods.tjm import TJM

__all__ = [
    "ARTL",
    "CNN",
    "DAFD",
    "DANN",
    "GFK",
    "LFDA",
    "METHODS",
    "MRMI",
    "TCA",
    "TCAPLMS",
    "TJM",
    "Adapter",
    "Auto",
    "EnvelopeAnalysis",
    "Method",
    "NoAdaptation",
    "find_method",
    "method_names",
]

METHODS: dict[str, type[Method]] = {
    "none": NoAdaptation,
    "mrmi": MRMI,
    "tcaplms": TCAPLMS,
    "tca": TCA,
    "tjm": TJM,
    "gfk": GFK,
    "artl": ARTL,
    "lfda": LFDA,
    "dafd": DAFD,
    "dann": DANN,
    "auto": Auto,
    "envelope": EnvelopeAnalysis,
    "cnn": CNN,
}
ENTRY_POINT_GROUP = "faultda.methods"

# glibc keeps freed memory up to twice the largest block that it has had back. Without this one,
# each fit would fault its matrices in afresh, which is a third of TCA's time.
np.empty(31 * MIB, np.uint8)


def method_names() -> list[str]:
    return [*METHODS, *sorted(entry_points(group=ENTRY_POINT_GROUP).names - set(METHODS))]


def find_method(name: str) -> type:
    """The built-in method of that name, else the one that an installed package registers."""
    if name.lower() in METHODS:
        return METHODS[name.lower()]
    for entry in entry_points(group=ENTRY_POINT_GROUP, name=name):
        try:
            return entry.load()
        except Exception as error:
            raise InputError(f"method '{name}' ({entry.value}) does not load: {error!r}") from error
    raise unknown("method", name, method_names())
