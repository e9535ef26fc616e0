"""The eigenproblem that TCA, TJM, MRMI and TCAPLMS share, reduced from n × n to r × r.

With K = YYᵀ and w = YᵀA, the problem  Y·C·Yᵀ A = η (Y·P·Yᵀ + λG) A  is exactly

    C w = η (P + λS⁻¹) w,    S = YᵀG⁻¹Y.

Writing S = LLᵀ and w = Lu gives  LᵀCL u = η (LᵀPL + λI) u,  which inverts nothing. It therefore
holds for rank-deficient data, and when reweighting drives rows of G⁻¹ to zero.
"""

import numpy as np
from scipy.linalg import blas, cholesky, eigh, lapack, solve_triangular

from faultda.core.numerics import Array
from faultda.methods.kernels import KernelFactor

_EPS = np.finfo(float).eps


def solve(
    factor: KernelFactor,
    components: int,
    ridge: float,
    penalty: Array | None = None,
    rounds: int = 1,
) -> Array:
    """The (r, k) directions W with the largest η, scaled so that the embedding YW is whitened.

    C is the total scatter, and P the mean gap plus `penalty`. G starts as I, and each further
    round reweights its source rows (MRMI's equation 24).
    """
    scatter, gap = factor.total_scatter, factor.mean_gap
    count = min(components, factor.scatter_rank)
    source_gram, target_gram = factor.grams
    source_weights = np.ones(factor.n_source)
    for rounds_left in reversed(range(rounds)):
        root = _cholesky(source_gram + target_gram)
        reduced = None if penalty is None else _congruent(penalty, root)
        values, vectors = leading_directions(
            _congruent(scatter, root), root.T @ gap, reduced, ridge, count
        )
        W = blas.dtrmm(1.0, root, vectors, lower=True) / np.sqrt(values)
        if rounds_left:
            # The eigen-equation itself gives λGA = Y(Cw/η − Pw), with no solve.
            pull = scatter @ W / values - np.outer(gap, gap @ W)
            if penalty is not None:
                pull -= penalty @ W
            source_weights *= 2 * np.linalg.norm(factor.source @ pull, axis=1) / ridge
            weighted = factor.source * np.sqrt(source_weights)[:, None]
            source_gram = weighted.T @ weighted
    return with_fixed_signs(W)


def with_fixed_signs(vectors: Array) -> Array:
    """Columns flipped so that each one's largest entry is positive."""
    largest = vectors[np.abs(vectors).argmax(axis=0), np.arange(vectors.shape[1])]
    return vectors * np.where(largest < 0, -1.0, 1.0)


def top_eigenvectors(symmetric: Array, count: int) -> tuple[Array, Array]:
    """Up to `count` leading eigenpairs, without the null space. Overwrites the lower triangle."""
    size = len(symmetric)
    wanted = (max(size - count, 0), size - 1)
    values, vectors = eigh(symmetric, subset_by_index=wanted, overwrite_a=True, check_finite=False)
    kept = np.flatnonzero(values > 4 * _EPS * values[-1])[::-1]
    return values[kept], vectors[:, kept]


def _cholesky(gram: Array) -> Array:
    # A relative lift of the diagonal lets a singular matrix through at any scale of the features.
    gram.flat[:: len(gram) + 1] *= 1 + 64 * len(gram) * _EPS
    gram.flat[:: len(gram) + 1] += 1e-30 * gram.diagonal().max()
    return cholesky(gram.T, lower=True, overwrite_a=True, check_finite=False)


def _congruent(symmetric: Array, root: Array) -> Array:
    """LᵀML, in the lower triangle only."""
    return lapack.dsygst(symmetric.T, root, itype=2, lower=True)[0]


def leading_directions(
    top: Array, v: Array, penalty: Array | None, ridge: float, count: int
) -> tuple[Array, Array]:
    """Leading pairs of top·u = η B u, with B = vvᵀ + penalty + λI and uᵀBu = 1.

    Reads, and overwrites, the lower triangles of `top` and `penalty`.
    """
    if penalty is None:
        # B = λI + vvᵀ has the inverse square root (I − s·vvᵀ)/√λ: a rank-two update of `top`.
        stretch = np.sqrt(1 + v @ v / ridge)
        s = 1 / (ridge * stretch * (1 + stretch))
        pulled = blas.dsymv(1.0, top, v, lower=True)
        pulled -= s * (v @ pulled) / 2 * v
        top = blas.dsyr2(-s, v, pulled, a=top, lower=True, overwrite_a=True)
        values, vectors = top_eigenvectors(top, count)
        return values / ridge, (vectors - np.outer(s * v, v @ vectors)) / np.sqrt(ridge)
    bottom = blas.dsyr(1.0, v, a=penalty, lower=True, overwrite_a=True)
    bottom.flat[:: len(v) + 1] += max(ridge, len(v) * _EPS * bottom.diagonal().max())
    whitener = cholesky(bottom, lower=True, overwrite_a=True, check_finite=False)
    top = lapack.dsygst(top, whitener, itype=1, lower=True, overwrite_a=True)[0]
    values, vectors = top_eigenvectors(top, count)
    return values, solve_triangular(whitener, vectors, lower=True, trans="T", check_finite=False)
