from dataclasses import dataclass

import numpy as np

from faultda.core.numerics import Array, nonzero
from faultda.core.pair import DomainPair
from faultda.methods.adapter import Adapter, Embed
from faultda.methods.base import Components
from faultda.methods.eigen import top_eigenvectors
from faultda.methods.kernels import KernelFactor, shared_factor

#: Of the windows' sum of squares, that an axis must hold for single precision to resolve it.
_LEAST_SHARE_FOR_SINGLE = 1e-5


@dataclass(kw_only=True, eq=False)
class GFK(Adapter):
    """The geodesic flow kernel (Gong et al. 2012).

    `components` is the dimension of each domain's principal subspace; the embedding, whose inner
    products are the kernel, has twice as many.
    """

    components: Components = 10

    def _warn_if_capped(self, width: int) -> None:
        super()._warn_if_capped(width // 2)

    def _adapt(self, pair: DomainPair) -> Embed:
        factor = shared_factor(pair, "linear")
        source, target = (self._subspace(factor, side) for side in (0, 1))
        count = min(source.shape[1], target.shape[1])
        if count == 0:
            # A domain with no variance has no subspace, so the flow stays on the other's.
            source = target = top_eigenvectors(factor.total_scatter, self.components)[1]
            count = source.shape[1]
        return factor.projection(flow_root(source[:, :count], target[:, :count]))

    def _subspace(self, factor: KernelFactor, side: int) -> Array:
        """In single precision if every axis stands well clear of its rounding."""
        squares = len(factor.Y) * factor.mean_square
        if factor.suits_single:
            values, axes = _principal_axes(factor.single, side, self.components)
            if np.sum(values > _LEAST_SHARE_FOR_SINGLE * squares) == self.components:
                return axes.astype(float)
        values, axes = _principal_axes(factor, side, min(self.components, factor.scatter_rank))
        return axes[:, values > 1e-12 * values.max(initial=1e-12 * squares)]


def _principal_axes(factor: KernelFactor, side: int, count: int) -> tuple[Array, Array]:
    """Of the source (0) or the target (1), after the scatter along each."""
    rows = (factor.source, factor.target)[side]
    if len(rows) >= rows.shape[1]:
        return top_eigenvectors(factor.scatters[side].T, count)
    centred = rows - factor.means[side]
    values, vectors = top_eigenvectors(centred @ centred.T, count)
    return values, centred.T @ vectors / np.sqrt(values)


def flow_root(source: Array, target: Array) -> Array:
    """R with RRᵀ = ∫₀¹ Φ(t)Φ(t)ᵀ dt, on the geodesic between two (d, k) orthonormal bases."""
    left, cosines, right = np.linalg.svd(source.T @ target)
    start = source @ left
    away = target @ right.T - start * cosines
    sines = np.linalg.norm(away, axis=0)
    away /= nonzero(sines)
    angles = np.arctan2(sines, cosines)
    # Each direction moves in its own plane: a 2 × 2 block of integrals, and its Cholesky factor.
    cos_cos = (1 + np.sinc(2 * angles / np.pi)) / 2
    cos_sin = np.sin(angles) * np.sinc(angles / np.pi) / 2
    remainder = np.maximum(1 - cos_cos - cos_sin**2 / cos_cos, 0)
    return np.hstack(
        [(start * cos_cos + away * cos_sin) / np.sqrt(cos_cos), away * np.sqrt(remainder)]
    )
