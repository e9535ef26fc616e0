from dataclasses import dataclass

import numpy as np

from faultda.core.numerics import Array, nonzero
from faultda.core.pair import DomainPair
from faultda.methods.adapter import Adapter, Embed
from faultda.methods.base import Components
from faultda.methods.eigen import top_eigenvectors
from faultda.methods.kernels import shared_factor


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
        source, target = (
            _principal_axes(rows, min(self.components, factor.scatter_rank))
            for rows in (factor.source, factor.target)
        )
        count = min(source.shape[1], target.shape[1])
        if count == 0:
            # A domain with no variance has no subspace, so the flow stays on the other's.
            source = target = _principal_axes(factor.Y, self.components)
            count = source.shape[1]
        return factor.projection(flow_root(source[:, :count], target[:, :count]))


def _principal_axes(rows: Array, count: int) -> Array:
    centred = rows - rows.mean(axis=0)
    few_rows = len(rows) < rows.shape[1]
    values, vectors = top_eigenvectors(
        centred @ centred.T if few_rows else centred.T @ centred, count
    )
    axes = centred.T @ vectors / np.sqrt(values) if few_rows else vectors
    return axes[:, values > 1e-12 * values.max(initial=0)]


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
