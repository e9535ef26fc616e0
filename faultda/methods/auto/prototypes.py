"""Naming each window by itself, from the source's class means; and what all stages measure with."""

import numpy as np

from faultda.core.numerics import Array, nonzero, one_hot, renumbered, row_blocks, squared_distances
from faultda.methods.auto.whitening import Whitener

# Every constant of `auto` was chosen on CWRU, the gearboxes, `sqi-mfs` and simulated rigs.

#: One feature's squared misfit, in window variances, past which its cost grows slowly.
TOLERANCE = 0.3
#: Turns a difference in cost into log odds.
TEMPERATURE = 0.02
#: A mean of this many windows is trusted half.
FEW_WINDOWS = 4
#: The share of a difference between classes that is expected to outlast a change of condition.
CARRIED_OVER = 0.7
#: A class plainly fits better than another if it costs at most this share of what that one does.
BELIEVED = 0.8
#: The head start of the source's commonest class, over one with a fifth of its windows or fewer.
_HEAD_START = 0.064
#: A block has its full say once the best class costs this share less than the average one.
_TELLING_LEAD = 0.1


class Prototypes:
    """The class means in the chosen columns, each block of which weighs the same."""

    def __init__(self, X: Array, codes: Array, blocks: Array, columns: Array) -> None:
        self._windows, self._codes = X, codes
        X, blocks, counts = X[:, columns], renumbered(blocks[columns]), np.bincount(codes)
        means = group_means(X, codes)
        self._columns, self._whiten = columns, Whitener(X - means[codes], blocks)
        self._average = block_averager(blocks)
        self._weights = self._average.mean(axis=1)
        self.means = self._whiten(means)
        # A mean of under ten windows is noisy, and so looks far from everything. Without a refund,
        # rare faults would drift to the commonest class.
        refund = np.maximum(1 / counts - 0.1, 0) / 2
        self._prior = (
            _HEAD_START * np.minimum(np.log(counts.max() / counts) / np.log(5), 1) - refund
        )

    def whiten(self, X: Array) -> Array:
        return self._whiten(X[:, self._columns])

    def cost(self, misfit: Array, variance: float = 0.0) -> Array:
        """Of whitened misfits. A window brings a `variance` of 1, and a group's mean about 0."""
        return misfit_cost(misfit, TOLERANCE + variance) @ self._weights

    def costs(self, X: Array, variance: float = 0.0) -> Array:
        """Of shape (n, classes)."""
        white = self.whiten(X)
        costs = [
            self.cost(white[rows, None] - self.means, variance)
            for rows in row_blocks(len(X), self.means.size, values=2**16)
        ]
        return np.vstack(costs) + self._prior * TOLERANCE / (TOLERANCE + variance)

    def group_costs(self, centres: Array) -> Array:
        """As `costs`, but a block in which no class fits better than the others has little say.

        On another machine that is true of the bands, whose chance likenesses would otherwise
        outvote the fault orders.
        """
        costs = misfit_cost(self.whiten(centres)[:, None] - self.means) @ self._average
        lead = 1 - costs.min(axis=1).mean(axis=0) / nonzero(costs.mean(axis=(0, 1)))
        weights = np.clip(lead, 1e-9, _TELLING_LEAD)
        return np.average(costs, axis=2, weights=weights) + self._prior

    def nearest_windows(self, centres: Array) -> Array:
        """Of shape (n, classes): the squared distance to the class's nearest source window."""
        distances = squared_distances(self.whiten(centres), self.whiten(self._windows))
        by_class = [distances[:, self._codes == code] for code in range(len(self.means))]
        return np.column_stack([own.min(axis=1) for own in by_class])


def misfit_cost(misfit: Array, tolerance: float = TOLERANCE) -> Array:
    """Heavy-tailed in each feature, so that a few moved tones cannot outvote the rest."""
    squares = misfit * misfit
    squares *= 1 / tolerance
    squares += 1
    return np.log(squares, out=squares)


def cost_ratios(costs: Array, names: Array) -> Array:
    """For each row, the cost of its name over the median cost of the other classes."""
    others = costs[np.arange(costs.shape[1]) != names[:, None]].reshape(len(costs), -1)
    return costs[np.arange(len(costs)), names] / nonzero(np.median(others, axis=1))


def trust(counts: Array) -> Array:
    return counts / (counts + FEW_WINDOWS)


def group_means(X: Array, groups: Array) -> Array:
    """`class_means`, in the precision of `X`."""
    members = one_hot(groups, groups.max() + 1) / np.bincount(groups)
    return members.T.astype(X.dtype) @ X


def block_averager(blocks: Array) -> Array:
    """The (columns, blocks) matrix that takes the mean of each block."""
    return (one_hot(blocks, blocks.max() + 1) / np.bincount(blocks)).astype(np.float32)
