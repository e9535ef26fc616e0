"""Every stated limit. Input past one is refused before the work starts."""

from faultda.core.errors import InputError

MIB, GIB = 2**20, 2**30

RECORDING_BYTES = 2 * GIB  # on disk, and again once unpacked
# The libraries for these two hold every number as a Python object.
WORKBOOK_BYTES = 512 * MIB  # once unpacked
UNIVERSAL_FILE_BYTES = 256 * MIB
MANIFEST_BYTES = 64 * MIB
CONFIG_BYTES = MIB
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


def check_size(size: int, verb: str = "unpacks to", most_bytes: int | None = None) -> None:
    most = most_bytes or RECORDING_BYTES
    if size > most:
        raise InputError(
            f"the file {verb} {size / MIB:,.0f} MiB, past the limit of {most / MIB:,.0f} MiB. "
            "Split it into several files."
        )
