"""Naming the target's groups together, by how they differ from one another."""

from dataclasses import dataclass, replace

import numpy as np

from faultda.core.context import UNKNOWN
from faultda.core.numerics import Array, nonzero, softmax, unit_rows
from faultda.methods.auto.prototypes import (
    BELIEVED,
    CARRIED_OVER,
    TEMPERATURE,
    TOLERANCE,
    Prototypes,
    block_averager,
    misfit_cost,
    trust,
)
from faultda.methods.auto.whitening import Whitener, block_columns

#: The most that a group may pay for a name of its own, where that makes for a perfect match.
_OWN_NAME = 4.0
_BARRED = 1e3
#: A group is recognised if a class's windows come within this share of the squared distance at
#: which those of its name lie. At 0.7, the gearboxes' classes begin to be mistaken for one another.
_RECOGNISED = 0.6
#: Bounds the search among very many classes.
_MOST_STARTS = 16


@dataclass(frozen=True)
class Groups:
    centres: Array
    sizes: Array
    #: The class of a group that holds labelled windows, and UNKNOWN for the others.
    given: Array


@dataclass(frozen=True)
class Named:
    groups: Groups
    names: Array
    costs: Array  #: of shape (groups, classes), under this naming's shift and weights
    total: float
    #: In each block, the cosine between the groups' differences and their classes'.
    agreement: Array

    def doubts(self) -> Array:
        """For a window in each class's group, the probability of each class in truth."""
        groups, classes = np.flatnonzero(self.names != UNKNOWN), self.costs.shape[1]
        names, extra = self.names[groups], np.zeros((classes, classes))
        dearer = self.costs[groups] - self.costs[groups, names, None]
        np.add.at(extra, names, trust(self.groups.sizes[groups, None]) * dearer)
        # To take a name from another group is to give it one's own. The chosen name wins ties.
        swaps, doubts = np.maximum(extra + extra.T, 1e-6) * (1 - np.eye(classes)), np.eye(classes)
        doubts[names] = softmax(-swaps[names] / TEMPERATURE)
        return doubts


