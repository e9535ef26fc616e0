"""Recomputes one stored trial, for the figures that need more than its predictions."""

import copy
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from faultda.config import Fit, load_config
from faultda.config.tasks import resolve_tasks
from faultda.core.errors import InputError
from faultda.core.estimators import fit_estimator, predict_codes
from faultda.core.memo import Memo
from faultda.core.numerics import Array
from faultda.data.files import missing
from faultda.experiment.plan import Planner
from faultda.experiment.samplers import build_samplers
from faultda.experiment.scope import task_recordings
from faultda.features import PSFFC
from faultda.features.chain import preprocess
from faultda.methods import Method

#: Another processor rounds differently, which may tip a few windows.
_LEAST_AGREEMENT = 0.98


@dataclass(frozen=True)
class Embedding:
    """Source rows, then target rows."""

    before: Array
    after: Array
    labels: Array
    n_source: int


class Replay:
    def __init__(
        self, plan: Mapping[str, Any], variant: int, task: str, trial: int, data_dir: str | None
    ) -> None:
        folder = Path(plan["config_folder"])
        config = load_config(plan["config"], data_dir or plan["data_folder"], folder=folder)
        self._experiment = config.experiments[variant]
        self._rows = plan["variants"][variant]["rows"]
        [chosen] = resolve_tasks([task], list(self._experiment.domains))
        recordings = task_recordings(self._experiment, chosen)
        if absent := missing(recordings):
            raise InputError(f"{absent[0].path} is not here (--data-dir names another folder).")
        planner = Planner(config)
        for recording in recordings:
            if recording.path and plan["files"].get(recording.name) != planner.content(recording):
                raise InputError(f"{recording.name} has changed since the run.")
        [sampler] = build_samplers([(self._experiment, chosen)], planner, lambda _: None).values()
        self.draw = sampler.draw(trial)
        self._memo = Memo()

    def embedding(self, fit_key: str, stored_predictions: str) -> Embedding:
        fit = self._fit(fit_key)
        pair, _ = preprocess(fit.steps, self.draw.windows, self.draw.y_source, self._memo)
        estimator = copy.deepcopy(fit.estimator)
        if not hasattr(estimator, "transform"):
            raise InputError("the method has no transform.")
        predicted = predict_codes(fit_estimator(estimator, pair), pair.target, pair.classes)
        stored = json.loads(stored_predictions)
        if len(stored) != len(predicted) or np.mean(predicted == stored) < _LEAST_AGREEMENT:
            raise InputError("the trial no longer gives its stored predictions; run it again.")
        side: dict[str, Any] = {"domain": "source"} if isinstance(estimator, Method) else {}
        parts = estimator.transform(pair.source, **side), estimator.transform(pair.target)
        labels = np.r_[self.draw.y_source, self.draw.y_target]
        return Embedding(pair.X, np.vstack(parts), labels, pair.n_source)

    def psffc_indices(self, fit_key: str) -> dict[str, Array]:
        steps = self._fit(fit_key).steps
        _, fitted = preprocess(steps, self.draw.windows, self.draw.y_source, self._memo)
        return next(step.indices_ for step in fitted if isinstance(step, PSFFC))

    def _fit(self, key: str) -> Fit:
        """By its place in the plan, since keys change with the code."""
        rows = {row.name: row for row in self._experiment.rows}
        for row in self._rows:
            for place, fit in enumerate(row["fits"]):
                if fit["key"] == key and row["name"] in rows:
                    return rows[row["name"]].fits[place]
        raise InputError("the method was handed over in Python, and is not in the config.")
