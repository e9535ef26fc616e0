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
        columns = [np.flatnonzero(blocks == block) for block in range(blocks.max() + 1)]
        self._parts = [(part, *_correction(scaled[:, part])) for part in columns]

    def __call__(self, X: Array) -> Array:
        white = X / (self._scale * _SHRINKAGE_WITHIN**0.5)
        for columns, axes, gains in self._parts:
            part = white.take(columns, axis=1)
            white[:, columns] = part + (part @ axes * gains) @ axes.T
        return white


class Precision:
    """Multiplies rows by the inverse covariance of `residuals`, across all blocks.

    `scale` is what counts as the standard deviation of each column.
    """

    def __init__(self, residuals: Array, scale: Array) -> None:
        self._scale = scale
        scaled = _scaled(residuals, self._scale, _SHRINKAGE_ACROSS)
        # With fewer rows than columns, Woodbury's identity inverts the smaller matrix.
        self._rows = scaled if len(scaled) < scaled.shape[1] else None
        gram = scaled.T @ scaled if self._rows is None else scaled @ scaled.T
        gram[np.diag_indices_from(gram)] += 1
        self._inverse = _positive_inverse(gram)

    def __call__(self, X: Array) -> Array:
        X, rows = X / self._scale, self._rows
        solved = X @ self._inverse if rows is None else X - X @ rows.T @ self._inverse @ rows
        return solved / (self._scale * _SHRINKAGE_ACROSS)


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


def _positive_inverse(matrix: Array) -> Array:
    from scipy.linalg import cholesky, get_lapack_funcs

    root = cholesky(matrix.T, overwrite_a=True, check_finite=False)
    inverse_root, _ = get_lapack_funcs("trtri", [root])(root, overwrite_c=True)
    return inverse_root @ inverse_root.T


def _correction(scaled: Array) -> tuple[Array, Array]:
    """The principal axes, from the smaller Gram matrix, and how much each is scaled down."""
    from scipy.linalg import eigh  # unlike NumPy's, it stays in single precision

    if len(scaled) < scaled.shape[1]:
        values, vectors = eigh(scaled @ scaled.T, driver="evd")
        values = np.where(values > 1e-4, values, 0)
        axes = scaled.T @ vectors / np.sqrt(nonzero(values))
    else:
        values, axes = eigh(scaled.T @ scaled, driver="evd")
    return axes, (1 + values) ** -0.5 - 1
