"""A whole config, checked and resolved."""

from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from faultda.config.datasets import Catalogs
from faultda.config.domains import class_counts, resolve_domains, resolve_healthy
from faultda.config.rows import Fit, Row, resolve_rows
from faultda.config.schema import FoldKeys, TopKeys, mapping, texts
from faultda.config.vary import variants
from faultda.config.yaml_text import parse_yaml
from faultda.core import limits
from faultda.core.errors import InputError, located, unknown
from faultda.core.scalars import as_json_data
from faultda.data.builtin import data_folder
from faultda.data.text_files import read_text
from faultda.protocols.draw import Design
from faultda.protocols.folds import fold_tasks
from faultda.protocols.protocol import Protocol
from faultda.protocols.tasks import Task, parse_tasks

_PACKAGE = Path(__file__).parents[1]
#: Inside the package in a wheel, and beside it in a checkout.
SHIPPED = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"


@dataclass(frozen=True)
class Experiment(Design):
    """The config at one combination of its varied values."""

    varied: dict[str, Any]
    rows: list[Row]
    tasks: list[Task]
    trials: int
    metric: str

    def fits(self) -> list[tuple[Row, Fit]]:
        return [(row, fit) for row in self.rows for fit in row.fits]


@dataclass(frozen=True)
class Config:
    name: str
    origin: str  #: how messages refer to it
    file: Path | None
    raw: dict[str, Any]
    folder: Path
    data_folder: Path
    experiments: list[Experiment]
    notices: list[str]


def shipped_names() -> list[str]:
    """Those of a suite's configs begin with its folder: `open_world/open_set`."""
    paths = (path.relative_to(SHIPPED) for path in SHIPPED.rglob("*.yaml"))
    return sorted(path.with_suffix("").as_posix() for path in paths)


def suite_configs(source: str) -> list[Path]:
    """The configs of a suite, which is a folder of them; none if `source` is no suite."""
    if Path(source).expanduser().is_file() or source.removesuffix(".yaml") in shipped_names():
        return []
    shipped = [folder for folder in SHIPPED.iterdir() if folder.name == source]
    for folder in (Path(source).expanduser(), *shipped):
        if found := sorted([*folder.glob("*.yaml"), *folder.glob("*.yml")]):
            return found
    return []


def load_config(
    source: str | Path | Mapping[str, Any],
    data_dir: str | Path | None = None,
    estimators: Mapping[str, Any] | None = None,
    folder: Path | None = None,
) -> Config:
    """From a path, the name of a shipped config, or a mapping whose paths start at `folder`."""
    if isinstance(source, Mapping):
        name, origin, file, folder = "experiment", "config", None, folder or Path.cwd()
        # A copy, so that parts which are one object in Python vary on their own.
        raw = as_json_data(source)
    else:
        path = _find(str(source))
        name, origin, file, folder = path.stem, str(path), path.resolve(), path.absolute().parent
        with located(origin):
            raw = parse_yaml(read_text(path, limits.CONFIG_BYTES))
    catalogs = Catalogs(folder, data_folder(data_dir))
    notices: list[str] = []
    with located(origin):
        if raw is None:
            raise InputError("the file is empty; a config needs dataset, window, domains and more.")
        raw = mapping(raw, "'dataset: cwru', one key on each line")
        with located("vary"):
            versions = variants(raw)
        experiments = []
        for varied, version in versions:
            values = ", ".join(f"{key} = {value}" for key, value in varied.items())
            with located(f"with vary {values}") if varied else nullcontext():
                experiments.append(_resolve(version, varied, catalogs, estimators or {}, notices))
    notices = list(dict.fromkeys(notices))
    return Config(name, origin, file, raw, folder, data_folder(data_dir), experiments, notices)


def _find(source: str) -> Path:
    path = Path(source).expanduser()
    if path.is_file():
        return path
    if source.removesuffix(".yaml") in shipped_names():
        return SHIPPED / f"{source.removesuffix('.yaml')}.yaml"
    names = dict.fromkeys(name.partition("/")[0] for name in shipped_names())
    raise InputError(f"no file {source}, and {unknown('shipped config', path.stem, names)}")


def _resolve(
    raw: dict[str, Any],
    varied: dict[str, Any],
    catalogs: Catalogs,
    estimators: Mapping[str, Any],
    notices: list[str],
) -> Experiment:
    keys = TopKeys.parse(raw)
    classes, domains = resolve_domains(keys, catalogs, notices)
    with located("healthy"):
        healthy = resolve_healthy(keys.healthy, classes, domains.values())
    with located("shots"):
        protocol = Protocol(keys.target, *class_counts(keys.shots or 0, classes))
    rates = (r.rate_hz for d in domains.values() for group in d.available.values() for r in group)
    rate_hz = keys.rate_hz or min(rates)
    rows = resolve_rows(keys.methods, keys.preprocess, estimators)
    with located("tasks"):
        if isinstance(keys.tasks, Mapping) and "folds" in keys.tasks:
            folds = FoldKeys.parse(keys.tasks)
            if len(domains) > 1:
                raise InputError("folds divide one domain; merge the domains, or keep one.")
            [whole] = domains.values()
            domains, tasks = fold_tasks(whole, folds.folds, folds.by, notices.append)
        else:
            spec = keys.tasks if isinstance(keys.tasks, str) else texts(keys.tasks)
            tasks = parse_tasks(spec, list(domains))
    design = keys.window, rate_hz, classes, healthy, domains, protocol, keys.seed
    return Experiment(*design, varied, rows, tasks, keys.trials, keys.metric)
