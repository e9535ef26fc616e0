"""Every stated limit. Input past one is refused before the work starts."""

from faultda.core.errors import InputError

GIB = 2**30

RECORDING_BYTES = 2 * GIB  # on disk, and again once unpacked
MANIFEST_BYTES = 64 * 2**20
CONFIG_BYTES = 2**20
CONFIG_DEPTH = 32
CONFIG_VALUES = 200_000  # once aliases are expanded
GRID_POINTS = 10_000
VARIANTS = 1_000
PLANNED_FITS = 2_000_000
OVERLAP = 0.9


def require_memory(needed_bytes: float, work: str, way_out: str) -> None:
    import psutil

    installed = psutil.virtual_memory().total
    if needed_bytes > 0.8 * installed:
        raise InputError(
            f"{work} needs about {needed_bytes / GIB:,.1f} GiB of memory, and this machine has "
            f"{installed / GIB:,.1f} GiB. {way_out}"
        )


def check_size(size: int, verb: str = "unpacks to") -> None:
    if size > RECORDING_BYTES:
        raise InputError(
            f"the file {verb} {size / GIB:.1f} GiB, past the limit of "
            f"{RECORDING_BYTES / GIB:g} GiB. Split the recording."
        )
