"""One trial as a worker sees it: windows and source labels in, predictions out."""

import copy
import pickle
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import cloudpickle
import numpy as np

from faultda.core.context import Context
from faultda.core.errors import InputError
from faultda.core.memo import Memo
from faultda.core.numerics import Array
from faultda.experiment.fingerprint import installation
from faultda.experiment.search import label_free_score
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
    wants_score: bool
    wants_embedding: bool
    on_gpu: bool

    def with_wishes_of(self, other: "FitOrder | None") -> "FitOrder":
        """One order for two rows that share a fit."""
        if other is None:
            return self
        return replace(
            self,
            wants_score=self.wants_score or other.wants_score,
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
    memo = Memo()
    return [_run_order(order, job, memo) for order in job.orders]


def stages(model: Model, scored: Windows | None) -> tuple[Array, Array]:
    """The source and the scored windows, as the estimator gets them and as it embeds them."""
    before = np.concatenate([model.pair_.source, model.features(scored)])
    return before, np.concatenate(model.embeddings(scored))


def _run_order(order: FitOrder, job: Job, memo: Memo) -> Outcome:
    outcome = Outcome(order.key)
    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            model = order.parcel.open()
            outcome.predicted, outcome.seconds = memo.timed(
                lambda: model.fit(job.windows, job.y_source, job.context, memo).predict(
                    job.scored, memo
                )
            )
            if order.wants_embedding:
                _add_stages(outcome, model, job)
        if order.wants_score:
            adapted = outcome.predicted if job.scored is None else model.predict()
            unfitted = order.parcel.open().estimator
            outcome.label_free_score = label_free_score(unfitted, model.pair_, adapted)
    except (Exception, SystemExit) as error:
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        return Outcome(order.key, error=f"{kind}{error}")
    # What a library plans to change is no news about this experiment.
    about_data = (
        w for w in caught if not issubclass(w.category, FutureWarning | DeprecationWarning)
    )
    outcome.warnings = tuple(str(warning.message).partition("\n")[0] for warning in about_data)
    return outcome


def _add_stages(outcome: Outcome, model: Model, job: Job) -> None:
    try:
        outcome.stages = stages(model, job.scored)
    except Exception as error:
        warnings.warn(f"its transform failed, so it gets no t-SNE: {error!r}", stacklevel=1)
