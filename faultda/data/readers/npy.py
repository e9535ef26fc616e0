"""One NumPy array."""

from pathlib import Path

import numpy as np

from faultda.data.columns import Contents
from faultda.data.readers.variables import from_variables


def read(path: Path) -> Contents:
    return from_variables({"": np.asarray(np.load(path, mmap_mode="r"))})
