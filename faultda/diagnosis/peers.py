"""A machine's healthy recordings, each judged against the others."""

import numpy as np

from faultda.core.numerics import Array
from faultda.diagnosis.case import IDLE_DB
from faultda.diagnosis.departure import Departure
from faultda.diagnosis.health import HEALTHY_DB, Health, health_of
from faultda.diagnosis.likeness import compare
from faultda.diagnosis.profiles import Profile
from faultda.diagnosis.references import References
from faultda.diagnosis.views import Views
from faultda.features.profile import Grid

#: With this many healthy recordings, their own spread may widen the limits.
_ENOUGH, _SAMPLED = 5, 40
#: A recording is not healthy if three quarters of its peers say so: at least 3, and at most 8.
_FEWEST_PEERS, _MOST_PEERS, _MAJORITY = 3, 8, 0.75


def impostors(healthy: Profile, grid: Grid) -> dict[int, str]:
    """Those of a stack that have impacts which the others lack, or stand still; each with why."""
    count, found = len(healthy.rpm), {}
    places = np.arange(count)[:: -(-count // _MOST_PEERS)]
    peers = Views(healthy.take(places), grid)
    for at in range(count) if count > _FEWEST_PEERS else ():
        one, others = Views(healthy.take(at), grid), np.flatnonzero(places != at).tolist()
        comparison = compare(one, peers)
        views = [Health(Departure(one, peers, comparison, n), 0 * HEALTHY_DB) for n in others]
        if np.mean([health.has_impacts for health in views]) >= _MAJORITY:
            found[at] = next(health.difference for health in views if health.has_impacts)
        elif np.mean(comparison.gain_db[others] < -IDLE_DB) >= _MAJORITY:
            found[at] = "the machine seems to stand still"
    return found


def own_slack(references: References, grid: Grid, healthy: Array) -> Array:
    """How much further than the limits this machine's healthy recordings lie from each other.

    Each is judged against the others. The upper quartile counts, so that a few faulty
    recordings among them widen nothing.
    """
    none, known, spreads = np.zeros_like(HEALTHY_DB), references.views(grid), []
    for at in healthy[:: len(healthy) // _SAMPLED + 1] if len(healthy) >= _ENOUGH else ():
        one = Views(known.profile.take(at), grid)
        found = health_of(one, known, references.match(one), healthy[healthy != at], none)
        if found.departure.same_point:
            spreads.append(found.departure.db)
    if len(spreads) < _ENOUGH:
        return none
    return np.maximum(1.5 * np.quantile(spreads, 0.75, axis=0) - HEALTHY_DB, 0)
