"""One recording before the training recordings: the facts that its verdict rests on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from faultda.core.numerics import Array
from faultda.diagnosis.departure import Departure
from faultda.diagnosis.familiarity import lost_its_tones, resemblances
from faultda.diagnosis.health import Health, health_of
from faultda.diagnosis.lines import rhythms_differ
from faultda.diagnosis.references import Match, References, matched
from faultda.diagnosis.views import Views
from faultda.features.profile import CELL

#: A floor this far under every training recording's is a machine at rest.
IDLE_DB = 20.0
#: Shares of the healthy limits, and the log odds against a fault that they rule out.
_WELL_WITHIN, _FAR_PAST, _RULED_OUT = 0.5, 1.2, 6.0
_NEAR_SPEED = 10  # cells, or 5%
_SAME_LINES, _SAME_TONES = 0.15, 0.3  # one less their correlation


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

    def without_ruled_out(self) -> "Case":
        """Well within the healthy limits, it is none of the faults that lie far past them. At
        another speed it may be, since a fault can be fainter there."""
        health = self.health
        if not (health and health.strain <= _WELL_WITHIN and health.at_similar_speed):
            return self
        handicaps, codes = np.zeros(len(self.match.costs)), self.references.codes
        for label, at, share in zip(
            self.ranking, self.match.nearest, self.match.shares, strict=True
        ):
            if label not in self.healthy and share > 0.01 and self._strain_of(at) > _FAR_PAST:
                handicaps[codes == codes[at]] = _RULED_OUT
        if not handicaps.any():
            return self
        return replace(self, match=matched(self.match.comparison, codes, handicaps=handicaps))

    def at_nearest_speed(self) -> "Case | None":
        """As if it ran at the nearest recording's speed; None unless another one is stated."""
        at = self.match.nearest[0]
        rpm = self._known.profile.rpm[at]
        if not abs(np.log(self.new.profile.rpm / rpm)) > CELL * _NEAR_SPEED:
            return None
        new = Views(self.new.profile._replace(rpm=rpm), self.new.grid)
        return replace(self, new=new, match=self.references.match(new))

    def fits_nearest(self, within_db: float) -> bool:
        """Whether it exceeds the nearest recording by no more than the healthy limits, and has its
        low tones to within this RMS difference."""
        comparison, at = self.match.comparison, self.match.nearest[0]
        alike = comparison.distances.tones[at] < np.log1p(within_db**2)
        return bool(alike and Health(self._from_nearest, self.slack_db).strain <= 1)

    @property
    def has_other_lines(self) -> bool:
        """Whether its impacts come at another rate than the nearest recording's."""
        return self.match.has_other_lines or rhythms_differ(self._from_nearest)

    @property
    def has_nearest_tones(self) -> bool:
        return bool(self.match.comparison.distances.tone_lines[self.match.nearest[0]] < _SAME_TONES)

    @property
    def repeats_nearest(self) -> bool:
        """Whether it also has that recording's envelope lines, and about its speed."""
        comparison, at = self.match.comparison, self.match.nearest[0]
        near = abs(comparison.shift[at]) <= _NEAR_SPEED
        return near and comparison.distances.lines[at] < _SAME_LINES and self.fits_nearest(2)

    def _strain_of(self, at: int) -> float:
        key, strains = (len(self.new.grid.tones), int(at)), self.references.strains
        if key not in strains:
            one = Views(self._known.profile.take(at), self.new.grid)
            health = replace(self, new=one, match=self.references.match(one)).health
            strains[key] = health.strain if health else 0
        return strains[key]

    def resembles(self, share: float = 1.0) -> bool:
        """Whether it has this share of the resemblance that shows the same machine."""
        floor = self.new.retuned_floor(self.match.comparison.stretch)
        return any(found >= share for found in resemblances(floor, self._known.profile.floor))

    @cached_property
    def is_mere_noise(self) -> bool:
        return lost_its_tones(self.new, self._known.profile.tones[self.match.nearest[0]])

    @property
    def is_at_rest(self) -> bool:
        return bool(self.match.comparison.gain_db.max() < -IDLE_DB)

    @property
    def coverage(self) -> float:
        """The share of the training recordings' frequencies that its sampling rate reaches."""
        return self._known.coverage

    @property
    def turns(self) -> float:
        return float(self.new.profile.windows / self.new.grid.bin_hz * self.new.shaft_hz)

    @cached_property
    def _from_nearest(self) -> Departure:
        return Departure(self.new, self._known, self.match.comparison, self.match.nearest[0])

    @property
    def _known(self) -> Views:
        return self.references.views(self.new.grid)
