"""Symmetric eigenproblems and factors, each in the precision of its input."""

import numpy as np
from scipy.linalg import cholesky, eigh, get_blas_funcs, get_lapack_funcs, solve_triangular
from scipy.sparse.linalg import LinearOperator, eigsh

from faultda.core.numerics import Array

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
        values, vectors = eigsh(
            operator, count, which="LA", v0=start, ncv=max(2 * count, 40), tol=100 * eps
        )
    else:
        wanted = (max(size - count, 0), size - 1)
        values, vectors = eigh(
            symmetric, subset_by_index=wanted, overwrite_a=True, check_finite=False
        )
    kept = np.flatnonzero(values > 4 * eps * values[-1])[::-1]
    return values[kept], vectors[:, kept]


def lifted_cholesky(gram: Array) -> tuple[Array, Array]:
    """The lower factor, and what was added to the diagonal to let a singular matrix through.

    The lift is relative, so it suits features of any scale. Overwrites the lower triangle.
    """
    diagonal = gram.diagonal()
    # Single precision can afford little, and where that fails double precision takes over.
    share = 64 * len(gram) * np.finfo(float).eps + 32 * np.finfo(gram.dtype).eps
    lift = share * diagonal + 1e-30 * diagonal.max()
    gram.flat[:: len(gram) + 1] += lift
    return cholesky(gram, lower=True, overwrite_a=True, check_finite=False), lift


def congruent(symmetric: Array, root: Array) -> Array:
    """LᵀML, in the lower triangle only."""
    return get_lapack_funcs("sygst", (root,))(symmetric.T, root, itype=2, lower=True)[0]


def leading_directions(
    top: Array, v: Array, penalty: Array | None, ridge: float, count: int
) -> tuple[Array, Array]:
    """Leading pairs of top·u = η B u, with B = vvᵀ + penalty + λI and uᵀBu = 1.

    Reads, and overwrites, the lower triangles of `top` and `penalty`.
    """
    product, add_square, add_pair = get_blas_funcs(("symv", "syr", "syr2"), (top,))
    if penalty is None:
        # B = λI + vvᵀ has the inverse square root (I − s·vvᵀ)/√λ: a rank-two update of `top`.
        stretch = (1 + float(v @ v) / ridge) ** 0.5
        s = 1 / (ridge * stretch * (1 + stretch))
        pulled = product(1.0, top, v, lower=True)
        pulled -= s * float(v @ pulled) / 2 * v
        values, vectors = top_eigenvectors(
            add_pair(-s, v, pulled, a=top, lower=True, overwrite_a=True), count
        )
        return values / ridge, (vectors - np.outer(s * v, v @ vectors)) / ridge**0.5
    bottom = add_square(1.0, v, a=penalty, lower=True, overwrite_a=True)
    least_ridge = len(v) * np.finfo(float).eps * bottom.diagonal().max()
    bottom.flat[:: len(v) + 1] += max(ridge, least_ridge)
    whitener = cholesky(bottom, lower=True, overwrite_a=True, check_finite=False)
    top = get_lapack_funcs("sygst", (top,))(top, whitener, itype=1, lower=True, overwrite_a=True)[0]
    values, vectors = top_eigenvectors(top, count, steep=False)
    return values, solve_triangular(whitener, vectors, lower=True, trans="T", check_finite=False)
