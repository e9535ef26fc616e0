"""Whether a recording matches this machine's healthy recordings, and if not, how it differs."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from faultda.core.numerics import Array
from faultda.diagnosis.change import Change
from faultda.diagnosis.departure import Departure
from faultda.diagnosis.pairing import SAME_POINT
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
#: Single tones vary more than bands do, and alone never make a fault. One may rise this far at the
#: same operating point, at another, and there if the known faults vouch for the match.
_LONE_DB, _LONE_ELSEWHERE_DB, _LONE_VOUCHED_DB = 10.0, 15.0, 22.0
#: Noise has a burstiness of 2.5 dB. The healthy bearing rigs stay under this; gearboxes pass it.
_RATTLING_DB = 4.6
_FAR_SLOWER = -70  # cells, or 30%
#: Past these it is faulty, if a healthy recording shares its operating point.
_FAULTY_DB = np.array([6.0, 7.0, 1.5, 13.0, np.inf])
#: Otherwise it takes these, since load alone moves a gearbox's floor by 14 dB and a tone by 23.
_FAULTY_ELSEWHERE_DB = np.array([15.0, 26.0, 4.0, 13.0, np.inf])
#: And this much more at a speed that is over 10% off, where the gearbox's other end moves by 18.
_FAR_DB = np.array([3.0, 0.0, 0.0, 0.0, 0.0])
#: But a little slip leaves the first two harmonics alone: within 10% of the speed, this counts.
_FIRST_HARMONICS_DB, _SIMILAR_SPEED = 12.0, 20
#: Only a filter, or a sensor that has come off, takes this much from the floor.
_FILTERED_DB = 30.0
#: The strain up to which a spectrum has about the healthy shape.
_ROUGHLY = 1.5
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
        return float(max(self._strains(HEALTHY_DB).max(), self._lone_strain))

    @property
    def fits_if_vouched_for(self) -> bool:
        departure = self.departure
        elsewhere = not departure.same_point and departure.lone_tone.db <= _LONE_VOUCHED_DB
        return bool(elsewhere and self._strains(_VOUCHED_DB).max() <= 1)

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
        """A fault adds vibration. What is quieter all over, or lacks a band, has another cause."""
        departure = self.departure
        limits = (_FAULTY_DB if departure.same_point else self._elsewhere_db).copy()
        order = departure.changes.tones.hz / departure.shaft_hz
        if self._hums(departure.changes.tones) or order < 0.25 or not self._speed_is_known:
            limits[_TONES] = np.inf
        elif order < 2.25 and self.at_similar_speed:
            limits[_TONES] = min(limits[_TONES], _FIRST_HARMONICS_DB)
        lost = departure.gain_db <= -HEALTHY_DB[_QUIET] or departure.db[_QUIET] > _FILTERED_DB
        return bool(self._over(limits).max() > 1 and not (lost or self._drifts))

    @property
    def at_similar_speed(self) -> bool:
        shift = self.departure.comparison.shift[self.departure.at]
        return self._speed_is_known and bool(abs(shift) < _SIMILAR_SPEED)

    @property
    def _speed_is_known(self) -> bool:
        """Where none is stated, hum can suggest the same speed although the other tones differ."""
        departure = self.departure
        return departure.speeds_stated or departure.same_point or not departure.same_speed

    @property
    def _elsewhere_db(self) -> Array:
        return _FAULTY_ELSEWHERE_DB + _FAR_DB * (not self.at_similar_speed)

    def _hums(self, tone: Change) -> bool:
        return may_be_hum(tone.hz, self.departure.shaft_hz, self.departure.new.grid.bin_hz)

    @property
    def _drifts(self) -> bool:
        """A sensor that settles, or is overloaded, lifts the floor more and more towards 0 Hz.
        Unlike an imbalance, it raises no tone."""
        departure = self.departure
        lowest = departure.changes.floor.hz <= departure.new.grid.floor[1]
        return bool(lowest and self._over(_FAULTY_DB)[_FLOOR] > 1 and self._lone_strain <= 1)

    @property
    def severity_db(self) -> float:
        rises = *self.departure.changes[:_QUIET], self.departure.lone_tone
        return max(change.measured_db for change in rises)

    @property
    def difference(self) -> str:
        """The one or two changes that go furthest past their limits; rises before a fall."""
        over, changes = self._strains(HEALTHY_DB), self.departure.changes
        over[_QUIET] = min(over[_QUIET], 1.001)
        if over[_TONES] <= 1 < self._lone_strain:
            over[_TONES] = self._lone_strain
            changes = changes._replace(tones=self.departure.lone_tone)
        kinds = [kind for kind in np.argsort(-over)[:2] if over[kind] > 1] or [over.argmax()]
        return " and ".join(self._in_words(kind, changes[kind]) for kind in kinds)

    def _in_words(self, kind: int, change: Change) -> str:
        several = len(self.departure.new.profile.floor) > 1
        words = _WORDS[kind].format(**change._asdict())
        words += f" in channel {change.channel + 1}" * several
        if kind == _TONES and self._hums(change):
            return f"{words} (perhaps mains hum)"
        return f"{words} (perhaps the sensor drifts)" if kind == _FLOOR and self._drifts else words

    @property
    def _lone_strain(self) -> float:
        limit_db = _LONE_DB if self.departure.same_point else _LONE_ELSEWHERE_DB
        return self.departure.lone_tone.db / (limit_db + 2 * self.slack_db[_TONES])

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
