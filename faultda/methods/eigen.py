"""Symmetric eigenproblems, each in the precision of its input."""

from contextlib import suppress

import numpy as np
from scipy.linalg import (
    LinAlgError,
    cholesky,
    eigh_tridiagonal,
    eigvalsh_tridiagonal,
    get_blas_funcs,
    get_lapack_funcs,
    solve_triangular,
)
from scipy.sparse.linalg import LinearOperator, eigsh

from faultda.core.numerics import Array

_LEAST_SIZE_FOR_LANCZOS = 200
_BLOCK = 16  # of LAPACK's reflections


def with_fixed_signs(vectors: Array) -> Array:
    """Columns flipped so that each one's largest entry is positive."""
    largest = vectors[np.abs(vectors).argmax(axis=0), np.arange(vectors.shape[1])]
    return vectors * np.where(largest < 0, -1.0, 1.0)


def top_eigenvectors(symmetric: Array, count: int) -> tuple[Array, Array]:
    """Up to `count` leading eigenpairs, without the null space. Reads the lower triangle."""
    size = len(symmetric)
    few = size >= max(_LEAST_SIZE_FOR_LANCZOS, 24 * count) and symmetric.diagonal().max() > 0
    values, vectors = (_by_lanczos if few else _by_reflections)(symmetric, min(count, size))
    kept = np.flatnonzero(values > 4 * np.finfo(values.dtype).eps * values[-1])[::-1]
    return values[kept], vectors[:, kept]


def _by_lanczos(symmetric: Array, count: int) -> tuple[Array, Array]:
    product, matrix = get_blas_funcs("symv", (symmetric,)), np.asfortranarray(symmetric)
    operator = LinearOperator(
        matrix.shape, lambda x: product(1.0, matrix, x, lower=True), dtype=matrix.dtype
    )
    start = np.random.default_rng(0).standard_normal(len(matrix))
    return eigsh(operator, count, which="LA", v0=start, tol=100 * np.finfo(matrix.dtype).eps)


def _by_reflections(symmetric: Array, count: int) -> tuple[Array, Array]:
    """LAPACK's own three stages, but the last two only as far down as the vectors reach."""
    if len(symmetric) == 1:
        return symmetric[0], np.ones_like(symmetric)
    reduce, reflect = get_lapack_funcs(("sytrd", "ormqr"), (symmetric,))
    # Turned half way round and back, since an upper triangle is reduced a quarter faster.
    turned = reduce(symmetric[::-1, ::-1], lwork=_BLOCK * len(symmetric))
    reflectors, diagonal, beside, scales = map(np.flip, turned[:4])
    unit = np.abs(np.r_[diagonal, beside]).max() or 1
    values, top = _top_of_tridiagonal(diagonal / unit, beside / unit, count)
    vectors, used = np.zeros((len(symmetric), count), top.dtype), max(len(top) - 1, 1)
    vectors[: len(top)] = top
    space = 4 * _BLOCK * (count + 8 * _BLOCK)
    vectors[1:] = reflect("L", "N", reflectors[1:, :used], scales[:used], vectors[1:], space)[0]
    return values * unit, vectors


def _top_of_tridiagonal(diagonal: Array, beside: Array, count: int) -> tuple[Array, Array]:
    """The leading pairs, without the rows past which all of their vectors have died away.

    No entry may be over 1, so that every eigenvalue is under 4.
    """

    def pairs(rows: int, taken: int) -> tuple[Array, Array]:
        wanted = rows - count, rows - count + taken - 1
        return eigh_tridiagonal(
            diagonal[:rows], beside[: rows - 1], select="i", select_range=wanted
        )

    def count_above(value: float) -> int:
        """Of the whole matrix. With so wide a tolerance, bisection only counts."""
        return len(eigvalsh_tridiagonal(diagonal, beside, "v", (value, 4), tol=4))

    size, eps = len(diagonal), np.finfo(diagonal.dtype).eps
    with suppress(LinAlgError):  # bisection may fail among equal eigenvalues
        # The last of the wanted vectors reaches furthest, unless the matrix falls into parts.
        reach = np.flatnonzero(np.abs(pairs(size, 1)[1]) > 100 * eps)[-1]
        values, vectors = pairs(rows := np.clip(reach + 2, count, size), count)
        died_away = rows == size or np.abs(vectors[-1]).max() < 1000 * eps
        if died_away and count_above(values[0] + 16 * eps) <= np.sum(values > values[0] + 8 * eps):
            return values, vectors
    values, vectors = eigh_tridiagonal(diagonal, beside)
    return values[-count:], vectors[:, -count:]


def leading_directions(top: Array, bottom: Array, ridge: float, count: int) -> tuple[Array, Array]:
    """Leading pairs of top·u = η B u, with B = bottom + λI and uᵀBu = 1.

    Reads, and overwrites, the lower triangles.
    """
    least_ridge = len(top) * np.finfo(float).eps * bottom.diagonal().max()
    bottom.flat[:: len(top) + 1] += max(ridge, least_ridge)
    whitener = cholesky(bottom, lower=True, overwrite_a=True, check_finite=False)
    top = get_lapack_funcs("sygst", (top,))(top, whitener, itype=1, lower=True, overwrite_a=True)[0]
    values, vectors = top_eigenvectors(top, count)
    return values, solve_triangular(whitener, vectors, lower=True, trans="T", check_finite=False)
