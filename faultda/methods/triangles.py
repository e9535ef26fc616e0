"""Triangular factors, and symmetric matrices of which only the lower triangle counts.

Each works in the precision of its input, and is fastest on arrays in Fortran's order.
"""

import numpy as np
from scipy.linalg import cholesky, get_blas_funcs, get_lapack_funcs

from faultda.core.numerics import Array, row_blocks

_COLUMNS_AT_ONCE = 96


def lower_root(symmetric: Array) -> Array:
    """Cholesky's L, after a lift to the diagonal that lets a singular matrix through.

    The lift is relative, so it suits features of any scale. Overwrites the lower triangle.
    """
    diagonal = symmetric.diagonal()
    # Single precision can afford little, and where that fails double precision takes over.
    share = 64 * len(diagonal) * np.finfo(float).eps + 16 * np.finfo(diagonal.dtype).eps
    symmetric.flat[:: len(diagonal) + 1] += share * diagonal + 1e-30 * diagonal.max()
    return cholesky(symmetric, lower=True, overwrite_a=True, check_finite=False)


def congruent(symmetric: Array, root: Array) -> Array:
    """LᵀML, for an M with both its triangles."""
    return get_lapack_funcs("sygst", (root,))(symmetric.T, root, itype=2, lower=True)[0]


def plus_outer(symmetric: Array, vector: Array, weight: float = 1.0) -> Array:
    """M + weight·vvᵀ. Overwrites M."""
    add = get_blas_funcs("syr", (symmetric,))
    return add(weight, vector, a=symmetric, lower=True, overwrite_a=True)


def symmetric_product(left: Array, right: Array) -> Array:
    """AᵀB where that is symmetric, with both its triangles from the work of about one."""
    result = np.empty((left.shape[1],) * 2, left.dtype)
    for columns in row_blocks(len(result), 1, 2 * _COLUMNS_AT_ONCE):
        rest = slice(columns.start, None)
        block = left[:, rest].T @ right[:, columns]
        result[rest, columns], result[columns, rest] = block, block.T
    return result


def times(lower: Array, matrix: Array, *, transposed: bool = False) -> Array:
    """LM, or LᵀM."""
    return get_blas_funcs("trmm", (lower,))(1.0, lower, matrix, lower=True, trans_a=transposed)


def squared(lower: Array) -> Array:
    """LᵀL."""
    return get_lapack_funcs("lauum", (lower,))(lower, lower=True)[0]


def quotient(divisor: Array, lower: Array) -> Array:
    """D⁻¹L for two lower triangles. Block by block, so that the zeros cost nothing."""
    divide, result = get_blas_funcs("trsm", (lower,)), np.zeros_like(lower, order="F")
    for columns in row_blocks(len(lower), 1, _COLUMNS_AT_ONCE):
        rest = slice(columns.start, None)
        # Transposed, since BLAS divides from the right faster.
        result[rest, columns] = divide(
            1.0, divisor[rest, rest], lower[rest, columns].T, side=1, lower=True, trans_a=True
        ).T
    return result
