"""Two ways to measure in units of the scatter within classes, both shrunk to be safe."""

import numpy as np

from faultda.core.numerics import Array, nonzero

#: How far correlations are shrunk towards none, within a block and across all of them.
_SHRINKAGE_WITHIN = 0.6
_SHRINKAGE_ACROSS = 0.9


class Whitener:
    """Makes `residuals` about white within each block of columns.

    The map is symmetric, so each column still stands for its own feature.
    """

    def __init__(self, residuals: Array, blocks: Array) -> None:
        self._scale = spread(residuals, blocks)
        scaled = _scaled(residuals, self._scale, _SHRINKAGE_WITHIN)
        self._parts = [(part, *_correction(scaled[:, part])) for part in block_columns(blocks)]

    def __call__(self, X: Array) -> Array:
        white = X / (self._scale * _SHRINKAGE_WITHIN**0.5)
        for columns, axes, gained in self._parts:
            white[:, columns] += white[:, columns] @ axes @ gained
        return white


class Mahalanobis:
    """Coordinates in which distances are those under the covariance of `residuals`, across all
    blocks. `scale` is what counts as the standard deviation of each column.
    """

    def __init__(self, residuals: Array, scale: Array) -> None:
        from scipy.linalg import cholesky

        self._scale = scale * _SHRINKAGE_ACROSS**0.5
        scaled = _scaled(residuals, scale, _SHRINKAGE_ACROSS)
        # With far fewer rows than columns, Andrews' root of Woodbury's identity is the cheaper.
        few = 2 * len(scaled) < scaled.shape[1]
        gram = scaled @ scaled.T if few else scaled.T @ scaled
        gram[np.diag_indices_from(gram)] += 1
        self._root = cholesky(gram.T, lower=True, overwrite_a=True, check_finite=False)
        roots = (self._root, self._root + np.eye(len(gram), dtype=gram.dtype)) if few else ()
        self._factors = [_solved(root, scaled) for root in roots]

    def __call__(self, X: Array) -> Array:
        X = X / self._scale
        if not self._factors:
            return _solved(self._root, X.T).T
        return X - X @ self._factors[0].T @ self._factors[1]

    def directions(self, white: Array) -> Array:
        """Rows whose products with any `X` are those of `white` with the coordinates of `X`."""
        if not self._factors:
            return _solved(self._root, white.T, transposed=True).T / self._scale
        return (white - white @ self._factors[1].T @ self._factors[0]) / self._scale


def block_columns(blocks: Array) -> list[slice | Array]:
    """The columns of each block; as a slice where they lie together, which spares a copy."""
    parts = [np.flatnonzero(blocks == block) for block in range(blocks.max() + 1)]
    return [slice(p[0], p[-1] + 1) if p[-1] - p[0] < len(p) else p for p in parts]


def spread(residuals: Array, blocks: Array) -> Array:
    """Each column's standard deviation, drawn half way to its block's; never zero."""
    variance = towards_block(np.einsum("ij,ij->j", residuals, residuals) / len(residuals), blocks)
    largest = variance.max() or 1.0
    return np.sqrt(np.where(variance > 1e-12 * largest, variance, largest)).astype(residuals.dtype)


def towards_block(values: Array, blocks: Array) -> Array:
    return (values + (np.bincount(blocks, values) / np.bincount(blocks))[blocks]) / 2


def _scaled(residuals: Array, scale: Array, shrinkage: float) -> Array:
    """The A for which the shrunk correlation is shrinkage × (I + AᵀA)."""
    return residuals * (((1 - shrinkage) / shrinkage / len(residuals)) ** 0.5 / scale)


def _solved(root: Array, columns: Array, transposed: bool = False) -> Array:
    from scipy.linalg import get_blas_funcs

    solve = get_blas_funcs("trsm", [root, columns])
    return solve(1, root, columns, lower=True, trans_a=transposed)


def _correction(scaled: Array) -> tuple[Array, Array]:
    """The principal axes, from the smaller Gram matrix, and each times what it adds."""
    from scipy.linalg import eigh  # unlike NumPy's, it stays in single precision

    if len(scaled) < scaled.shape[1]:
        values, vectors = eigh(scaled @ scaled.T, driver="evd")
        values = np.where(values > 1e-4, values, 0)
        axes = scaled.T @ vectors / np.sqrt(nonzero(values))
    else:
        values, axes = eigh(scaled.T @ scaled, driver="evd")
    return axes, (axes * ((1 + values) ** -0.5 - 1)).T
