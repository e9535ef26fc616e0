"""What a run computes. A trial's identity is a draw key, a fit key and its number."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass

from faultda.config import Config, Experiment, Fit, Row
from faultda.core.errors import InputError
from faultda.data.catalog import Recording
from faultda.experiment.fingerprint import Fingerprints, digest
from faultda.experiment.sources import PACKAGE
from faultda.experiment.store import Snapshot, StoredTrial, label_free_choice
from faultda.experiment.trial import FitOrder, Parcel
from faultda.model import Model
from faultda.protocols.tasks import Domain, Task

#: With all that they import, the code between a file and a method's features.
_PIPELINE = ("protocols/draw.py", "model.py", "data/simulator.py", "experiment/search.py")
#: A notebook's method may count its own calls. That is no edit, so its key stays the earlier one.
_KEYS_BEFORE_RUNNING: dict[str, str] = {}


@dataclass(frozen=True)
class PendingTrial:
    experiment: Experiment
    task: Task
    draw: str
    number: int
    orders: list[FitOrder]


class Planner:
    def __init__(self, config: Config) -> None:
        self.config = config
        self._prints = Fingerprints()
        self._fit_keys: dict[int, tuple[Fit, str]] = {}
        self._parcels: dict[tuple[str, float, int], Parcel] = {}
        self._digests: dict[Hashable, str] = {}

    def content(self, recording: Recording) -> str:
        """A digest of its samples. A file is hashed once, whichever of its channels are used."""
        if (origin := recording.origin()) not in self._digests:
            self._digests[origin] = recording.digest()
        return self._digests[origin]

    def demand(self, experiment: Experiment, task: Task) -> list[dict[str, int]]:
        """What divides a recording between parts: alike in all variants, so draws stay paired."""
        parts = experiment.parts(task)
        demand = [dict(part.counts) for part in parts]
        files = [{*map(self.content, part.all_recordings())} for part in parts]
        if len(set().union(*files)) == sum(map(len, files)):
            return demand
        for other in self.config.experiments:
            if {*task.sources, task.target} <= other.domains.keys():
                rivals = {(p.role, p.domain.name): p.counts for p in other.parts(task)}
                for part, counts in zip(parts, demand, strict=True):
                    rival = rivals.get((part.role, part.domain.name), {})
                    counts |= {name: max(n, rival.get(name, 0)) for name, n in counts.items()}
        return demand

    def draw_key(self, experiment: Experiment, task: Task) -> str:
        """Of the settings and the data. It is the same on every machine."""

        def described(recording: Recording) -> list[object]:
            return [self.content(recording), *recording.key()]

        parts = [
            [part.role.value, part.domain.snr_db]
            + [
                [name, n, [*map(described, part.domain.recordings(name))]]
                for name, n in part.counts.items()
            ]
            for part in experiment.parts(task)
        ]
        e = experiment
        design = [e.seed, e.window, e.rate_hz, e.classes, e.healthy, e.protocol.target]
        return digest([str(task), design, parts, self.demand(experiment, task)])

    @staticmethod
    def domain_key(domain: Domain) -> str:
        recordings = [[r.label, *r.key()] for r in domain.all_recordings()]
        return digest([domain.snr_db, recordings])

    def fit_key(self, fit: Fit) -> str:
        """Of the steps and the estimator, and of all the code that their trial runs."""
        if id(fit) not in self._fit_keys:
            key = self._fresh_key(fit)
            self._fit_keys[id(fit)] = fit, _KEYS_BEFORE_RUNNING.get(key, key)
        return self._fit_keys[id(fit)][1]

    def _fresh_key(self, fit: Fit) -> str:
        pipeline = self._prints.files(*(PACKAGE / file for file in _PIPELINE))
        return digest([pipeline, self._prints.describe([fit.steps, fit.estimator])])

    def forgive_own_changes(self) -> None:
        """Call after computing: whatever a method did to its class or globals is not an edit."""
        for fit, key in self._fit_keys.values():
            if (changed := self._fresh_key(fit)) != key:
                _KEYS_BEFORE_RUNNING[changed] = key

    def pending(
        self, experiments: Sequence[Experiment], stored: Snapshot, rerun: Collection[str]
    ) -> list[PendingTrial]:
        """Trial 1 of every task first, so that a half-finished run is evenly filled."""
        sites: dict[tuple[int, str], tuple[Experiment, Task]] = {}
        orders: dict[tuple[int, str], dict[str, FitOrder]] = defaultdict(dict)
        for experiment, task in ((e, task) for e in experiments for task in e.tasks):
            key = self.draw_key(experiment, task)
            for number, order in self._orders(experiment, key, stored, rerun):
                sites[number, key] = experiment, task
                orders[number, key][order.key] = order.with_wishes_of(
                    orders[number, key].get(order.key)
                )
        return [
            PendingTrial(*sites[number, key], key, number, list(orders[number, key].values()))
            for number, key in sorted(orders, key=lambda site: site[0])
        ]

    def _orders(
        self, experiment: Experiment, draw: str, stored: Snapshot, rerun: Collection[str]
    ) -> Iterator[tuple[int, FitOrder]]:
        for row in experiment.rows:
            keys = [*map(self.fit_key, row.fits)]
            for number in range(1, row.trials(experiment.trials) + 1):
                olds = [stored.trials.get((draw, key, number)) for key in keys]
                for place, searches in _due(row, keys, olds, row.name in rerun):
                    fit = row.fits[place]
                    # A figure can fit a config's row again, but not one that only Python knew.
                    embeds = row.from_python and hasattr(fit.estimator, "transform") and number == 1
                    on_gpu = str(getattr(fit.estimator, "device", "")).startswith(("cuda", "mps"))
                    parcel = self._parcel(experiment, row, fit)
                    yield number, FitOrder(keys[place], parcel, searches, embeds, on_gpu)

    def _parcel(self, experiment: Experiment, row: Row, fit: Fit) -> Parcel:
        key = self.fit_key(fit), experiment.rate_hz, experiment.window
        if key not in self._parcels:
            try:
                self._parcels[key] = Parcel(Model(*key[1:], fit.steps, fit.estimator))
            except Exception as error:
                raise InputError(f"{row.name} cannot be sent to a worker: {error}.") from error
        return self._parcels[key]


def _due(
    row: Row, keys: Sequence[str], olds: Sequence[StoredTrial | None], rerun: bool
) -> Iterator[tuple[int, dict[str, int]]]:
    """The places of the row's fits that a trial lacks, each with the searches to score it for."""
    search = digest(keys) if row.selection == "label-free" else None
    scored = [old for old in olds if old and old.label_free_score is not None]
    # The point that beat the ceilings may have left the grid since.
    undecided = search and scored and label_free_choice(scored) is None
    for place, (key, old) in enumerate(zip(keys, olds, strict=True)):
        searches = {search: place} if search else {}
        if old is None or old.label_free_score is None:
            if old is None or rerun or search:
                yield place, searches
        elif old.score_is_ceiling and search:
            if rerun or undecided:
                yield place, searches
        elif rerun:
            # Other searches may rely on its score. In one of its own it is scored in full.
            yield place, searches | {key: 0}
