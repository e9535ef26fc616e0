"""The adaptation: let the target settle into groups, mend them, and name them."""

from dataclasses import dataclass

import numpy as np

from faultda.core.context import UNKNOWN
from faultda.core.numerics import Array, nonzero, renumbered
from faultda.methods.auto.gaps import Gaps
from faultda.methods.auto.mixture import Mixture
from faultda.methods.auto.naming import Groups, Named, Naming
from faultda.methods.auto.prototypes import Prototypes, block_averager, group_means
from faultda.methods.auto.whitening import Whitener

#: Two groups are two classes if their distinctness passes the first of these. The second is enough
#: if every class has a group, which is itself a sign that the groups are real.
_APART = 1.25
_APART_IF_COMPLETE = 0.75
#: What a gap is worth when it does not lie the way that the two classes' does.
_UNEXPECTED = 0.1


@dataclass(frozen=True)
class Partition:
    groups: Array  #: the group of each window
    #: For each two groups, how sure it is that they are two classes.
    distinctness: Array

    def __len__(self) -> int:
        return len(self.distinctness)


class Grouping:
    """`given` is the class of each labelled target window, and UNKNOWN for the others."""

    def __init__(
        self,
        source: Array,
        codes: Array,
        target: Array,
        given: Array,
        blocks: Array,
        prototypes: Prototypes,
    ) -> None:
        self._target, self._given, self._blocks = target, given, blocks
        self._means, centred = group_means(source, codes), target - target.mean(axis=0)
        self._residuals = source - self._means[codes]
        whiten = Whitener(np.vstack([self._residuals, centred]), blocks)
        self._naming = Naming(prototypes, self._means, whiten, blocks)

        # Every class is given a group at first; those that the target lacks are merged away later.
        settled = self.settle(self.settle(self._naming.first_guess(centred)).groups)
        self._groups, self._gaps = (
            renumbered(settled.groups),
            Gaps(centred, settled.weighted, given),
        )
        # Noise flattens features towards zero, and the differences between classes with them.
        seen, expected = (
            np.mean(whiten(X) ** 2, axis=0) @ block_averager(blocks)
            for X in (group_means(target, self._groups), self._means)
        )
        left = np.sqrt(np.minimum(seen / nonzero(expected), 1))[blocks]
        self._faded = (self._means - self._means.mean(axis=0)) * left
        self._directions = settled.precision(self._faded)

    def settle(self, groups: Array) -> Mixture:
        return Mixture(
            self._target, groups, self._given, self._means, self._residuals, self._blocks
        )

    def named_groups(self, expect_unknown: bool) -> tuple[Array, Named]:
        """The group of each window, and their names."""
        groups = self._mended().groups
        if expect_unknown:  # a fault that the source lacks must first stand alone
            groups = self._gaps.cut_where_clear(groups)
        return groups, self._naming.reconsidered(self._name(groups))

    def _mended(self) -> Partition:
        """Merge the groups that are parts of one class, then cut any that holds two."""
        best = settled = self._partition(self._groups)
        classes = len(self._means)
        while best.distinctness.min() <= _APART:
            first, second = divmod(best.distinctness.argmin(), len(best))
            best = self._partition(renumbered(np.where(best.groups == first, second, best.groups)))
        while len(best) < classes:
            gap, groups = self._gaps.widest_cut(best.groups)
            if not gap or (finer := self._partition(groups)).distinctness.min() <= _APART:
                break
            best = finer
        complete = len(settled) == classes and settled.distinctness.min() > _APART_IF_COMPLETE
        return settled if complete and len(best) < classes else best

    def _name(self, groups: Array) -> Named:
        known, labelled = np.full(groups.max() + 1, UNKNOWN), self._given != UNKNOWN
        known[groups[labelled]] = self._given[labelled]
        centres = group_means(self._target, groups)
        return self._naming.one_to_one(Groups(centres, np.bincount(groups), known))

    def _partition(self, groups: Array) -> Partition:
        """Distinctness is a gap, times the share of the two classes' difference that it shows.

        Shaft phase and drift split a recording too, but narrowly and in some other direction.
        """
        named = self._name(groups)
        centres, labelled = named.groups.centres, named.groups.given != UNKNOWN
        directions = self._directions[named.names].T
        seen = _differences((centres - centres.mean(axis=0)) @ directions)
        share = seen / nonzero(_differences(self._faded[named.names] @ directions))
        distinctness = self._gaps.between(groups) * (np.maximum(share, 0) + _UNEXPECTED)
        distinctness[np.ix_(labelled, labelled)] = np.inf
        np.fill_diagonal(distinctness, np.inf)
        return Partition(groups, distinctness)


def _differences(products: Array) -> Array:
    """From the inner products of a with b, those of aᵢ − aⱼ with bᵢ − bⱼ."""
    own = np.diag(products)
    return own + own[:, None] - products - products.T
