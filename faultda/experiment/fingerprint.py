"""Digests of settings and code: a stored trial is reused only under the same ones."""

import dis
import hashlib
import importlib.util
import inspect
import itertools
import json
import re
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_NUMERICAL_LIBRARIES = ("numpy", "scipy", "scikit-learn", "pywavelets")
_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(
    r"^[ \t]*(?:from +([.\w]+) +import +(\([^)]*\)|.*)|import +(.*))", flags=re.MULTILINE
)
_TYPE_CHECKING_BLOCK = re.compile(r"^if TYPE_CHECKING:\n(?:[ \t]+.*\n)+", flags=re.MULTILINE)
_IN_PLACE = {("SWAP", "STORE_ATTR"), ("BINARY_OP", "STORE_DEREF")}


def digest(description: Any) -> str:
    return hashlib.sha256(json.dumps(description).encode()).hexdigest()[:20]


@cache
def library_versions() -> dict[str, str]:
    return {name: version(name) for name in _NUMERICAL_LIBRARIES}


@cache
def installation() -> str:
    """All of faultda's code and its numerical libraries, which a worker must share."""
    sources = [path.read_text(encoding="utf-8") for path in sorted(_PACKAGE.rglob("*.py"))]
    return digest([sources, library_versions()])


class Fingerprints:
    """Describes objects by their state and code. It reads each source file once."""

    def __init__(self) -> None:
        self._modules: dict[str, str] = {}
        self._files: dict[Path, tuple[str, list[Path]]] = {}

    def module(self, name: str) -> str:
        """The module's source, and that of all it imports from its own or the user's code."""
        if name not in self._modules:
            file = getattr(sys.modules.get(name), "__file__", None)
            start = Path(file) if file and Path(file).is_file() else None
            seen: dict[Path, str] = {}
            queue = [start] if start else []
            for path in queue:
                if path not in seen:
                    seen[path], imported = self._read(path)
                    queue += imported
            # A script also holds the call to faultda; only what its method uses should count.
            texts = [text for path, text in seen.items() if name != "__main__" or path != start]
            self._modules[name] = digest(sorted(texts))
        return self._modules[name]

    def _read(self, path: Path) -> tuple[str, list[Path]]:
        if path not in self._files:
            text = path.read_text(encoding="utf-8", errors="replace")
            imports = _imported_files(path, _TYPE_CHECKING_BLOCK.sub("", text))
            self._files[path] = digest(text), list(imports)
        return self._files[path]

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
            return value.__name__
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
            return [value.co_code, value.co_names, value.co_consts]
        if isinstance(value, type | FunctionType):
            return [value.__qualname__, *self._code(value)]
        if wrapped := getattr(value, "__wrapped__", None) or getattr(value, "fget", None):
            return [wrapped]
        try:
            recipe = value.__reduce_ex__(2)
        except Exception:
            return [type(value)]  # it cannot be pickled, so it never reaches a worker by value
        if isinstance(recipe, str):
            return [recipe]
        return [list(part) if isinstance(part, Iterator) else part for part in recipe]

    def _code(self, owner: Any) -> list[Any]:
        home = owner.__module__ or ""
        file = getattr(sys.modules.get(home), "__file__", None)
        if home.partition(".")[0] in sys.stdlib_module_names - {"__main__"}:
            return []
        if file and _is_library(Path(file)):
            is_method = hasattr(owner, "predict") and not home.startswith("sklearn.")
            return [self.module(home) if is_method else _version_of(home)]
        if file and Path(file).is_relative_to(_PACKAGE):
            return [self.module(home)]
        # What is loaded can differ from the file, and a notebook has no file at all.
        return [self.module(home), *_loaded_code(owner)]


def _loaded_code(owner: Any) -> list[Any]:
    """A class's members, or a function's code and all that it refers to; but not the counters
    and logs that this code itself writes to, which change from run to run."""
    if isinstance(owner, type):
        functions = [member for member in vars(owner).values() if isinstance(member, FunctionType)]
        written = set().union(*(_written(function.__code__) for function in functions))
        members = {
            name: member
            for name, member in vars(owner).items()
            if isinstance(member, FunctionType) or not (name.startswith("__") or name in written)
        }
        return [owner.__bases__, members]
    code, written = owner.__code__, _written(owner.__code__)
    named = {step.argval for step in _instructions(code) if step.opname == "LOAD_GLOBAL"}
    used = {name: owner.__globals__[name] for name in named & owner.__globals__.keys()}
    used |= inspect.getclosurevars(owner).nonlocals
    read = {name: value for name, value in used.items() if name not in written}
    return [code, owner.__defaults__, owner.__kwdefaults__, read]


def _instructions(code: CodeType) -> list[dis.Instruction]:
    inner = [_instructions(const) for const in code.co_consts if isinstance(const, CodeType)]
    return [*dis.get_instructions(code), *itertools.chain(*inner)]


def _written(code: CodeType) -> set[str]:
    """Names that the code appends to, declares global, or adds to in place."""
    written = set()
    for before, step in itertools.pairwise(_instructions(code)):
        if step.argval == "append" and isinstance(before.argval, str):
            written.add(before.argval)
        elif step.opname == "STORE_GLOBAL" or (before.opname, step.opname) in _IN_PLACE:
            written.add(step.argval)
    return written


def _version_of(module: str) -> str:
    return str(getattr(sys.modules.get(module.partition(".")[0]), "__version__", ""))


def _is_library(path: Path) -> bool:
    installed = {"site-packages", "dist-packages"} & set(path.parts)
    shipped = path.is_relative_to(sysconfig.get_path("stdlib"))
    return bool(installed or shipped) and not path.is_relative_to(_PACKAGE)


def _imported_files(path: Path, text: str) -> Iterator[Path]:
    root = path
    while (root.parent / "__init__.py").is_file():
        root = root.parent
    for base, members, plain in _IMPORT.findall(text):
        names = [part.split()[0] for part in re.split(r"[,()]", members or plain) if part.split()]
        for dotted in [f"{base}.{name}" for name in names] if base else names:
            parts = [part for part in dotted.split(".") if part.isidentifier()]
            if base.startswith("."):
                depth = len(base) - len(base.lstrip("."))
                folder: Path | None = path.parents[min(depth, len(path.parents)) - 1]
            else:
                folder = root.parent if parts[:1] == [root.stem] else _user_folder(*parts[:1])
            if folder:
                yield from _deepest_module(folder, parts)


def _user_folder(top: str = "") -> Path | None:
    """The folder that holds a top-level module, unless that is an installed library."""
    if not top or top in sys.stdlib_module_names or top in ("sklearn", "__main__"):
        return None
    try:
        spec = importlib.util.find_spec(top)
    except ValueError:
        return None
    places = [*(spec.submodule_search_locations or [spec.origin or ""])] if spec else [""]
    if not places[0] or _is_library(Path(places[0])):
        return None
    return Path(places[0]).parent


def _deepest_module(folder: Path, parts: list[str]) -> list[Path]:
    """`a.b.c` is the file a/b/c.py, or else a name inside a/b.py."""
    for depth in range(len(parts), -1, -1):
        stem = folder.joinpath(*parts[:depth])
        for file in (stem.with_name(f"{stem.name}.py"), stem / "__init__.py")[depth == 0 :]:
            if file.is_file():
                return [file]
    return []
