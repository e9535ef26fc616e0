"""Named NumPy arrays."""

from pathlib import Path

import numpy as np

from faultda.core.limits import check_size
from faultda.data.columns import Contents
from faultda.data.readers.arrays import from_variables


def read(path: Path) -> Contents:
    with np.load(path) as archive:
        check_size(sum(member.file_size for member in archive.zip.infolist()))
        return from_variables(dict(archive))
