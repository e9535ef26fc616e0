"""MATLAB files."""

import math
from pathlib import Path

from faultda.core.limits import check_size
from faultda.data.columns import Contents
from faultda.data.readers.arrays import from_variables


def read(path: Path) -> Contents:
    from pymatreader import read_mat

    check_size(_unpacked_mat_size(path))
    variables = read_mat(path)
    return from_variables({k: v for k, v in variables.items() if not k.startswith("__")})


def _unpacked_mat_size(path: Path) -> int:
    import h5py
    from scipy.io import whosmat

    if not h5py.is_hdf5(path):
        return sum(8 * math.prod(shape) for _, shape, _ in whosmat(path))
    sizes: list[int] = []
    with h5py.File(path) as file:
        file.visititems(lambda _, item: sizes.append(getattr(item, "nbytes", 0)))
    return sum(sizes)
