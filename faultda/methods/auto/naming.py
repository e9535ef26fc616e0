"""Naming windows by the source's prototypes: one by one, or in groups that share a shift."""

import numpy as np

from faultda.core.numerics import Array, row_blocks, softmax
from faultda.methods.auto.grouping import contrast

#: One feature's squared misfit, in window variances, past which its cost grows slowly.
_TOLERANCE = 0.3
#: Weight of the source's log class shares; the share that counts at least; a lone window's part.
_PRIOR = 0.04
_LEAST_SHARE = 0.2
_WINDOW_PRIOR = 0.25
#: About what sampling noise adds to the cost of a prototype made from one window.
_REFUND = 0.5
#: The share of the differences between classes that a change of condition is expected to erase.
_FADE = 0.3
#: For each class used, when the target has as many groups as the source has classes.
_REWARD = 0.4
#: Turns a difference in cost into log odds.
_TEMPERATURE = 0.02
_RIVALS = 12


class Prototypes:
    """Whitened class means, and the cost of a misfit to them."""

    def __init__(self, means: Array, counts: Array, blocks: Array) -> None:
        self.means = means
        self._weights = 1 / (np.bincount(blocks)[blocks] * (blocks.max() + 1))
        # Common classes win ties. A mean of under ten windows is noisy, and so looks far from
        # everything: without a refund, lone faults would drift to the commonest class.
        refund = _REFUND * np.maximum(1 / counts - 0.1, 0)
        self.prior = -_PRIOR * np.log(np.maximum(counts / counts.max(), _LEAST_SHARE)) - refund

    def cost(self, misfit: Array, tolerance: float = _TOLERANCE) -> Array:
        """Heavy-tailed in each feature, so that a few moved tones cannot outvote the rest."""
        return np.log1p(misfit**2 / tolerance) @ self._weights

    def window_probabilities(self, Z: Array) -> Array:
        # A lone window brings its own variance of 1 to every misfit.
        costs = [
            self.cost(Z[rows, None] - self.means, _TOLERANCE + 1)
            for rows in row_blocks(len(Z), self.means.size, values=2**16)
        ]
        return softmax(-(np.vstack(costs) + _WINDOW_PRIOR * self.prior) / _TEMPERATURE)


class GroupNaming:
    """A search over namings of all groups at once, each judged after its own best common shift.

    Using more classes is rewarded, but steeply less when there are fewer groups than classes:
    a target that looks complete is matched one to one, and a lone group gets no push at all.
    """

    def __init__(self, prototypes: Prototypes, centres: Array, sizes: Array) -> None:
        self._prototypes, self._centres, self._sizes = prototypes, centres, sizes
        self._groups, self._classes = np.arange(len(centres)), len(prototypes.means)
        coverage = min(1.0, len(centres) / self._classes)
        self._middle = prototypes.means.mean(axis=0)
        faded = prototypes.means - _FADE * coverage * (prototypes.means - self._middle)
        self._misfit = centres[:, None] - faded * contrast(centres, prototypes.means)
        self._trust = sizes / (sizes + 3)
        self._reward = _REWARD * coverage**4 * self._trust
        self._prior = np.outer(sizes / sizes.sum(), prototypes.prior)
        self._scored: dict[tuple[int, ...], float] = {}

    def probabilities(self) -> Array:
        """Of shape (groups, classes)."""
        # Start from no shift, from all classes being present, and from each name for the largest.
        pull = self._trust.sum() / (self._trust.sum() + 1)
        centroid = self._trust @ self._centres / self._trust.sum()
        starts = [0 * centroid, centroid - self._middle, *self._misfit[self._sizes.argmax()]]
        for shift in pull * np.array(starts):
            while self._score(names := self._names_for(shift)):
                shift = self._shift_for(names)

        # The rivals of the best naming, one group renamed or two names swapped, give the odds.
        best = np.array(min(self._scored, key=self._scored.__getitem__))
        for group, costs in enumerate(self._costs(self._shift_for(best))):
            for name in np.argsort(costs)[:_RIVALS]:
                for others in (best, np.where(best == name, best[group], best)):
                    self._score(np.where(self._groups == group, name, others))
        lowest = np.full(self._prior.shape, np.inf)
        for naming, cost in self._scored.items():
            np.minimum.at(lowest, (self._groups, np.array(naming)), cost)
        return softmax(-lowest / _TEMPERATURE)

    def _shift_for(self, names: Array) -> Array:
        return self._trust @ self._misfit[self._groups, names] / (self._trust.sum() + 1)

    def _costs(self, shift: Array) -> Array:
        return self._trust[:, None] * self._prototypes.cost(self._misfit - shift) + self._prior

    def _names_for(self, shift: Array) -> Array:
        from scipy.optimize import linear_sum_assignment

        costs = self._costs(shift)
        names = costs.argmin(axis=1)
        gain = np.minimum(costs - costs.min(axis=1, keepdims=True) - self._reward[:, None], 0)
        groups, matched = linear_sum_assignment(gain)
        worthwhile = gain[groups, matched] < 0
        names[groups[worthwhile]] = matched[worthwhile]
        return names

    def _score(self, names: Array) -> bool:
        """Record a naming's total cost; False if it was known already."""
        if (key := tuple(names.tolist())) in self._scored:
            return False
        shift, cost = self._shift_for(names), self._prototypes.cost
        earned = np.zeros(self._classes)
        np.maximum.at(earned, names, self._reward)
        misfit = self._trust @ cost(self._misfit[self._groups, names] - shift) + cost(shift)
        self._scored[key] = float(misfit + self._prior[self._groups, names].sum() - earned.sum())
        return True
