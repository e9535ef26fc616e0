"""One trial as a worker sees it: windows and source labels in, predictions out."""

import pickle
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from faultda.core.context import Context
from faultda.core.errors import InputError
from faultda.core.memo import Memo
from faultda.core.numerics import Array
from faultda.core.pair import DomainPair
from faultda.experiment.fingerprint import installation
from faultda.experiment.search import label_free_score
from faultda.features.base import Step, Windows
from faultda.model import Model


@dataclass(frozen=True)
class FitOrder:
    key: str
    #: The steps and the unfitted estimator. Unpickling gives every trial its own copy.
    pickled: bytes
    wants_score: bool


@dataclass(frozen=True)
class Job:
    windows: Windows
    y_source: Array
    orders: Sequence[FitOrder]
    installation: str


@dataclass(frozen=True)
class Outcome:
    key: str
    predicted: Array | None = None
    seconds: float = 0.0
    label_free_score: float | None = None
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


def _run_order(order: FitOrder, job: Job, memo: Memo) -> Outcome:
    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            steps, estimator = pickle.loads(order.pickled)
            (pair, predicted), seconds = memo.timed(partial(_fit, steps, estimator, job, memo))
        score = None
        if order.wants_score:
            score = label_free_score(pickle.loads(order.pickled)[1], pair, predicted)
    except (Exception, SystemExit) as error:
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        return Outcome(order.key, error=f"{kind}{error}")
    # What a library plans to change is no news about this experiment.
    about_data = [
        w for w in caught if not issubclass(w.category, FutureWarning | DeprecationWarning)
    ]
    said = tuple(str(warning.message).partition("\n")[0] for warning in about_data)
    return Outcome(order.key, predicted, seconds, score, said)


def _fit(steps: Sequence[Step], estimator: Any, job: Job, memo: Memo) -> tuple[DomainPair, Array]:
    model = Model(job.windows.rate_hz, job.windows.samples.shape[-1], steps, estimator)
    model.fit(job.windows, job.y_source, Context(), memo)
    return model.pair_, model.predict()
