"""Finds the stores under some paths, and merges those that hold one experiment."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from faultda.core.errors import InputError
from faultda.core.names import find_names
from faultda.experiment.history import is_same_experiment, join
from faultda.experiment.store import FILE_NAME, Snapshot, Store
from faultda.experiment.stored_plan import Plan
from faultda.protocols.tasks import parse_tasks
from faultda.report.results import Results
from faultda.report.tabulation import tabulated

Paths = str | Path | Sequence[str | Path]


@dataclass(frozen=True)
class View:
    """What to show of the stores. None leaves nothing out, or leaves the metric to the config."""

    metric: str | None = None
    methods: str | Sequence[str] | None = None
    tasks: str | None = None
    run: int | None = None
    every_point: bool = False
    #: Keep folders of different names apart, even if they drew the same windows.
    by_name: bool = False


@dataclass
class _Experiment:
    stores: list[Snapshot]
    plan: Plan
    alone: bool  #: whether its stores were each the only one under their path


def find_stores(path: str | Path, run: int | None = None) -> list[Snapshot]:
    """The store that `path` is or holds, else those in the folders and suites inside it."""
    path = Path(path).absolute()
    folder = path.parent if path.name == FILE_NAME else path
    if path.is_file() and path.name != FILE_NAME:
        stores = [Store(path.parent, path.name)]
    elif (folder / FILE_NAME).exists():
        stores = [Store(folder.resolve())]
    else:
        files = [*folder.glob(f"*/{FILE_NAME}"), *folder.glob(f"*/*/{FILE_NAME}")]
        stores = [Store(file.parent.resolve()) for file in sorted(files)]
    if run is not None and len(stores) > 1:
        raise InputError(f"--run needs the folder of one experiment, and {path} holds several.")
    if found := [snapshot for store in stores if (snapshot := store.read(run)).runs]:
        return found
    raise InputError(f"no results in {path}. Give a folder that `faultda run` wrote.")


def load_results(paths: Paths, view: View | None = None) -> list[Results]:
    view = view or View()
    experiments = _merged([paths] if isinstance(paths, str | Path) else paths, view)
    names = [" + ".join(dict.fromkeys(s.name for s in e.stores)) for e in experiments]
    found = []
    for name, experiment in zip(names, experiments, strict=True):
        if names.count(name) > 1:
            name = f"{experiment.stores[0].path.parents[1].name}/{name}"
        if view.tasks is not None:
            _keep_tasks(experiment.plan, view.tasks)
        found.append(
            tabulated(name, experiment.stores, experiment.plan, view.metric, view.every_point)
        )
    if view.methods is None:
        return found
    names = find_names("method", view.methods, {n: 0 for r in found for n in r.method_choices()})
    return [narrow for results in found if len((narrow := results.only(names)).cells)]


def _merged(paths: Sequence[str | Path], view: View) -> list[_Experiment]:
    experiments: list[_Experiment] = []
    for path in paths:
        earlier, stores = list(experiments), find_stores(path, view.run)
        alone = len(stores) == 1 and not view.by_name
        for store in stores:
            plan = store.plan()
            for other in earlier:
                meant = (alone and other.alone) or store.name in {s.name for s in other.stores}
                if meant and is_same_experiment(other.plan, plan):
                    # Another author's row of the same name is told apart by its folder.
                    folder = store.path.parents[store.name == other.stores[0].name].name
                    join(other.plan, plan, suffix=f" ({folder})")
                    other.stores.append(store)
                    break
            else:
                experiments.append(_Experiment([store], plan, alone))
    return experiments


def _keep_tasks(plan: Plan, spec: str) -> None:
    for variant in plan.variants:
        wanted = [str(task) for task in parse_tasks(spec, list(variant.domains))]
        stored = {task.name: task for task in variant.tasks}
        variant.tasks = [stored[name] for name in find_names("task", wanted, stored)]
