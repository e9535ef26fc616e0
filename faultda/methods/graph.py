"""Nearest-neighbour graphs and their Laplacians, sparse and built a block at a time."""

import numpy as np
from scipy import sparse

from faultda.core.numerics import Array, nonzero, row_blocks, unit_rows
from faultda.core.pair import DomainPair
from faultda.methods.kernels import shared_factor


def nearest(X: Array, count: int, metric: str = "euclidean") -> tuple[Array, Array]:
    """Each row's nearest other rows and their cosines or distances, both of shape (n, count)."""
    count = min(count, len(X) - 1)
    X = unit_rows(X) if metric == "cosine" else X - X.mean(axis=0)
    half_squares = np.einsum("ij,ij->i", X, X) / 2
    indices = np.empty((len(X), count), dtype=np.intp)
    closeness = np.empty((len(X), count))
    for block in row_blocks(len(X), len(X), values=2**25):
        scores = X[block] @ X.T
        if metric != "cosine":
            scores -= half_squares
        rows = np.arange(len(scores))
        scores[rows, rows + block.start] = -np.inf
        # A few vectorised passes of argmax are faster than one partial sort.
        for rank in range(count):
            best = scores.argmax(axis=1)
            indices[block, rank], closeness[block, rank] = best, scores[rows, best]
            scores[rows, best] = -np.inf
    if metric == "cosine":
        return indices, closeness
    return indices, np.sqrt(2 * np.maximum(half_squares[:, None] - closeness, 0))


def symmetric_graph(indices: Array, weights: Array) -> sparse.csr_array:
    """The graph that joins two rows when either is a neighbour of the other."""
    n, count = indices.shape
    rows = np.repeat(np.arange(n), count)
    directed = sparse.csr_array((weights.ravel(), (rows, indices.ravel())), shape=(n, n))
    return directed.maximum(directed.T)


def cosine_laplacian(X: Array, neighbours: int) -> sparse.csr_array:
    """MRMI's equation 18, normalised. A negative cosine counts as no edge."""
    indices, cosines = nearest(X, neighbours, "cosine")
    graph = symmetric_graph(indices, np.maximum(cosines, 0))
    scale = sparse.diags_array(nonzero(graph.sum(axis=1)) ** -0.5)
    return (sparse.eye_array(len(X)) - scale @ graph @ scale).tocsr()


def shared_laplacian(pair: DomainPair, neighbours: int) -> sparse.csr_array:
    return pair.shared(("laplacian", neighbours), lambda: cosine_laplacian(pair.X, neighbours))


def manifold_scatter(pair: DomainPair, kernel: str, neighbours: int) -> Array:
    """YᵀLY, of shape (r, r)."""

    def compute() -> Array:
        Y = shared_factor(pair, kernel).Y
        return Y.T @ (shared_laplacian(pair, neighbours) @ Y)

    return pair.shared(("manifold", kernel, neighbours), compute)
