"""The Python source that a module runs: its own, and that of all that it imports."""

import ast
import hashlib
import importlib.util
import sys
import sysconfig
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

PACKAGE = Path(__file__).parents[1]


class Source(NamedTuple):
    syntax: str  #: a digest, blind to comments, docstrings and layout
    files: list[Path]  #: that it imports from faultda, its own package or the user's code
    packages: set[str]  #: every top-level name that it imports


def is_library(path: Path) -> bool:
    installed = {"site-packages", "dist-packages"} & set(path.parts)
    shipped = path.is_relative_to(sysconfig.get_path("stdlib"))
    return bool(installed or shipped) and not path.is_relative_to(PACKAGE)


def read_source(path: Path) -> Source:
    text = path.read_bytes()
    syntax, imports = _parsed(text)
    root = path
    while (root.parent / "__init__.py").is_file():
        root = root.parent
    # A package that imports its modules by name may run any of them.
    by_name = path.name == "__init__.py" and b"import_module" in text
    files = sorted(path.parent.glob("*.py")) if by_name else []
    for level, parts in imports:
        if level:
            files += _deepest(path.parents[min(level, len(path.parents)) - 1], parts)
        elif home := root if parts[0] == root.stem else own_code(parts[0]):
            files += _deepest(home.parent, parts)
    return Source(syntax, files, {parts[0] for level, parts in imports if not level})


def own_code(name: str) -> Path | None:
    """The file or folder of a top-level module, unless it is an installed library."""
    if name in sys.stdlib_module_names or name == "__main__":
        return None
    try:
        spec = importlib.util.find_spec(name)
    except ValueError:
        return None
    place = spec and next(iter(spec.submodule_search_locations or [spec.origin or ""]), None)
    return Path(place) if place and not is_library(Path(place)) else None


@lru_cache(maxsize=4096)
def _parsed(text: bytes) -> tuple[str, list[tuple[int, list[str]]]]:
    """A digest of the syntax tree, alike in every version of Python, and its imports."""
    try:
        nodes: list[ast.AST] = [ast.parse(text)]
    except SyntaxError:  # saved half-edited since it was imported
        return hashlib.sha256(text).hexdigest(), []
    words, imports = [], []
    for node in nodes:
        words.append(type(node).__name__)
        for field in node._fields:
            value = getattr(node, field, None)
            if isinstance(value, list):
                kept = [item for item in value if not _never_runs(item)]
                nodes += [item for item in kept if isinstance(item, ast.AST)]
                words += [field if isinstance(item, ast.AST) else repr(item) for item in kept]
            elif isinstance(value, ast.AST):
                if field != "ctx":
                    nodes.append(value)
                    words.append(field)
            elif value is not None:
                words.append(repr(value))
        if isinstance(node, ast.Import | ast.ImportFrom):
            base = (getattr(node, "module", None) or "").split(".")
            names = (alias.name.split(".") for alias in node.names if alias.name != "__version__")
            imports += [(getattr(node, "level", 0), [*filter(None, base + n)]) for n in names]
    return hashlib.sha256(" ".join(words).encode()).hexdigest(), imports


def _never_runs(node: Any) -> bool:
    if isinstance(node, ast.If):
        return getattr(node.test, "id", "") == "TYPE_CHECKING" and not node.orelse
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _deepest(folder: Path, parts: list[str]) -> Iterator[Path]:
    """`a.b.c` is the file a/b/c.py, or else a name inside a/b.py."""
    for depth in range(len(parts), -1, -1):
        stem = folder.joinpath(*parts[:depth])
        for file in (stem.with_name(f"{stem.name}.py"), stem / "__init__.py")[depth == 0 :]:
            if file.is_file():
                yield file
                return
