"""One recording before the training recordings: the facts that its verdict rests on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from faultda.core.numerics import Array
from faultda.diagnosis.familiarity import lost_its_tones, resemblances
from faultda.diagnosis.health import Health, health_of
from faultda.diagnosis.references import Match, References
from faultda.diagnosis.views import Views

#: A floor this far under every training recording's is a machine at rest.
_IDLE_DB = 20.0


@dataclass(frozen=True, eq=False)
class Case:
    new: Views
    references: References
    match: Match
    labels: Sequence[str]
    healthy: Sequence[str]
    slack_db: Array

    @cached_property
    def ranking(self) -> list[str]:
        return [self.labels[code] for code in self.references.codes[self.match.nearest]]

    @cached_property
    def health(self) -> Health | None:
        """None where training had no healthy recording."""
        sound = np.array([label in self.healthy for label in self.labels])
        places = np.flatnonzero(sound[self.references.codes])
        if not len(places):
            return None
        return health_of(self.new, self._known, self.match, places, self.slack_db)

    def resembles(self, share: float = 1.0) -> bool:
        """Whether it has this share of the resemblance that shows the same machine."""
        floor = self.new.retuned_floor(self.match.comparison.stretch)
        return any(found >= share for found in resemblances(floor, self._known.profile.floor))

    @cached_property
    def is_mere_noise(self) -> bool:
        return lost_its_tones(self.new, self._known.profile.tones[self.match.nearest[0]])

    @property
    def is_at_rest(self) -> bool:
        return bool(self.match.comparison.gain_db.max() < -_IDLE_DB)

    @property
    def coverage(self) -> float:
        """The share of the training recordings' frequencies that its sampling rate reaches."""
        return self._known.coverage

    @property
    def turns(self) -> float:
        return float(self.new.profile.windows / self.new.grid.bin_hz * self.new.shaft_hz)

    @property
    def _known(self) -> Views:
        return self.references.views(self.new.grid)
