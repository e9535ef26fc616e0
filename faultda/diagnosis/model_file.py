"""A model as a file: a zip of `model.json` and plain arrays. Reading one runs no code."""

import io
import json
import math
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from faultda.core.errors import InputError, located
from faultda.core.files import written_whole
from faultda.core.limits import GIB
from faultda.core.numerics import Array
from faultda.diagnosis.health import HEALTHY_DB
from faultda.diagnosis.machine import MachineModel, model_at
from faultda.diagnosis.profiles import Profile, step_of
from faultda.diagnosis.references import References
from faultda.features.bearing import Reference
from faultda.model import Model

FORMAT, VERSION = "faultda model", 1
MOST_BYTES = GIB  # once unpacked
_HEADER = "model.json"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError)
_NONSENSE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError)


def save_model(model: MachineModel, path: Path) -> None:
    require_replaceable(path)
    header = {
        "format": FORMAT,
        "version": VERSION,
        "labels": list(model.labels),
        "healthy": list(model.healthy),
        "parts": model.parts,
        "channels": list(model.channels),
        "unit": model.unit,
        "fault_orders": model.fault_orders,
        "rate_hz": model.rate_hz,
        "seconds": [step_of(one).seconds for one in model.models],
        "burst_hz": step_of(model.models[0]).burst_hz,
    }
    arrays = {"codes": model.models[0].estimator.codes, "slack_db": model.slack_db}
    groups = {f"windows_{n}": one.estimator.profiles for n, one in enumerate(model.models)}
    for name, group in (groups | {"envelopes": model.envelopes}).items():
        arrays |= {
            f"{name}/{key}": array for key, array in (group._asdict() if group else {}).items()
        }
    if sum(np.asarray(array).nbytes for array in arrays.values()) > MOST_BYTES:
        raise InputError("the model is past the limit of 1 GiB. Train on fewer recordings.")
    with written_whole(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        # Entries carry no date, so the same training gives the same bytes.
        archive.writestr(zipfile.ZipInfo(_HEADER), json.dumps(header, indent=1))
        for name, array in arrays.items():
            np.save(stream := io.BytesIO(), array, allow_pickle=False)
            archive.writestr(
                zipfile.ZipInfo(f"{name}.npy"), stream.getvalue(), zipfile.ZIP_DEFLATED
            )


def require_replaceable(path: Path) -> None:
    """A slip of the hand must not put a model in the place of a manifest or a recording."""
    if path.exists() and (path.is_dir() or path.stat().st_size):
        with suppress(*_DAMAGE), zipfile.ZipFile(path) as archive:
            if _HEADER in archive.namelist():
                return
        if path.is_dir() or path.suffix != ".model":
            raise InputError(f"{path} exists and is no model. Choose another name, or delete it.")


def load_model(path: str | Path) -> MachineModel:
    """Read a file that `faultda train` or a model's `save` wrote."""
    with located(path):
        if not Path(path).is_file():
            raise InputError("there is no such model file. `faultda train` writes one.")
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(entry.file_size for entry in archive.infolist()) > MOST_BYTES:
                    raise InputError("the model unpacks to more than the limit of 1 GiB.")
                header = _header(archive)
                names = [name for name in archive.namelist() if name.endswith(".npy")]
                return _model(header, {name[:-4]: _array(archive.read(name)) for name in names})
        except InputError:
            raise
        except PermissionError as error:
            raise InputError(f"cannot read the file: {error.strerror}.") from None
        except (*_DAMAGE, *_NONSENSE) as error:
            raise InputError(
                f"it is damaged, or not a faultda model ({error}). Make it anew with "
                "`faultda train`."
            ) from None


def _header(archive: zipfile.ZipFile) -> dict[str, Any]:
    header = json.loads(archive.read(_HEADER))
    _require(header["format"] == FORMAT, "another format")
    if header["version"] != VERSION:
        raise InputError(
            f"the model has format version {header['version']}, and this faultda reads version "
            f"{VERSION}. Upgrade faultda, or train the model again."
        )
    return header


def _array(content: bytes) -> Array:
    """Without `np.load`, which would reserve whatever memory a damaged header asks for."""
    stream = io.BytesIO(content)
    np.lib.format.read_magic(stream)
    shape, by_column, kind = np.lib.format.read_array_header_1_0(stream)
    _require(kind.kind in "biuf", "an array of no numbers")
    values = np.frombuffer(content, kind, offset=stream.tell())
    return values.reshape(shape, order="F" if by_column else "C")


def _model(header: Mapping[str, Any], arrays: Mapping[str, Array]) -> MachineModel:
    labels, codes, slack_db = _texts(header["labels"]), arrays["codes"], arrays["slack_db"]
    healthy = _texts(header["healthy"])
    _require(codes.dtype.kind in "iu" and set(codes) == set(range(len(labels))), "its labels")
    _require(set(healthy) <= set(labels) and bool(healthy or labels[1:]), "its healthy labels")
    _require(slack_db.shape == HEALTHY_DB.shape and (np.abs(slack_db) < 1e3).all(), "its limits")
    models = [_window_model(header, arrays, n) for n in range(len(header["seconds"]))]
    _require(len({model.estimator.profiles.floor.shape[1] for model in models}) == 1, "channels")
    envelopes = None
    if any(name.startswith("envelopes/") for name in arrays):
        envelopes = Reference(*(arrays[f"envelopes/{name}"] for name in Reference._fields))
        rows, cells = envelopes.lines.shape
        _require(envelopes.background.shape == (rows, cells) and cells > 1, "its envelopes")
        _require({len(array) for array in envelopes[:4]} == {rows}, "its envelopes")
    return MachineModel(
        labels=labels,
        healthy=healthy,
        parts={label: _texts(parts) for label, parts in header["parts"].items()},
        channels=_texts(header["channels"]),
        unit=str(header["unit"]),
        fault_orders={part: _positive(order) for part, order in header["fault_orders"].items()},
        models=models,
        slack_db=slack_db,
        envelopes=envelopes,
    )


def _window_model(header: Mapping[str, Any], arrays: Mapping[str, Array], number: int) -> Model:
    codes = arrays["codes"]
    profiles = Profile._make(arrays[f"windows_{number}/{name}"] for name in Profile._fields)
    rate_hz, burst_hz = _positive(header["rate_hz"]), _positive(header["burst_hz"])
    _require(rate_hz / burst_hz < 4 * profiles.bursts.shape[-1], "its bands")
    seconds = _positive(header["seconds"][number])
    model = model_at(rate_hz, seconds, burst_hz, References(profiles, codes))
    for spectra, width in zip(profiles, step_of(model).grid.widths, strict=False):
        shape = len(codes), profiles.floor.shape[1], width
        _require(spectra.shape == shape and np.isfinite(spectra).all(), "its spectra")
    _require(profiles.rpm.shape == profiles.windows.shape == codes.shape, "its recordings")
    _require((profiles.windows > 0).all() and not (profiles.rpm <= 0).any(), "its recordings")
    return model


def _texts(values: Any) -> list[str]:
    _require(isinstance(values, list) and all(isinstance(text, str) for text in values), "names")
    return values


def _positive(value: Any) -> float:
    _require(0 < value < math.inf, f"the number {value}")
    return float(value)


def _require(holds: object, what: str) -> None:
    if not holds:
        raise ValueError(what)
