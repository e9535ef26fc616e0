"""Symmetric eigenproblems, each in the precision of its input."""

import numpy as np
from scipy.linalg import eigh, get_blas_funcs, get_lapack_funcs, solve_triangular
from scipy.sparse.linalg import LinearOperator, eigsh

from faultda.core.numerics import Array
from faultda.methods.triangles import lower_root

_LEAST_SIZE_FOR_LANCZOS = 200


def with_fixed_signs(vectors: Array) -> Array:
    """Columns flipped so that each one's largest entry is positive."""
    largest = vectors[np.abs(vectors).argmax(axis=0), np.arange(vectors.shape[1])]
    return vectors * np.where(largest < 0, -1.0, 1.0)


def top_eigenvectors(symmetric: Array, count: int, *, steep: bool = True) -> tuple[Array, Array]:
    """Up to `count` leading eigenpairs, without the null space. Overwrites the lower triangle.

    Lanczos iteration finds a few of them sooner. In single precision it does so for twice as many
    if the spectrum is `steep`, as a scatter matrix's is.
    """
    size, eps = len(symmetric), np.finfo(symmetric.dtype).eps
    share = 12 if steep and symmetric.dtype == np.float32 else 24
    if size >= max(_LEAST_SIZE_FOR_LANCZOS, share * count) and symmetric.diagonal().max() > 0:
        product = get_blas_funcs("symv", (symmetric,))
        matrix = np.asfortranarray(symmetric)
        operator = LinearOperator(
            matrix.shape, lambda x: product(1.0, matrix, x, lower=True), dtype=matrix.dtype
        )
        start = np.random.default_rng(0).standard_normal(size)
        values, vectors = eigsh(operator, count, which="LA", v0=start, tol=100 * eps)
    else:
        wanted = (max(size - count, 0), size - 1)
        # LAPACK reduces an upper triangle a quarter faster than a lower one.
        values, vectors = eigh(
            symmetric.T, lower=False, subset_by_index=wanted, overwrite_a=True, check_finite=False
        )
    kept = np.flatnonzero(values > 4 * eps * values[-1])[::-1]
    return values[kept], vectors[:, kept]


def leading_directions(top: Array, bottom: Array, ridge: float, count: int) -> Array:
    """Leading vectors of top·u = η B u, with B = bottom + λI and uᵀBu = 1. Overwrites both."""
    bottom.flat[:: len(top) + 1] += ridge
    whitener = lower_root(bottom)
    top = get_lapack_funcs("sygst", (top,))(top, whitener, itype=1, lower=True, overwrite_a=True)[0]
    vectors = top_eigenvectors(top, count, steep=False)[1]
    return solve_triangular(whitener, vectors, lower=True, trans="T", check_finite=False)
