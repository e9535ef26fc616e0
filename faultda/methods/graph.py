"""Nearest-neighbour graphs and their Laplacians, as sparse matrices."""

import numpy as np
from scipy import sparse

from faultda.core.numerics import Array, nonzero
from faultda.core.pair import DomainPair
from faultda.methods.kernels import KernelFactor
from faultda.methods.neighbours import nearest_by_cosine
from faultda.methods.triangles import symmetric_product


def symmetric_graph(indices: Array, weights: Array) -> sparse.csr_array:
    """The graph that joins two rows when either is a neighbour of the other."""
    n, count = indices.shape
    rows = np.repeat(np.arange(n), count)
    directed = sparse.csr_array((weights.ravel(), (rows, indices.ravel())), shape=(n, n))
    return directed.maximum(directed.T)


def cosine_laplacian(X: Array, neighbours: int) -> sparse.csr_array:
    """MRMI's equation 18, normalised. A negative cosine counts as no edge."""
    indices, cosines = nearest_by_cosine(X, neighbours)
    graph = symmetric_graph(indices, np.maximum(cosines, 0))
    scale = sparse.diags_array(nonzero(graph.sum(axis=1)) ** -0.5)
    return (sparse.eye_array(len(X)) - scale @ graph @ scale).tocsr()


def manifold_scatter(pair: DomainPair, factor: KernelFactor, neighbours: int) -> Array:
    """YᵀLY, of shape (r, r) and in the precision of Y."""

    def compute() -> Array:
        graph = pair.shared_unlabelled(
            ("laplacian", neighbours), lambda: cosine_laplacian(pair.X, neighbours)
        )
        return symmetric_product(factor.Y, graph.astype(factor.Y.dtype) @ factor.Y)

    return pair.shared_unlabelled(("manifold", factor, neighbours), compute)