class Naming:
    """Compares the differences within the target with those between the source's classes.

    A shift common to all classes drops out. Each block of features has a scale and a scatter of its
    own, so one that carries over well counts for much, and one that does not for little.
    """

    def __init__(
        self, prototypes: Prototypes, means: Array, whiten: Whitener, blocks: Array
    ) -> None:
        self._prototypes, self._whiten, self._blocks = prototypes, whiten, blocks
        self._means, self._average = whiten(means - means.mean(axis=0)), block_averager(blocks)

    def first_guess(self, centred: Array) -> Array:
        """For each window, the class that lies in the same direction from the middle."""
        white, votes = self._whiten(centred), np.zeros((len(centred), len(self._means)))
        for columns in block_columns(self._blocks):
            cosines = unit_rows(white[:, columns]) @ unit_rows(self._means[:, columns]).T
            # A block in which the target resembles no class has little say.
            votes += cosines * cosines.max(axis=1).mean()
        return votes.argmax(axis=1)

    def one_to_one(self, groups: Groups) -> Named:
        """A different class for each group. Where the classes run out, the rest are UNKNOWN."""
        return self._search(groups, reward=None)

    def reconsidered(self, named: Named, healthy: Array) -> Named:
        """The same groups, free to share a class, as one fault's bearings or loads should.

        They keep their own names the more readily, the more these look like a complete match.
        """
        coverage = len(named.names) / len(self._means)
        if coverage > 1:
            return named
        reward = _OWN_NAME * (coverage * named.agreement.max(initial=0)) ** 2
        named = self._search(named.groups, 0 if self._looks_pooled(named, healthy) else reward)
        return replace(named, names=self._recognised(named.groups, named.names))

    def _recognised(self, groups: Groups, names: Array) -> Array:
        """A group that is the image of some source windows keeps their class, whatever is vacant.

        One bearing among a class's several lies far from their mean, so only windows show this.
        """
        nearest, rows = self._prototypes.costs(groups.centres).argmin(axis=1), range(len(names))
        # Shots are windows of the target, and so lie near all its groups.
        if np.all(nearest == names) or np.any(groups.given != UNKNOWN):
            return names
        distances = self._prototypes.nearest_windows(groups.centres)
        plainly = distances[rows, nearest] < _RECOGNISED * distances[rows, names]
        return np.where(plainly & (distances.argmin(axis=1) == nearest), nearest, names)

    def _looks_pooled(self, named: Named, healthy: Array) -> bool:
        """Whether all groups look like one fault, or a plainly faulty one was named healthy.

        A weak and a strong bearing of one fault differ much as two classes do, and so can match by
        chance. Groups that all look healthy are no such sign: noise makes faults look so too.
        """
        costs, given = self._prototypes.costs(named.groups.centres), named.groups.given
        nearest, rows = np.where(given == UNKNOWN, costs.argmin(axis=1), given), range(len(costs))
        faulty = ~healthy[nearest] & healthy.any()
        plainly = costs[rows, nearest] < BELIEVED * costs[rows, named.names]
        one_fault = faulty.all() and len(set(nearest)) == 1
        return bool(one_fault or np.any(faulty & plainly & healthy[named.names]))

    def _search(self, groups: Groups, reward: float | None) -> Named:
        """From each start, names and the shift and weights that they imply improve in turn."""
        weights, given = trust(groups.sizes).astype(np.float32), groups.given[:, None]
        white = self._whiten(groups.centres - weights @ groups.centres / weights.sum())
        # Where the groups lie still matters: it is all that there is to name a lone group by.
        unmoved = self._prototypes.group_costs(groups.centres)
        barred = _BARRED * ((given != UNKNOWN) & (given != np.arange(len(self._means))))
        tried: dict[bytes, Named] = {}
        for costs in (unmoved, *self._starts(white, unmoved, groups.sizes.argmax())):
            while (
                key := (names := _assigned(costs + barred, weights, reward)).tobytes()
            ) not in tried:
                tried[key] = self._judged(groups, names, white, unmoved + barred)
                costs = tried[key].costs
        bonus = (reward or 0) / len(white)
        return min(tried.values(), key=lambda named: named.total - bonus * len(set(named.names)))

    def _starts(self, white: Array, unmoved: Array, largest: np.intp) -> list[Array]:
        """Costs if the middle has stayed put, and under each likely name for the largest group."""
        means = CARRIED_OVER * self._means
        likely = np.sort(np.argsort(unmoved[largest])[:_MOST_STARTS])
        shifts = [0] if len(white) == len(means) else [0, *(white[largest] - means[likely])]
        return [self._costs(white - shift, means).mean(axis=2) for shift in shifts]

    def _judged(self, groups: Groups, names: Array, white: Array, unmoved: Array) -> Named:
        rows = np.flatnonzero(names != UNKNOWN)
        named, weights = names[rows], trust(groups.sizes[rows]).astype(np.float32)
        weights /= weights.sum()
        white, means = white - weights @ white[rows], self._means - weights @ self._means[named]
        seen, shared, expected = (
            weights @ product @ self._average
            for product in (white[rows] ** 2, white[rows] * means[named], means[named] ** 2)
        )
        scales = np.maximum(shared / nonzero(expected), CARRIED_OVER / 2)
        by_block = self._costs(white, means * scales[self._blocks])
        scatter = weights @ by_block[rows, named] + TOLERANCE
        return Named(
            groups,
            names,
            costs=(by_block / scatter).mean(axis=2) + unmoved,
            total=np.log(scatter).mean() + weights @ unmoved[rows, named],
            agreement=shared / nonzero(np.sqrt(seen) * np.sqrt(expected)),
        )

    def _costs(self, white: Array, means: Array) -> Array:
        """Of shape (groups, classes, blocks)."""
        return misfit_cost(white[:, None] - means) @ self._average


def _assigned(costs: Array, weights: Array, reward: float | None) -> Array:
    """The cheapest names, less `reward` for each class used. With None, all must differ."""
    from scipy.optimize import linear_sum_assignment

    if reward is None:
        names, gains = np.full(len(costs), UNKNOWN), costs - costs.mean(axis=1, keepdims=True)
    else:
        names = costs.argmin(axis=1)
        gains = np.minimum(costs - costs.min(axis=1, keepdims=True) - reward, 0)
    groups, matched = linear_sum_assignment(gains * weights[:, None])
    taken = (gains[groups, matched] < 0) | (reward is None)
    names[groups[taken]] = matched[taken]
    return names
