"""Named NumPy arrays."""

from pathlib import Path

import numpy as np

from faultda.core.limits import check_size
from faultda.data.columns import Contents
from faultda.data.readers.variables import from_variables


def read(path: Path) -> Contents:
    variables = {}
    with np.load(path) as archive:
        check_size(sum(member.file_size for member in archive.zip.infolist()))
        for name in archive:
            try:
                variables[name] = archive[name]
            except ValueError as error:
                # A dict or another object is a pickle, which could run code: it is passed over.
                if "allow_pickle" not in str(error):
                    raise
    return from_variables(variables)
