"""A kernel matrix as a factor, K = YYᵀ, so that methods work in its rank and not in n."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from scipy.linalg import lapack, solve_triangular

from faultda.core.errors import InputError
from faultda.core.limits import require_memory
from faultda.core.numerics import Array, squared_distances
from faultda.core.pair import DomainPair
from faultda.core.settings import Configurable

Kernel = Annotated[Literal["linear", "rbf"], Field(description="The kernel between windows.")]

# The factor, its scatter matrices and the eigensolver's workspace, at their peak.
_SQUARE_MATRICES = 12
#: Below this rank a solve takes milliseconds in either precision.
_LEAST_RANK_FOR_SINGLE = 128


@dataclass(frozen=True)
class Projection:
    """Maps windows to an embedding: linearly, or through an RBF kernel with anchor windows."""

    weights: Array
    anchors: Array | None = None
    squared_width: float = 1.0

    def __call__(self, X: Array) -> Array:
        if self.anchors is not None:
            X = np.exp(squared_distances(X, self.anchors) / -self.squared_width)
        return X @ self.weights


@dataclass(eq=False)
class KernelFactor:
    """Y, of shape (n, r), with the source in its first `n_source` rows."""

    Y: Array
    n_source: int
    #: The r windows that span the rest, and their rows of Y; None where Y is the features.
    anchors: tuple[Array, Array] | None = None
    squared_width: float | None = None

    @property
    def source(self) -> Array:
        return self.Y[: self.n_source]

    @property
    def target(self) -> Array:
        return self.Y[self.n_source :]

    @cached_property
    def mean_square(self) -> float:
        """The mean of the kernel's diagonal."""
        return float(np.vdot(self.Y, self.Y)) / len(self.Y)

    @cached_property
    def suits_single(self) -> bool:
        """Whether single precision would save time, and hold both fourth powers and differences."""
        if self.Y.shape[1] < _LEAST_RANK_FOR_SINGLE or not 1e-3 < self.mean_square < 1e3:
            return False
        return bool(np.sum(self.single.mean**2) < 0.999 * self.mean_square)

    @cached_property
    def single(self) -> "KernelFactor":
        """Y alone, in single precision."""
        return KernelFactor(self.Y.astype(np.float32), self.n_source)

    @cached_property
    def means(self) -> tuple[Array, Array]:
        """The mean source row and the mean target row."""
        source, target = (
            np.full(len(rows), 1 / len(rows), rows.dtype) @ rows
            for rows in (self.source, self.target)
        )
        return source, target

    @cached_property
    def mean(self) -> Array:
        return self.means[1] + (self.means[0] - self.means[1]) * (self.n_source / len(self.Y))

    @cached_property
    def scatters(self) -> tuple[Array, Array]:
        """Of the source about its mean, and of the target about its own."""
        source, target = (
            (centred := rows - mean).T @ centred
            for rows, mean in zip((self.source, self.target), self.means, strict=True)
        )
        return source, target

    @cached_property
    def total_scatter(self) -> Array:
        scatter = np.outer(self.mean_gap, self.mean_gap)
        scatter += self.scatters[0]
        scatter += self.scatters[1]
        return scatter

    @cached_property
    def scatter_rank(self) -> int:
        # What varies far less than the values' own size is their rounding.
        uncentred = (self.total_scatter.diagonal() + len(self.Y) * self.mean**2).max()
        noise = 8 * max(self.Y.shape) * np.finfo(float).eps * uncentred
        if self.total_scatter.diagonal().max() <= noise:
            raise InputError("every window has the same features, so there is nothing to learn.")
        return lapack.dpstrf(self.total_scatter, tol=noise, lower=True)[2]

    @cached_property
    def mean_gap(self) -> Array:
        """Yᵀe, where e (1/nₛ on source rows, −1/nₜ on target rows) is scaled to unit length."""
        length = (1 / len(self.source) + 1 / len(self.target)) ** 0.5
        return (self.means[0] - self.means[1]) / length

    def projection(self, directions: Array) -> Projection:
        """The map that takes any window to y·W, for directions W of shape (r, k)."""
        directions = directions.astype(float)
        if self.anchors is None:
            return Projection(directions)
        windows, rows = self.anchors
        weights = solve_triangular(rows, directions, lower=True, trans="T", check_finite=False)
        if self.squared_width is None:
            return Projection(windows.T @ weights)
        return Projection(weights, windows, self.squared_width)


def factor_kernel(X: Array, n_source: int, kernel: str) -> KernelFactor:
    if kernel == "linear" and X.shape[1] <= len(X):
        return KernelFactor(X, n_source)
    squared_width = None
    if kernel == "linear":
        K = X @ X.T
    else:
        K = squared_distances(X, X)
        squared_width = float(K.mean()) or 1.0
        np.exp(K / -squared_width, out=K)
    packed, pivots, rank, _ = lapack.dpstrf(K.T, lower=True, overwrite_a=True)
    rank = max(rank, 1)
    pivoted = np.tril(packed[:, :rank])
    Y = pivoted[np.argsort(pivots)]
    return KernelFactor(Y, n_source, (X[pivots[:rank] - 1], pivoted[:rank]), squared_width)


def shared_factor(pair: DomainPair, kernel: str) -> KernelFactor:
    return pair.shared_unlabelled(
        ("factor", kernel), lambda: factor_kernel(pair.X, pair.n_source, kernel)
    )


def require_square_matrices(side: int, work: str, way_out: str) -> None:
    require_memory(_SQUARE_MATRICES * 8 * side**2, work, way_out)


@dataclass(kw_only=True, eq=False)
class Kernelised(Configurable):
    """The kernel setting, and the memory that it implies."""

    kernel: Kernel = "linear"

    def check_size(self, windows: int, features: int) -> None:
        if self.kernel == "rbf":
            work = f"an RBF kernel on {windows:,} windows"
            require_square_matrices(windows, work, "Use kernel: linear, or fewer windows.")
        else:
            work = f"a linear kernel on {windows:,} windows of {features:,} features"
            require_square_matrices(min(windows, features), work, "Use a shorter window.")
