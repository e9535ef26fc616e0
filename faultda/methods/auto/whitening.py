"""Shrunk symmetric whitening, under which each column still stands for its own feature."""

import numpy as np

from faultda.core.numerics import Array, nonzero

_SHRINKAGE = 0.6  # of the correlations towards none


class Whitener:
    """Makes `residuals` about white: within each block of columns, or across all of them."""

    def __init__(self, residuals: Array, blocks: Array, across_blocks: bool) -> None:
        variance = np.mean(residuals**2, axis=0)
        variance = (variance + (np.bincount(blocks, variance) / np.bincount(blocks))[blocks]) / 2
        largest = variance.max() or 1.0
        self._scale = np.sqrt(np.where(variance > 1e-12 * largest, variance, largest))
        scaled = residuals / (self._scale * np.sqrt(len(residuals)))
        groups: list[slice | Array] = [slice(None)]
        if not across_blocks:
            groups = [np.flatnonzero(blocks == block) for block in range(blocks.max() + 1)]
        self._parts = [(columns, *_correction(scaled[:, columns])) for columns in groups]

    def __call__(self, X: Array) -> Array:
        X = X / self._scale
        white = X / np.sqrt(_SHRINKAGE)
        for columns, axes, gains in self._parts:
            white[:, columns] += (X[:, columns] @ axes * gains) @ axes.T
        return white


def _correction(scaled: Array) -> tuple[Array, Array]:
    """The principal axes, from the smaller Gram matrix, and how each departs from the rest."""
    if len(scaled) < scaled.shape[1]:
        values, vectors = np.linalg.eigh(scaled @ scaled.T)
        values = np.where(values > 1e-10, values, 0)
        axes = scaled.T @ vectors / np.sqrt(nonzero(values))
    else:
        values, axes = np.linalg.eigh(scaled.T @ scaled)
    return axes, ((1 - _SHRINKAGE) * values + _SHRINKAGE) ** -0.5 - _SHRINKAGE**-0.5
