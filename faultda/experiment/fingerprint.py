"""When a stored trial is stale: if its settings, its data or the code that it runs have changed.

Code counts without its comments and docstrings, and a library without its patch number.
"""

import dis
import hashlib
import inspect
import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.metadata import distributions
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from faultda.experiment.sources import PACKAGE, is_library, own_code, read_source

#: By the name that imports each, and the name that installs it.
_LIBRARIES = {
    "numpy": "numpy",
    "scipy": "scipy",
    "sklearn": "scikit-learn",
    "pywt": "pywavelets",
    "torch": "torch",
}
_LOADS = ("LOAD_GLOBAL", "LOAD_NAME")


def digest(description: Any) -> str:
    return hashlib.sha256(json.dumps(description).encode()).hexdigest()[:20]


@cache
def library_versions() -> dict[str, str]:
    return {name: d.version for name in _LIBRARIES.values() for d in distributions(name=name)}


def _releases(packages: Iterable[str]) -> list[list[str]]:
    names = sorted(_LIBRARIES[package] for package in packages if package in _LIBRARIES)
    return [[name, *library_versions().get(name, "").split(".")[:2]] for name in names]


@cache
def installation() -> str:
    """All of faultda's code and its numerical libraries, which a worker must share."""
    sources = [path.read_text(encoding="utf-8") for path in sorted(PACKAGE.rglob("*.py"))]
    return digest([sources, _releases(_LIBRARIES.keys() - {"torch"})])


class Fingerprints:
    """Describes objects by their state and code. It reads each source file once."""

    def __init__(self) -> None:
        self._read = cache(read_source)
        self.files = cache(self._files)

    def _files(self, *start: Path) -> str:
        """These source files, all that they import, and the libraries that any of them uses."""
        reached, queue = {}, list(start)
        for path in queue:
            if path not in reached:
                reached[path] = self._read(path)
                queue += reached[path].files
        packages = {package for source in reached.values() for package in source.packages}
        return digest([sorted(source.syntax for source in reached.values()), _releases(packages)])

    def describe(self, value: Any, seen: dict[int, Any] | None = None) -> Any:
        """Plain data that changes whenever the value's state or code does."""
        seen = {} if seen is None else seen
        if value is None or isinstance(value, bool | int | float | str | bytes | np.generic):
            return repr(value)
        if isinstance(value, np.ndarray) and value.dtype != object:
            return [value.shape, str(value.dtype), hashlib.sha256(value.tobytes()).hexdigest()]
        if isinstance(value, set | frozenset):
            return sorted(json.dumps(self.describe(item, dict(seen))) for item in value)
        if isinstance(value, ModuleType):
            return self._package(value.__name__)
        if not isinstance(value, tuple):
            if id(value) in seen:
                return "as before"
            seen[id(value)] = value  # held, so that no other object takes its id
        return [self.describe(part, seen) for part in self._parts(value)]

    def _parts(self, value: Any) -> list[Any]:
        if isinstance(value, list | tuple):
            return list(value)
        if isinstance(value, dict):
            return sorted(value.items(), key=lambda item: str(item[0]))
        if isinstance(value, CodeType):
            steps = [(step.opname, step.argval) for step in dis.get_instructions(value)]
            imported = [self._package(name) for action, name in steps if action == "IMPORT_NAME"]
            return [steps, imported, value.co_varnames, value.co_exceptiontable]
        if isinstance(value, type | FunctionType):
            return [value.__qualname__, *self._code(value)]
        for holder in ("__wrapped__", "fget"):
            if wrapped := getattr(value, holder, None):
                return [wrapped]
        try:
            if hasattr(value, "detach") and hasattr(value, "numpy"):  # a tensor pickles its address
                return [value.detach().cpu().numpy()]
            recipe = value.__reduce_ex__(2)
        except Exception:
            return [type(value)]  # it has no state that could reach a worker
        if isinstance(recipe, str):
            return [recipe]
        return [list(part) if isinstance(part, Iterator) else part for part in recipe]

    def _package(self, name: str) -> str:
        """A module that loaded code refers to as a whole."""
        top = name.partition(".")[0]
        if top and (home := own_code(top)):
            return self.files(*(sorted(home.rglob("*.py")) if home.is_dir() else [home]))
        return str([name, _releases([top])])

    def _code(self, owner: Any) -> list[Any]:
        home = owner.__module__ or ""
        if home.partition(".")[0] in sys.stdlib_module_names:
            return []
        file = Path(getattr(sys.modules.get(home), "__file__", None) or "")
        # A script also holds the call to faultda, and a notebook has no file at all.
        if home == "__main__" or file.suffix != ".py" or not file.is_file():
            return [self._package(home)] if is_library(file) else _loaded_code(owner)
        if is_library(file):
            is_method = hasattr(owner, "predict") and home.partition(".")[0] not in _LIBRARIES
            return [self.files(file) if is_method else self._package(home)]
        # The user's file may have been edited since it was imported, so both versions count.
        return [self.files(file), *([] if file.is_relative_to(PACKAGE) else _loaded_code(owner))]


def _loaded_code(owner: Any) -> list[Any]:
    """A class's members, or a function's code and all that it refers to."""
    if isinstance(owner, type):
        members = vars(owner).items()
        return [owner.__bases__, {k: v for k, v in members if callable(v) or k[:2] != "__"}]
    steps = list(_instructions(owner.__code__))
    used = {s.argval: owner.__globals__.get(s.argval) for s in steps if s.opname in _LOADS}
    used |= inspect.getclosurevars(owner).nonlocals
    modules = [value for value in used.values() if isinstance(value, ModuleType)]
    for step in steps:
        if step.opname == "IMPORT_NAME" and _is_users(step.argval):
            with suppress(Exception):  # the trial will report it
                modules.append(import_module(step.argval))
    # A module may hold other values than its file gives: `settings.DEPTH = 3`.
    names = {step.argval for step in steps if step.opcode in dis.hasname}
    held: dict[str, Any] = {}
    for module in modules:
        if module.__name__ not in held and _is_users(module.__name__):
            held[module.__name__] = named = {k: v for k, v in vars(module).items() if k in names}
            modules += [member for member in named.values() if isinstance(member, ModuleType)]
    return [owner.__code__, owner.__defaults__, owner.__kwdefaults__, used, held]


def _is_users(module: str) -> bool:
    top = module.partition(".")[0]
    return bool(top) and own_code(top) not in (None, PACKAGE)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    for step in dis.get_instructions(code):
        yield from _instructions(step.argval) if isinstance(step.argval, CodeType) else [step]
