"""A whole config, checked and resolved."""

import json
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from faultda.config.domains import Catalogs, Domain, resolve_domains
from faultda.config.rows import Row, resolve_rows
from faultda.config.schema import TopKeys, checked_keys, mapping
from faultda.config.tasks import Task, resolve_tasks
from faultda.config.vary import variants
from faultda.config.yaml_text import parse_yaml
from faultda.core import limits
from faultda.core.errors import InputError, located, unknown
from faultda.data.builtin import data_folder
from faultda.data.text_files import read_text

_PACKAGE = Path(__file__).parents[1]
#: Inside the package in a wheel, and beside it in a checkout.
SHIPPED = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"


@dataclass(frozen=True)
class Experiment:
    """The config at one combination of its varied values."""

    varied: dict[str, Any]
    window: int
    rate_hz: float
    classes: list[str]
    domains: dict[str, Domain]
    rows: list[Row]
    tasks: list[Task]
    trials: int
    seed: int


@dataclass(frozen=True)
class Config:
    name: str
    origin: str  #: how messages refer to it
    raw: dict[str, Any]
    folder: Path
    data_folder: Path
    experiments: list[Experiment]
    notices: list[str]


def shipped_names() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.yaml"))


def load_config(
    source: str | Path | Mapping[str, Any],
    data_dir: str | Path | None = None,
    estimators: Mapping[str, Any] | None = None,
    folder: Path | None = None,
) -> Config:
    """From a path, the name of a shipped config, or a mapping whose paths start at `folder`."""
    if isinstance(source, Mapping):
        name, origin, folder = "experiment", "config", folder or Path.cwd()
        # Through JSON, so that parts which are one object in Python vary on their own.
        raw = json.loads(json.dumps(source, default=_plain))
    else:
        path = _find(str(source))
        name, origin, folder = path.stem, str(path), path.absolute().parent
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
    return Config(name, origin, raw, folder, data_folder(data_dir), experiments, notices)


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _find(source: str) -> Path:
    path = Path(source).expanduser()
    if path.is_file():
        return path
    if source.removesuffix(".yaml") in shipped_names():
        return SHIPPED / f"{source.removesuffix('.yaml')}.yaml"
    raise InputError(
        f"no file {source}, and {unknown('shipped config', path.stem, shipped_names())}"
    )


def _resolve(
    raw: dict[str, Any],
    varied: dict[str, Any],
    catalogs: Catalogs,
    estimators: Mapping[str, Any],
    notices: list[str],
) -> Experiment:
    keys = checked_keys(TopKeys, raw)
    classes, domains = resolve_domains(keys, catalogs, notices)
    rows = resolve_rows(keys.methods, keys.preprocess, estimators)
    with located("tasks"):
        tasks = resolve_tasks(keys.tasks, list(domains))
    rate_hz = keys.rate_hz or min(domain.lowest_rate_hz for domain in domains.values())
    return Experiment(
        varied, keys.window, rate_hz, classes, domains, rows, tasks, keys.trials, keys.seed
    )
