"""The key `dataset`, resolved to a catalog."""

from pathlib import Path

from faultda.config.schema import DatasetKeys
from faultda.core.errors import InputError, listing, located
from faultda.core.names import find_name, folded
from faultda.data.builtin import DATASETS, builtin_catalog
from faultda.data.catalog import Catalog
from faultda.data.manifest import read_manifest


class Catalogs:
    """Opens each dataset that a config names, once."""

    def __init__(self, config_folder: Path, data_folder: Path) -> None:
        self._config_folder, self._data_folder = config_folder, data_folder
        self._opened: dict[str, Catalog] = {}

    def open(self, keys: DatasetKeys) -> Catalog:
        if (key := keys.model_dump_json(exclude={"channel"})) not in self._opened:
            with located("dataset"):
                catalog = self._read(keys)
                if keys.label is not None:
                    catalog = catalog.labelled_by(keys.label)
            if keys.fault_orders is not None:
                orders = {folded(part): order for part, order in keys.fault_orders.items()}
                catalog = catalog.with_fault_orders(orders)
            self._opened[key] = catalog
        return self._opened[key]

    def _read(self, keys: DatasetKeys) -> Catalog:
        if [keys.name, keys.manifest, keys.library].count(None) != 2:
            raise InputError(f"give either a name ({listing(DATASETS)}), a manifest or a library.")
        if keys.library is not None:
            from faultda.data.library import library_catalog

            return library_catalog(keys.library)
        if keys.manifest is not None:
            relative = Path(keys.manifest.replace("\\", "/")).expanduser()
            return read_manifest(self._config_folder / relative)
        return builtin_catalog(find_name("dataset", keys.name, DATASETS), self._data_folder)
