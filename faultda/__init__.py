"""Bearing and gear fault diagnosis across working conditions."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from faultda.core.errors import InputError, TrialsFailed

if TYPE_CHECKING:
    from faultda.api import read_results, run
    from faultda.diagnosis import diagnose, load_model, train
    from faultda.drawing import plot

__version__ = "0.2.0"
__all__ = [
    "InputError",
    "TrialsFailed",
    "diagnose",
    "load_model",
    "plot",
    "read_results",
    "run",
    "train",
]

_HOMES = {
    **dict.fromkeys(("run", "read_results"), "api"),
    "plot": "drawing",
    **dict.fromkeys(("diagnose", "train", "load_model"), "diagnosis"),
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `faultda --help` does not wait for NumPy and pandas.
    if name not in _HOMES:
        raise AttributeError(f"module 'faultda' has no attribute {name!r}")
    return getattr(import_module(f"faultda.{_HOMES[name]}"), name)
