"""Whether a recording matches this machine's healthy recordings, and if not, how it differs."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from faultda.core.numerics import Array
from faultda.diagnosis.departure import SAME_POINT, Departure
from faultda.diagnosis.references import Match
from faultda.diagnosis.tones import may_be_hum
from faultda.diagnosis.views import Views

# Limits in dB for the floor, tones, bursts, envelope lines and a fall of the floor. They lie
# between what the healthy and the faulty recordings of CWRU, SQI-MFS, IMS and the spur gears show.
#: Within these a recording is healthy.
HEALTHY_DB = np.array([5.0, 5.0, 0.8, 6.0, 7.0])
#: A line of the envelope may grow by that much. One that was not there may only reach this.
_NEW_LINE_DB = 3.0
#: At another operating point these limits will do, if the known faults vouch for the match.
_VOUCHED_DB = np.array([10.0, 5.0, 2.2, 6.0, 10.0])
#: Noise has a burstiness of 2.5 dB. The healthy bearing rigs stay under this; gearboxes pass it.
_RATTLING_DB = 4.6
_FAR_SLOWER = -70  # cells, or 30%
#: Past these it is faulty, if a healthy recording shares its operating point.
_FAULTY_DB = np.array([6.0, 7.0, 1.5, 13.0, np.inf])
#: Otherwise it takes these, since load alone moves a gearbox's floor by 14 dB and a tone by 23.
_FAULTY_ELSEWHERE_DB = np.array([15.0, 26.0, 4.0, 13.0, np.inf])
#: The strain up to which a spectrum has about the healthy shape.
_ROUGHLY = 1.5
#: And this much more at a speed that is over 10% off, where the gearbox's other end moves by 18.
_FAR_DB = np.array([3.0, 0.0, 0.0, 0.0, 0.0])
#: But a little slip leaves the first two harmonics alone: within 10% of the speed, this counts.
_FIRST_HARMONICS_DB, _SIMILAR_SPEED = 12.0, 20
_FLOOR, _TONES, _BURSTS, _LINES, _QUIET = range(5)
_WORDS = (
    "the noise floor is {measured_db:.0f} dB over healthy near {hz:.0f} Hz",
    "the vibration near {hz:.0f} Hz is {measured_db:.0f} dB over healthy",
    "impacts near {hz:.0f} Hz are {measured_db:.1f} dB sharper than healthy",
    "the envelope has a line at {hz:.1f} Hz, {measured_db:.0f} dB over healthy",
    "the noise floor is {measured_db:.0f} dB under healthy near {hz:.0f} Hz",
)
#: A recording is compared in full with this many of the nearest healthy ones.
_CANDIDATES = 3


@dataclass(frozen=True, eq=False)
class Health:
    """A recording against the healthy recording that it fits best."""

    departure: Departure
    slack_db: Array  #: what this machine's own spread adds to every limit

    @cached_property
    def strain(self) -> float:
        """The greatest share of a healthy limit that is used; over 1 is no match."""
        return float(self._strains(HEALTHY_DB).max())

    @property
    def fits_if_vouched_for(self) -> bool:
        return not self.departure.same_point and self._strains(_VOUCHED_DB).max() <= 1

    @property
    def may_hide_faults(self) -> bool:
        """Faults fade at a far lower speed. And a machine that rattles when healthy does so
        differently at another speed or load, so a fault may change no more than that."""
        departure = self.departure
        rattles = not departure.same_point and departure.old_bursts_db > _RATTLING_DB
        return rattles or departure.shift < _FAR_SLOWER

    @property
    def differs_only_in_gain(self) -> bool:
        gain_db, plain = abs(self.departure.gain_db), self.departure.without_gain()
        if gain_db < 3 or self.strain <= 1:
            return False
        even = plain.db[[_FLOOR, _QUIET]].max() < gain_db / 3
        keeps_tones = plain.same_point or abs(plain.shift) > SAME_POINT
        return bool(even and keeps_tones and replace(self, departure=plain).strain < _ROUGHLY)

    @property
    def has_impacts(self) -> bool:
        """Sharper ones than any change of speed or load gives; or regular ones, on top of all
        the healthy vibration. That is a fault even where it has changed the resonances."""
        over, nothing_lost = self._over(self._elsewhere_db), self._over(HEALTHY_DB)[_QUIET] <= 1
        return bool(over[_BURSTS] > 1 or (over[_LINES] > 1 and nothing_lost))

    @property
    def is_faulty(self) -> bool:
        """A fault adds vibration. What is quieter all over has another cause."""
        departure = self.departure
        limits = (_FAULTY_DB if departure.same_point else self._elsewhere_db).copy()
        order = departure.changes.tones.hz / departure.shaft_hz
        if self._hums or order < 0.25:
            limits[_TONES] = np.inf
        elif order < 2.25 and self.at_similar_speed:
            limits[_TONES] = min(limits[_TONES], _FIRST_HARMONICS_DB)
        return self._over(limits).max() > 1 and departure.gain_db > -HEALTHY_DB[_QUIET]

    @property
    def at_similar_speed(self) -> bool:
        """Where none is stated, hum can suggest the same speed although the other tones differ."""
        departure = self.departure
        shift = abs(departure.comparison.shift[departure.at])
        belied = shift <= SAME_POINT and not (departure.same_point or departure.speeds_stated)
        return bool(shift < _SIMILAR_SPEED and not belied)

    @property
    def _elsewhere_db(self) -> Array:
        limits = _FAULTY_ELSEWHERE_DB + _FAR_DB * (not self.at_similar_speed)
        if self.departure.line_is_beat:
            limits[_LINES] = np.inf
        return limits

    @property
    def _hums(self) -> bool:
        departure = self.departure
        return may_be_hum(departure.changes.tones.hz, departure.shaft_hz, departure.new.grid.bin_hz)

    @property
    def severity_db(self) -> float:
        return max(change.measured_db for change in self.departure.changes[:_QUIET])

    @property
    def difference(self) -> str:
        """The one or two changes that go furthest past their limits; rises before a fall."""
        over = self._strains(HEALTHY_DB)
        over[_QUIET] = min(over[_QUIET], 1.001)
        kinds = [kind for kind in np.argsort(-over)[:2] if over[kind] > 1] or [over.argmax()]
        changes = self.departure.changes
        words = [_WORDS[kind].format(**changes[kind]._asdict()) for kind in kinds]
        hum = " (perhaps mains hum)" if kinds[-1] == _TONES and self._hums else ""
        return " and ".join(words) + hum

    def _strains(self, limits_db: Array) -> Array:
        if self.departure.has_new_line:
            limits_db = np.where(np.arange(len(limits_db)) == _LINES, _NEW_LINE_DB, limits_db)
        return self._over(limits_db)

    def _over(self, limits_db: Array) -> Array:
        return self.departure.db / (limits_db + self.slack_db)


def health_of(new: Views, known: Views, match: Match, healthy: Array, slack_db: Array) -> Health:
    """`healthy` are the places of the healthy recordings in the stack `known`."""
    here = healthy[np.abs(match.comparison.shift[healthy]) <= SAME_POINT]
    candidates, tried = here if len(here) else healthy, []
    for at in candidates[np.argsort(match.costs[candidates], kind="stable")][:_CANDIDATES]:
        tried.append(Health(Departure(new, known, match.comparison, at), slack_db))
        if tried[-1].strain <= 1:
            break
    return min(tried, key=lambda health: health.strain)
