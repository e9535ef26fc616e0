"""The optional parts of faultda."""

from faultda.core.errors import MissingExtra

_PACKAGES = {"deep": "PyTorch", "datasets": "the package bearing-datasets", "cluster": "Dask"}


def missing_extra(feature: str, extra: str) -> MissingExtra:
    """The error for a `feature` whose `extra` is not installed."""
    return MissingExtra(
        f'{feature} needs {_PACKAGES[extra]}. Install it with: pip install "faultda[{extra}]"'
    )
