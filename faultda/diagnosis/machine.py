"""What is learned of one machine."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from faultda.core.numerics import Array
from faultda.diagnosis.case import Case
from faultda.diagnosis.profiles import Profile, profile_of, step_of
from faultda.diagnosis.references import References
from faultda.diagnosis.views import Views
from faultda.features.bearing import Reference
from faultda.features.profile import USABLE_SHARE, Grid, Spectra
from faultda.model import Model

if TYPE_CHECKING:
    import pandas as pd

#: Shorter recordings are compared in windows of these shares of the full length.
WINDOW_SHARES = (1, 1 / 4, 1 / 16)
#: A window has at least this many samples.
SHORTEST = 256


@dataclass(frozen=True, eq=False)
class MachineModel:
    """Judges new recordings of the machine that `faultda.train` learned."""

    labels: Sequence[str]
    healthy: Sequence[str]  #: those labels that mean no fault
    #: For each label, the faulty parts of the bearing, as far as they are known.
    parts: Mapping[str, Sequence[str]]
    channels: Sequence[str]  #: their names, if every training recording used the same
    unit: str
    fault_orders: Mapping[str, float]
    #: One for each length of window, the longest first, with `References` as its estimator.
    models: Sequence[Model]
    slack_db: Array
    #: The healthy recordings' envelope spectra, if they state their speed.
    envelopes: Reference | None

    def diagnose(self, files: Any = (), **options: Any) -> "pd.DataFrame":
        """A row for each recording. It takes the options of `faultda.diagnose`."""
        from faultda.diagnosis.calls import diagnose

        return diagnose(None, files, model=self, **options)

    def save(self, path: str | Path) -> None:
        """Write the file that `faultda.load_model` and `faultda diagnose --model` read."""
        from faultda.diagnosis.model_file import save_model

        save_model(self, Path(path))

    @property
    def rate_hz(self) -> float:
        """The lowest of the training recordings."""
        return self.models[0].rate_hz

    @property
    def profiles(self) -> Profile:
        return self.models[0].estimator.profiles

    @property
    def speeds(self) -> Array:
        """The rpm of those training recordings that state it."""
        return self.profiles.rpm[np.isfinite(self.profiles.rpm)]

    def references_for(self, grid: Grid) -> References:
        return next(m.estimator for m in self.models if step_of(m).grid.bin_hz == grid.bin_hz)

    def views(self, stretches: Sequence[Array], rate_hz: float, rpm: float | None) -> Views | None:
        """Of the (channels, n) stretches of one recording; None if all are too short."""
        longest = max(stretch.shape[1] for stretch in stretches)
        for trained in self.models:
            model = suited(trained, rate_hz, longest)
            if model.window >= max(SHORTEST / 2, 0.6 * step_of(model).seconds * rate_hz):
                return Views(profile_of(model, stretches, rpm), step_of(model).grid)
        return None

    def case_of(self, new: Views) -> Case:
        known = self.references_for(new.grid)
        return Case(new, known, known.match(new), self.labels, self.healthy, self.slack_db)

    def case(self, stretches: Sequence[Array], rate_hz: float, rpm: float | None) -> Case | None:
        new = self.views(stretches, rate_hz, rpm)
        return self.case_of(new) if new else None


def model_at(rate_hz: float, seconds: float, burst_hz: float, known: References | None) -> Model:
    step = Spectra(seconds=seconds, top_hz=USABLE_SHARE * rate_hz, burst_hz=burst_hz)
    return Model(rate_hz, round(seconds * rate_hz), [step], known)


def suited(model: Model, rate_hz: float, longest: int) -> Model:
    """The same model for another rate. Its bands are in Hz, so nothing is resampled."""
    step = step_of(model)
    top_hz = min(step.top_hz, USABLE_SHARE * rate_hz)
    steps = [Spectra(seconds=step.seconds, top_hz=top_hz, burst_hz=step.burst_hz)]
    return Model(rate_hz, min(round(step.seconds * rate_hz), longest), steps, model.estimator)
