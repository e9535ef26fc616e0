"""One trial as a worker sees it: windows and source labels in, predictions out."""

import copy
import pickle
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from typing import Any

import cloudpickle
import numpy as np

from faultda.core.context import Context
from faultda.core.errors import InputError
from faultda.core.memo import Memo
from faultda.core.numerics import Array
from faultda.experiment.fingerprint import installation
from faultda.experiment.search import LabelFreeScore
from faultda.features.base import Windows
from faultda.model import Model


class Parcel:
    """An unfitted model that travels as bytes, so that one that cannot be opened costs no other."""

    def __init__(self, model: Model) -> None:
        self._model: Model | None = model
        self._bytes = cloudpickle.dumps(model)

    def __getstate__(self) -> dict[str, Any]:
        return {"_model": None, "_bytes": self._bytes}

    def open(self) -> Model:
        """A fresh copy. Unpickling at home would rebind a notebook's class to frozen globals."""
        return pickle.loads(self._bytes) if self._model is None else copy.deepcopy(self._model)


@dataclass(frozen=True)
class FitOrder:
    key: str
    parcel: Parcel
    #: For each label-free search that it is a point of, its place in the grid.
    searches: dict[str, int]
    wants_embedding: bool
    on_gpu: bool

    def with_wishes_of(self, other: "FitOrder | None") -> "FitOrder":
        """One order for two rows that share a fit."""
        if other is None:
            return self
        return replace(
            self,
            searches=self.searches | other.searches,
            wants_embedding=self.wants_embedding or other.wants_embedding,
        )


@dataclass(frozen=True)
class Job:
    windows: Windows
    y_source: Array
    context: Context
    scored: Windows | None
    orders: Sequence[FitOrder]
    installation: str


@dataclass
class Outcome:
    key: str
    predicted: Array | None = None
    seconds: float = 0.0
    label_free_score: float | None = None
    #: Whether that is only the most that the score could be, which another point beat.
    score_is_ceiling: bool = False
    stages: tuple[Array, Array] | None = None
    warnings: tuple[str, ...] = ()
    error: str = ""


def run_job(job: Job) -> list[Outcome]:
    """Every fit of the trial, sharing what they have in common. One failure costs no other."""
    if job.installation != installation():
        error = (
            "the worker has another version of faultda, NumPy, SciPy, scikit-learn or PyWavelets"
        )
        return [Outcome(order.key, error=error) for order in job.orders]
    with closing(Memo()) as memo:
        fits = [_run_order(order, job, memo) for order in job.orders]
        searches: dict[str, dict[int, Any]] = defaultdict(dict)
        for order, (outcome, score) in zip(job.orders, fits, strict=True):
            for search, place in order.searches.items() if score else ():
                searches[search][place] = outcome, score
        for points in searches.values():
            _find_best([points[place] for place in sorted(points)])
    return [outcome for outcome, _ in fits]


def stages(model: Model, scored: Windows | None) -> tuple[Array, Array]:
    """The source and the scored windows, as the estimator gets them and as it embeds them."""
    before = np.concatenate([model.pair_.source, model.features(scored)])
    return before, np.concatenate(model.embeddings(scored))


def _run_order(order: FitOrder, job: Job, memo: Memo) -> tuple[Outcome, LabelFreeScore | None]:
    outcome, score = Outcome(order.key), None
    with _failure_kept(outcome):
        with warnings.catch_warnings(record=True, action="always") as caught:
            model = order.parcel.open()
            outcome.predicted, outcome.seconds = memo.timed(
                lambda: model.fit(job.windows, job.y_source, job.context, memo).predict(
                    job.scored, memo
                )
            )
            if order.wants_embedding:
                _add_stages(outcome, model, job)
        # What a library plans to change is no news about this experiment.
        about_data = (
            w for w in caught if not issubclass(w.category, FutureWarning | DeprecationWarning)
        )
        outcome.warnings = tuple(str(warning.message).partition("\n")[0] for warning in about_data)
        if order.searches:
            adapted = outcome.predicted if job.scored is None else model.predict()
            score = LabelFreeScore(lambda: order.parcel.open().estimator, model.pair_, adapted)
            outcome.label_free_score, outcome.score_is_ceiling = score.ceiling, True
    return outcome, score


def _find_best(points: Sequence[tuple[Outcome, LabelFreeScore]]) -> None:
    """Score the point that leads, until the one that leads is scored. Ties go to the earliest."""
    while alive := [point for point in points if not point[0].error]:
        leader, score = max(alive, key=lambda point: point[0].label_free_score or 0)
        if not leader.score_is_ceiling:
            return
        with _failure_kept(leader):
            leader.label_free_score, leader.score_is_ceiling = score.in_full(), False


@contextmanager
def _failure_kept(outcome: Outcome) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        outcome.error, outcome.warnings = f"{kind}{error}", ()


def _add_stages(outcome: Outcome, model: Model, job: Job) -> None:
    try:
        outcome.stages = stages(model, job.scored)
    except Exception as error:
        warnings.warn(f"its transform failed, so it gets no t-SNE: {error!r}", stacklevel=1)
