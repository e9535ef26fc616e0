"""The training recordings' profiles, and which of them a new recording matches, how surely."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from faultda.core.numerics import Array, softmax
from faultda.diagnosis.likeness import Comparison, Distances, compare
from faultda.diagnosis.profiles import Profile
from faultda.diagnosis.views import Views
from faultda.features.profile import Grid

#: What each view's distance costs, in units of log odds between two labels.
_COSTS = np.array(Distances._make([10.1, 3.3, 2.8, 0.6, 2.5, 1.4, 0.4, 0.2, 0.5, 0.8]))
#: Speeds this many cells apart (22%) count as wholly different.
_FAR = 40


class Signs(NamedTuple):
    """Whether the cheapest label is the right one, or the least wrong for a fault never seen."""

    always: float
    lead: float  #: over the next label
    detail_lead: float  #: in the floor's detail, over the next label
    detail_mean_lead: float  #: and over the other labels' mean
    lines: float  #: this and the next three are distances
    tone_lines: float
    bursts: float
    level: float
    far: float  #: another speed excuses some misfit


#: Log odds for each sign. `scripts/diagnose_weights.py` gives them and the costs above.
_ODDS = np.array(Signs(-1.8, 0.8, 1.9, 5.8, -3.3, -5.5, -0.5, -1.1, 1.2))
#: Half of the faults in those trials were unknown. In use fewer are: this makes it two in five.
_PRIOR = 0.4
#: Distances in the floor's detail, and the highest confidence at each. Among the same rigs and
#: CWRU's fan end, with two labels or more, 1 in 2,200 sure names was wrong below the first.
_CEILING = (-1.2, -1.1, -0.6, -0.4), (1.0, 0.89, 0.85, 0.6)
#: The same distances, and the greatest distance of the envelope lines at each.
_OTHER_LINES = (-1.1, -0.7), (0.55, 0.9)


@dataclass(frozen=True, eq=False)
class Match:
    comparison: Comparison
    costs: Array  #: of each training recording
    nearest: Array  #: each label's cheapest training recording, the cheapest label first
    signs: Signs | None  #: None where there is only one label
    prior: float = _PRIOR  #: log odds that are added to the signs'

    @cached_property
    def shares(self) -> Array:
        """How likely each of `nearest` is, if the recording is of a known label."""
        return softmax(-self.costs[None, self.nearest])[0]

    @property
    def ceiling(self) -> float:
        """The most that the name of a fault can be worth. An unknown fault that shares a part
        with a known one leads the other labels too, so only a close match is sure."""
        return float(np.interp(self.comparison.distances.detail[self.nearest[0]], *_CEILING))

    @property
    def has_other_lines(self) -> bool:
        """Whether its impacts come at another rate than the cheapest label's, however alike they
        sound. Where the resonances match closely, no change of load excuses a misfit."""
        detail = self.comparison.distances.detail[self.nearest[0]]
        return self.signs is not None and bool(self.signs.lines > np.interp(detail, *_OTHER_LINES))

    @cached_property
    def odds(self) -> float:
        return -np.inf if self.signs is None else float(_ODDS @ self.signs + self.prior)

    @property
    def known(self) -> float:
        """How likely it is that the cheapest label is the right one."""
        return 0.5 + 0.5 * math.tanh(self.odds / 2)


@dataclass(eq=False)
class References:
    """A diagnosis's estimator. Each training recording stands for itself, so a label may cover
    several speeds, loads or bearings."""

    profiles: Profile  #: a stack
    codes: Array  #: each one's label
    #: For some of them, how far they lie from the healthy ones; kept here by `Case`.
    strains: dict[tuple[int, int], float] = field(default_factory=dict, repr=False)
    _views: dict[int, Views] = field(default_factory=dict, repr=False)

    def views(self, grid: Grid) -> Views:
        if len(grid.tones) not in self._views:
            self._views[len(grid.tones)] = Views(self.profiles, grid)
        return self._views[len(grid.tones)]

    def match(self, new: Views) -> Match:
        return matched(compare(new, self.views(new.grid)), self.codes)


def matched(
    comparison: Comparison, codes: Array, view_costs: Array = _COSTS, handicaps: Array | float = 0
) -> Match:
    costs = view_costs @ comparison.distances + handicaps
    order = np.argsort(costs, kind="stable")
    nearest = order[np.sort(np.unique(codes[order], return_index=True)[1])]
    signs = _signs(comparison, costs, nearest) if len(nearest) > 1 else None
    return Match(comparison, costs, nearest, signs)


def _signs(comparison: Comparison, costs: Array, nearest: Array) -> Signs:
    distances, best = comparison.distances, nearest[0]
    detail_leads = distances.detail[nearest[1:]] - distances.detail[best]
    return Signs(
        always=1.0,
        lead=np.log1p(costs[nearest[1]] - costs[best]),
        detail_lead=detail_leads.min(),
        detail_mean_lead=detail_leads.mean(),
        lines=distances.lines[best] + distances.whitened_lines[best],
        tone_lines=distances.tone_lines[best],
        bursts=distances.bursts[best],
        level=distances.level[best],
        far=min(abs(comparison.shift[best]) / _FAR, 1.0),
    )
