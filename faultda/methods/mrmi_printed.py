"""MRMI's equation 23 to the letter, so that readers can see for themselves what it gives."""

import numpy as np
from scipy.linalg import solve

from faultda.core.numerics import Array
from faultda.core.pair import DomainPair
from faultda.methods.eigen import top_eigenvectors
from faultda.methods.kernels import factor_kernel, shared_factor
from faultda.methods.solver import Problem


def solve_as_printed(
    pair: DomainPair, kernel: str, problem: Problem, ridge: float, penalty: Array | None
) -> Array:
    """Solves (K₁MK₁ − KMK ∘ KM₁K + γKLK + λG) A = KHK A Φ, with `*` read elementwise.

    The left side is indefinite and leaves the range of K, so this needs an n × n solve.
    """
    factor = shared_factor(pair, kernel)
    Y, n_source = factor.Y, pair.n_source
    squares = factor_kernel(pair.X**2, n_source, kernel).Y
    e = np.r_[np.full(n_source, 1 / n_source), np.full(len(pair.target), -1 / len(pair.target))]
    second_moments = squares @ (squares.T @ e)
    squared_means = (Y @ (Y.T @ e)) * (Y @ (Y.T @ np.abs(e)))
    left = np.outer(second_moments, second_moments) - np.outer(squared_means, squared_means)
    if penalty is not None:
        left += Y @ penalty @ Y.T

    scatter, axes = top_eigenvectors(factor.total_scatter, factor.scatter_rank)
    right_root = Y @ (axes * np.sqrt(scatter))
    G = np.ones(len(Y))
    for _ in range(problem.rounds):
        solved = solve(left + np.diag(ridge * G), right_root, assume_a="gen", check_finite=False)
        inverse_values, vectors = np.linalg.eigh(right_root.T @ solved)
        real = np.flatnonzero(np.abs(inverse_values) > 1e-12 * np.abs(inverse_values).max())
        smallest = real[np.argsort(1 / inverse_values[real])[: problem.components]]
        A = solved @ (vectors[:, smallest] / inverse_values[smallest])
        if problem.unit:
            A /= np.linalg.norm(A, axis=0)
        G[:n_source] = 1 / np.maximum(2 * np.linalg.norm(A[:n_source], axis=1), 1e-10)
    return Y.T @ A
