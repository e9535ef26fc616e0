"""Digests of settings and code: a stored trial is reused only under the same ones."""

import hashlib
import importlib.util
import inspect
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

    def describe(self, value: Any, within: tuple[int, ...] = ()) -> Any:
        """Plain data that changes whenever the value's state or code does."""
        if value is None or isinstance(value, bool | int | float | str | bytes | np.generic):
            return repr(value)
        if id(value) in within:
            return "itself"
        within = (*within, id(value))
        if isinstance(value, np.ndarray) and value.dtype != object:
            return [value.shape, str(value.dtype), hashlib.sha256(value.tobytes()).hexdigest()]
        if isinstance(value, set | frozenset):
            return sorted(json.dumps(self.describe(item, within)) for item in value)
        if isinstance(value, ModuleType):
            return value.__name__
        if isinstance(value, type | FunctionType) and value.__module__ in sys.stdlib_module_names:
            return value.__qualname__
        return [self.describe(part, within) for part in self._parts(value)]

    def _parts(self, value: Any) -> list[Any]:
        if isinstance(value, list | tuple):
            return list(value)
        if isinstance(value, dict):
            return sorted(value.items(), key=lambda item: str(item[0]))
        if isinstance(value, CodeType):
            return [value.co_code, value.co_names, value.co_consts]
        if isinstance(value, type | FunctionType):
            return [value.__qualname__, *self._code(value)]
        if isinstance(value, staticmethod | classmethod | property):
            return [getattr(value, "fget", None) or value.__func__]  # type: ignore[union-attr]
        if isinstance(value, np.ufunc):
            return [value.__name__]
        try:
            recipe = value.__reduce_ex__(2)
        except TypeError:
            return [type(value)]
        if isinstance(recipe, str):
            return [recipe]
        return [list(part) if isinstance(part, Iterator) else part for part in recipe]

    def _code(self, owner: Any) -> list[Any]:
        module = sys.modules.get(owner.__module__)
        file = getattr(module, "__file__", None)
        if file and _is_library(Path(file)) and not hasattr(owner, "predict"):
            return [_version_of(owner.__module__)]
        if file and _is_library(Path(file)) and owner.__module__.startswith("sklearn."):
            return []
        source = self.module(owner.__module__)
        if file and (Path(file).is_relative_to(_PACKAGE) or _is_library(Path(file))):
            return [source]
        # What is loaded can differ from the file, and a notebook has no file at all.
        on_file = bool(file) and owner.__module__ != "__main__"
        if isinstance(owner, type):
            members = {k: v for k, v in vars(owner).items() if k == "__init__" or k[:2] != "__"}
            return [source, owner.__bases__, _relevant(members, on_file)]
        used = {n: owner.__globals__[n] for n in _names(owner.__code__) if n in owner.__globals__}
        enclosed = inspect.getclosurevars(owner).nonlocals
        defaults = owner.__defaults__, owner.__kwdefaults__
        return [
            source,
            owner.__code__,
            defaults,
            _relevant(used, on_file),
            _relevant(enclosed, False),
        ]


def _relevant(members: Any, on_file: bool) -> dict[str, Any]:
    """Code always counts. Constants count where no source file already holds them."""
    code = (type, FunctionType, staticmethod, classmethod, property)
    constants = () if on_file else (bool, int, float, str, tuple, dict, np.ndarray, ModuleType)
    return {name: value for name, value in members.items() if isinstance(value, code + constants)}


def _names(code: CodeType) -> set[str]:
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)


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
    if spec is None or not spec.origin or _is_library(origin := Path(spec.origin)):
        return None
    return origin.parents[origin.name == "__init__.py"]


def _deepest_module(folder: Path, parts: list[str]) -> list[Path]:
    """`a.b.c` is the file a/b/c.py, or else a name inside a/b.py."""
    for depth in range(len(parts), -1, -1):
        stem = folder.joinpath(*parts[:depth])
        for file in (stem.with_name(f"{stem.name}.py"), stem / "__init__.py")[depth == 0 :]:
            if file.is_file():
                return [file]
    return []
