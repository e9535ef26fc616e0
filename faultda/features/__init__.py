"""The preprocessing steps. `STEPS`, and each class in it, can be imported from here."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from faultda.features.base import Extractor, Step, Windows  # noqa: F401

if TYPE_CHECKING:
    from faultda.features.registry import *  # noqa: F403
    from faultda.features.transformer import Transformer  # noqa: F401


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that a diagnosis does not wait for scikit-learn.
    if not name[:1].isupper():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = "transformer" if name == "Transformer" else "registry"
    return getattr(import_module(f"{__name__}.{home}"), name)
