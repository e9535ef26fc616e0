"""The adaptation: let the target settle into groups, mend them, and name them."""

from dataclasses import dataclass

import numpy as np

from faultda.core.context import UNKNOWN
from faultda.core.numerics import Array, nonzero, renumbered
from faultda.methods.auto.gaps import Gaps
from faultda.methods.auto.mixture import Mixture, Scene
from faultda.methods.auto.naming import Groups, Named, Naming
from faultda.methods.auto.prototypes import Prototypes, block_averager, group_means
from faultda.methods.auto.whitening import Whitener

#: Two groups are two classes if their distinctness passes this.
_APART = 1.25
#: Less will do if every class has a group and the groups differ much as the classes do. This is
#: the least distinctness times that agreement.
_COMPLETE = 0.2
#: What a gap is worth when it does not lie the way that the two classes' does.
_UNEXPECTED = 0.1


@dataclass(frozen=True)
class Partition:
    groups: Array  #: the group of each window
    named: Named
    #: For each two groups, how sure it is that they are two classes.
    distinctness: Array

    def __len__(self) -> int:
        return len(self.distinctness)

    @property
    def weakest(self) -> float:
        return self.distinctness.min()


class Grouping:
    def __init__(self, scene: Scene, prototypes: Prototypes) -> None:
        self._scene, means, blocks = scene, scene.means, scene.blocks
        centred = scene.target - scene.target.mean(axis=0)
        whiten = Whitener(np.vstack([scene.residuals, centred]), blocks)
        self._naming = Naming(prototypes, means, whiten, blocks)

        # Every class is given a group at first; those that the target lacks are merged away later.
        guess = self._naming.first_guess(centred)
        settled = Mixture(scene, guess)
        if np.any(settled.groups != guess):
            settled = Mixture(scene, settled.groups)
        self._groups = renumbered(settled.groups)
        self._gaps = Gaps(settled.white, scene.given)
        # Noise flattens features towards zero, and the differences between classes with them.
        seen, expected = (
            np.mean(whiten(X) ** 2, axis=0) @ block_averager(blocks)
            for X in (group_means(scene.target, self._groups), means)
        )
        left = np.sqrt(np.minimum(seen / nonzero(expected), 1))[blocks]
        self._faded = (means - means.mean(axis=0)) * left
        self._directions = settled.measure.directions(settled.measure(self._faded))

    def named_groups(self, expect_unknown: bool) -> tuple[Array, Named]:
        """The group of each window, and their names."""
        best = self._mended()
        groups, named = best.groups, best.named
        if expect_unknown:  # a fault that the source lacks must first stand alone
            groups = self._gaps.cut_where_clear(groups)
            named = self._name(groups)
        return groups, self._naming.reconsidered(named, self._scene.healthy)

    def _mended(self) -> Partition:
        """Merge the groups that are parts of one class, then cut any that holds two."""
        settled, classes = self._with_pieces_moved(), len(self._scene.means)
        best = settled
        while best.weakest <= _APART:
            best = self._partition(self._merged(best.groups, best.distinctness))
        while len(best) < classes:
            gap, groups = self._gaps.widest_cut(best.groups)
            if not gap or (finer := self._partition(groups)).weakest <= _APART:
                break
            best = finer
        if len(settled) < classes or settled.weakest * settled.named.agreement.mean() <= _COMPLETE:
            return best
        return best if len(best) == classes and best.named.total < settled.named.total else settled

    def _with_pieces_moved(self) -> Partition:
        """A doubtful group may hold a piece of another: cut it off, and let it join the nearest."""
        best = self._partition(self._groups)
        while best.weakest <= _APART:
            finer = self._gaps.widest_cut(best.groups)[1]
            moved = self._partition(self._merged(finer, self._gaps.between(finer)))
            if len(moved) < len(best) or moved.weakest <= best.weakest:
                break
            best = moved
        return best

    def _merged(self, groups: Array, distances: Array) -> Array:
        """With the closest two as one, unless both hold labelled windows."""
        labelled = np.unique(groups[self._scene.given != UNKNOWN])
        allowed = np.where(np.eye(len(distances)), np.inf, distances)
        allowed[np.ix_(labelled, labelled)] = np.inf
        first, second = divmod(allowed.argmin(), len(allowed))
        return renumbered(np.where(groups == first, second, groups))

    def _name(self, groups: Array) -> Named:
        known, given = np.full(groups.max() + 1, UNKNOWN), self._scene.given
        known[groups[given != UNKNOWN]] = given[given != UNKNOWN]
        centres = group_means(self._scene.target, groups)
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
        return Partition(groups, named, distinctness)


def _differences(products: Array) -> Array:
    """From the inner products of a with b, those of aᵢ − aⱼ with bᵢ − bⱼ."""
    own = np.diag(products)
    return own + own[:, None] - products - products.T
