"""Letting the target's windows settle into one group for each class."""

from dataclasses import dataclass

import numpy as np

from faultda.core.context import UNKNOWN
from faultda.core.numerics import Array, nonzero, one_hot, softmax
from faultda.methods.auto.prototypes import CARRIED_OVER, FEW_WINDOWS, TOLERANCE, trust
from faultda.methods.auto.whitening import Mahalanobis, spread, towards_block

#: Features overlap, and so overstate their evidence; this share of a squared distance is log odds.
_EVIDENCE = 0.15
#: How often the centres move before the covariance is estimated again.
_STEPS = 4


@dataclass(frozen=True)
class Scene:
    """What the adaptation works from."""

    target: Array
    given: Array  #: the class of each labelled target window, and UNKNOWN for the others
    means: Array  #: of the source's classes
    residuals: Array  #: of the source's windows from those means
    blocks: Array
    healthy: Array  #: true for each class that means healthy


class Mixture:
    """Gaussian groups with one covariance, which the source helps to estimate.

    Each centre is drawn towards its class's source mean, moved by the shift common to all. A class
    that the target lacks therefore keeps a place, and can claim a single window. Groups numbered
    past the last class are free of the source.
    """

    def __init__(self, scene: Scene, groups: Array, trusted: bool = False) -> None:
        """Start from these `groups`. If they are `trusted`, mute features in which they agree."""
        self._middle, means = scene.target.mean(axis=0), scene.means - scene.means.mean(axis=0)
        # With no group of a known class there is no shift to follow, and the classes stay put.
        self._follows = bool(np.any(groups < len(means)))
        X, labelled = scene.target - self._middle, scene.given != UNKNOWN
        groups = np.where(labelled, scene.given, groups)
        members = start = one_hot(groups, max(groups.max() + 1, len(means))).astype(X.dtype)
        own_centres = (members.T @ X / nonzero(members.sum(axis=0))[:, None])[groups]
        residuals = np.vstack([scene.residuals, X - own_centres])
        scale = spread(residuals, scene.blocks)
        if trusted:
            between = (np.mean(means**2, axis=0) + np.mean(own_centres**2, axis=0)) / 2
            scale *= np.sqrt(
                1 + TOLERANCE / (towards_block(between / scale**2, scene.blocks) + 1e-6)
            )
        self.measure = Mahalanobis(residuals, scale)
        #: The target in the coordinates of `measure`, in which the centres are kept too.
        self.white = white = self.measure(X)
        places = CARRIED_OVER * means if self._follows else scene.means - self._middle
        self._means, lengths = self.measure(places), np.vecdot(white, white)
        self._noise = lengths.mean()
        for _ in range(_STEPS):
            self._place_centres(members)
            # Each window is judged as if left out, or a group would keep whatever it was given.
            others = self._sizes - members
            distances = lengths[:, None] + self._nearness(white @ self._centres.T)
            distances *= ((self._sizes + FEW_WINDOWS) / (others + FEW_WINDOWS)) ** 2
            members = softmax(self._log_odds(distances, others))
            members[members < 1e-9] = 0  # tiny numbers slow the products down
            members[labelled] = start[labelled]
        self._place_centres(members)
        self.groups = members.argmax(axis=1)
        #: The median squared distance from a window to its centre.
        self.usual = np.median(distances.min(axis=1))

    def log_odds(self, X: Array) -> Array:
        """Of shape (n, groups)."""
        products = (X - self._middle) @ self.measure.directions(self._centres).T
        return self._log_odds(self._nearness(products), self._sizes)

    def squared_distances(self, X: Array, groups: Array) -> Array:
        """From each window to the centre of its group."""
        offsets = self.measure(X - self._middle) - self._centres[groups]
        return np.vecdot(offsets, offsets)

    def _place_centres(self, members: Array) -> None:
        self._sizes, sums, classes = members.sum(axis=0), members.T @ self.white, len(self._means)
        expected = sums / nonzero(self._sizes)[:, None]
        weights = trust(self._sizes[:classes]) * self._follows
        shift = weights @ (expected[:classes] - self._means) / nonzero(weights.sum())
        expected[:classes] = self._means + shift
        self._centres = (sums + FEW_WINDOWS * expected) / (self._sizes + FEW_WINDOWS)[:, None]

    def _nearness(self, products: Array) -> Array:
        """Squared distances to the centres, less each window's own squared length."""
        return np.vecdot(self._centres, self._centres) - 2 * products

    def _log_odds(self, distances: Array, sizes: Array) -> Array:
        # The centre of a small group is noisy, which makes it look far from every window.
        return _EVIDENCE * (self._noise * sizes / (sizes + FEW_WINDOWS) ** 2 - distances)
