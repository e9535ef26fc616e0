"""HDF5 files: every numeric dataset, with the attributes of it and of its groups."""

from pathlib import Path
from typing import Any

import h5py

from faultda.core.limits import check_size
from faultda.data.columns import Contents
from faultda.data.readers.variables import Described, as_fact, from_variables


def read(path: Path) -> Contents:
    check_size(unpacked_size(path))
    with h5py.File(path) as file:
        groups = {"": _attributes(file)}

        def add(place: str, item: Any) -> None:
            parent, _, name = place.rpartition("/")
            if isinstance(item, h5py.Group):
                groups[parent][name] = groups[place] = _attributes(item)
            elif isinstance(item, h5py.Dataset):
                values, facts = item[()], _attributes(item)
                is_setting = as_fact(values) is not None and (not facts or item.size == 1)
                groups[parent][name] = values if is_setting else Described(values, facts)

        file.visititems(add)
    return from_variables(groups[""])


def unpacked_size(path: Path) -> int:
    sizes: list[int] = []
    with h5py.File(path) as file:
        file.visititems(lambda _, item: sizes.append(getattr(item, "nbytes", 0)))
    return sum(sizes)


def _attributes(item: Any) -> dict[str, Any]:
    return {key: as_fact(value) for key, value in item.attrs.items()}
