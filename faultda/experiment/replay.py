"""Recomputes one stored trial, for the figures that need more than its predictions."""

import copy
import itertools
import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from faultda.config import Config, Experiment, load_config
from faultda.core.errors import InputError
from faultda.core.numerics import Array
from faultda.data.files import missing
from faultda.experiment.embedding import Embedding
from faultda.experiment.plan import Planner
from faultda.experiment.samplers import build_samplers
from faultda.experiment.scope import task_recordings
from faultda.experiment.store import Snapshot, Store
from faultda.experiment.stored_plan import TrialKey
from faultda.experiment.trial import stages
from faultda.model import Model
from faultda.protocols.draw import Draw
from faultda.protocols.tasks import Task, parse_tasks

#: Another processor rounds differently, which may tip a few windows.
_LEAST_AGREEMENT = 0.98


class Replay:
    def __init__(self, stores: Sequence[Snapshot], key: TrialKey, data_dir: str | None) -> None:
        self._key, self._data_dir = key, data_dir
        self._stored = next(snapshot for snapshot in stores if key in snapshot.trials)
        self._folder = self._stored.path.parent
        # The run that planned it has the config that can draw and fit it again.
        self._plan, self._variant, self._task = next(
            (run.plan, variant, task.name)
            for run in reversed(self._stored.runs)
            for variant in run.plan.variants
            for task in variant.tasks
            if task.draw == key[0] and any(key[1] in row.meaning for row in variant.rows)
        )

    def embedding(self) -> Embedding:
        if kept := Store(self._folder, self._stored.path.name).embedding(*self._key[:2]):
            return Embedding.from_text(kept)
        return Embedding.of(
            *stages(self._model, self.draw.scored), self.draw.y_source, self.draw.y_target
        )

    def psffc_indices(self) -> dict[str, Array]:
        return next(step.indices_ for step in self._model.fitted_steps if hasattr(step, "indices_"))

    @cached_property
    def draw(self) -> Draw:
        config, experiment, task = self._site
        planner = Planner(config)
        for recording in task_recordings(experiment, task):
            content = planner.content(recording)
            if self._plan.files.get(recording.name, content) != content:
                raise InputError(f"{recording.name} has changed since the run.")
        [sampler] = build_samplers([(experiment, task)], planner, lambda _: None).values()
        return sampler.draw(self._key[2])

    @cached_property
    def _model(self) -> Model:
        rows = [row for row in self._variant.rows if self._key[1] in row.meaning]
        if (row := min(rows, key=lambda row: row.from_python)).from_python:
            raise InputError(f"{row.name} came from Python, and stored no transform of this trial.")
        experiment, draw = self._site[1], self.draw
        [configured] = (own for own in experiment.rows if own.name == row.name)
        if configured.obstacle:
            raise InputError(configured.obstacle)
        # By its place in the row, since keys change with the code.
        fit = configured.fits[[planned.key for planned in row.fits].index(self._key[1])]
        model = Model(
            experiment.rate_hz, experiment.window, fit.steps, copy.deepcopy(fit.estimator)
        )
        with threadpool_limits(1):  # as in the trial
            predicted = model.fit(draw.windows, draw.y_source, draw.context).predict(draw.scored)
        stored = json.loads(self._stored.trials[self._key].predicted)
        if len(stored) != len(predicted) or np.mean(predicted == stored) < _LEAST_AGREEMENT:
            raise InputError("the trial no longer gives its stored predictions; run it again.")
        return model

    @cached_property
    def _site(self) -> tuple[Config, Experiment, Task]:
        """From the first of the places where the recordings may be by now."""
        folders = [*(self._folder / f for f in self._plan.config_folders), None]
        stated = [self._folder / folder for folder in self._plan.data_folders]
        faults = []
        for folder, data in itertools.product(
            folders, [self._data_dir] if self._data_dir else [*stated, None]
        ):
            try:
                return self._site_at(folder, data)
            except InputError as error:
                faults.append(error)
        raise faults[0]

    def _site_at(
        self, folder: Path | None, data: str | Path | None
    ) -> tuple[Config, Experiment, Task]:
        config = load_config(self._plan.config, data, folder=folder and folder.resolve())
        experiment = config.experiments[self._plan.variants.index(self._variant)]
        [task] = parse_tasks([self._task], list(experiment.domains))
        if absent := missing(task_recordings(experiment, task)):
            raise InputError(f"{absent[0].path} is not here (--data-dir names another folder).")
        return config, experiment, task
