"""Single precision, Lanczos iteration, the clustered search and shared work change no answer."""

import numpy as np
import pytest
import reference
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.neighbors import NearestNeighbors

from faultda.core.context import UNKNOWN
from faultda.core.numerics import unit_rows
from faultda.core.pair import DomainPair
from faultda.methods import ARTL, DAFD, GFK, MRMI, TCA, TCAPLMS, TJM, neighbours
from faultda.methods.eigen import top_eigenvectors
from faultda.methods.kernels import KernelFactor, factor_kernel
from faultda.methods.neighbours import nearest, nearest_by_cosine
from faultda.methods.reductions import reduced
from faultda.methods.solver import Problem, solve


def spectra(windows=400, features=260, rank=None, seed=0):
    """Overlapping classes, so that many windows lie near a boundary; the first half is source."""
    rng = np.random.default_rng(seed)
    labels, width = np.arange(windows) % 4, rank or features
    X = 0.3 * rng.normal(size=(4, width))[labels] + rng.normal(size=(windows, width))
    X[windows // 2 :] += 0.2 * rng.normal(size=width)
    X = np.abs(X + 1) @ rng.random((rank, features)) ** 4 if rank else np.abs(X + 1)
    return unit_rows(X), labels[: windows // 2]


def precision(X):
    factor = factor_kernel(X, len(X) // 2, "linear")
    return solve(factor, Problem(10, True, 3), lambda factor: reduced(factor, 1.0)).dtype


@settings(max_examples=6)
@given(st.integers(0, 999), st.sampled_from([MRMI, TJM, TCA]), st.sampled_from([260, 900]))
def test_single_precision_predicts_as_the_dense_solve_does(seed, method, features):
    X, labels = spectra(features=features, seed=seed)
    problem = X[:200], labels, X[200:]
    assert precision(X) == np.float32
    dense = reference.DenseTwin(method()).fit(*problem)
    assert_array_equal(method().fit(*problem).predict(X[200:]), dense.predict(X[200:]))


HARD_FOR_SINGLE = {
    "huge": lambda: 1e9 * spectra()[0],
    "tiny": lambda: 1e-9 * spectra()[0],
    "far from the origin": lambda: 0.1 + spectra()[0] / 100,
    "well behaved": lambda: spectra()[0],
    "of low rank": lambda: spectra(rank=6)[0],
}


@pytest.mark.parametrize("case", HARD_FOR_SINGLE)
@pytest.mark.parametrize("method", [TJM, MRMI, GFK, ARTL])
@pytest.mark.filterwarnings("ignore:components = ")
def test_awkward_features_are_embedded_as_double_precision_embeds_them(method, case, monkeypatch):
    X = HARD_FOR_SINGLE[case]()
    found = method().fit(X[:200], np.arange(200) % 4, X[200:]).transform(X)
    monkeypatch.setattr(KernelFactor, "suits_single", False)
    expected = method().fit(X[:200], np.arange(200) % 4, X[200:]).transform(X)
    assert np.linalg.norm(found @ found.T - expected @ expected.T) < 1e-3 * np.sum(expected**2)


@pytest.mark.parametrize(("scale", "ridge"), [(0.04, 1), (30, 1e-3)])
def test_reweighting_that_changes_the_problems_scale_costs_no_precision(scale, ridge):
    X, labels = spectra()
    X = scale * X * np.logspace(0, -2, X.shape[1]) ** (scale > 1)
    method = MRMI(components=10, manifold=0, ridge=ridge, directions="whitened", scaling="none")
    found = method.fit(X[:200], labels, X[200:]).transform(X)
    expected = reference.mrmi(X[:200], X[200:], 10, ridge, 0, unit="never")
    assert np.linalg.norm(found @ found.T - expected @ expected.T) < 1e-3 * np.sum(expected**2)


@pytest.mark.filterwarnings("ignore:components = ")
@pytest.mark.parametrize("case", HARD_FOR_SINGLE)
@pytest.mark.parametrize("method", [TCA, TJM, MRMI, TCAPLMS, GFK])
def test_large_awkward_features_give_a_finite_embedding(method, case):
    X = HARD_FOR_SINGLE[case]()
    assert np.isfinite(method().fit(X[:200], np.arange(200) % 4, X[200:]).transform(X)).all()


@pytest.mark.parametrize("values", [[5, 4, 3, 2, 1, 0.5], [2, 2, 2, 1, 1], [3, 1], []])
@pytest.mark.parametrize("size", [30, 300], ids=["reflections", "Lanczos"])
def test_repeated_eigenvalues_are_found_and_the_null_space_dropped(values, size):
    axes = np.linalg.qr(np.random.default_rng(0).normal(size=(size, 6)))[0][:, : len(values)]
    matrix = axes * values @ axes.T
    found, vectors = top_eigenvectors(matrix.copy(), 4)
    assert_allclose(found, values[:4])
    assert_allclose(matrix @ vectors, vectors * found, atol=1e-10)


@given(st.integers(0, 999), st.integers(1, 150), st.integers(1, 40), st.sampled_from([0, 1e-9, 1]))
def test_leading_eigenpairs_are_found_in_whichever_part_they_lie(seed, size, count, coupling):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(size, size)) * rng.random(size) ** 8
    matrix, cut = rows @ rows.T + np.eye(size), rng.integers(size)
    matrix[cut:, :cut] *= coupling
    matrix[:cut, cut:] *= coupling
    found, vectors = top_eigenvectors(np.tril(matrix), count)
    assert_allclose(found, np.linalg.eigvalsh(matrix)[::-1][:count])
    assert_allclose(matrix @ vectors, vectors * found, atol=1e-10)
    assert_allclose(vectors.T @ vectors, np.eye(len(found)), atol=1e-10)


@given(st.integers(0, 999), st.lists(st.integers(1, 3), min_size=2, max_size=12), st.integers(1, 9))
def test_no_copy_of_a_repeated_eigenvalue_is_missed(seed, values, count):
    axes = np.linalg.qr(np.random.default_rng(seed).normal(size=(30, len(values))))[0]
    expected = sorted(values, reverse=True)[:count]
    assert_allclose(top_eigenvectors(axes * values @ axes.T, len(expected))[0], expected)


@pytest.mark.parametrize("rows", [4, 3500, 12_000])
@pytest.mark.parametrize("apart", [0, 6], ids=["one cloud", "clusters"])
def test_neighbours_are_those_of_a_full_search(rows, apart):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, 24)) + apart * rng.normal(size=(12, 24))[np.arange(rows) % 12] + 3
    distances, indices = NearestNeighbors(n_neighbors=3).fit(X).kneighbors()
    assert_array_equal(nearest(X, 3)[0], indices)
    assert_allclose(nearest(X, 3)[1], distances)
    chords = NearestNeighbors(n_neighbors=3).fit(unit_rows(X)).kneighbors()[0]
    assert_allclose(nearest_by_cosine(X, 3)[1], 1 - chords**2 / 2, atol=1e-6)


def test_a_remote_pair_in_a_cluster_of_its_own_still_finds_all_its_neighbours(monkeypatch):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(9000, 8)) + 20 * np.eye(8)[np.arange(9000) % 8]
    X[:2] -= 100
    monkeypatch.setattr(neighbours, "_centres", lambda points, rng: points[1:10])
    indices = NearestNeighbors(n_neighbors=3).fit(X).kneighbors()[1]
    assert_array_equal(nearest(X, 3)[0], indices)


def test_identical_rows_still_get_distinct_neighbours():
    indices, distances = nearest(np.ones((9000, 2)), 3)
    with_self = np.sort(np.c_[indices, np.arange(9000)], axis=1)
    assert np.diff(with_self).all() and not distances.any()


@pytest.mark.parametrize("method", [MRMI, ARTL, TCAPLMS, GFK])
def test_reversals_share_no_work_that_read_their_labels(method):
    X, labels = spectra(120, 70)
    pair = DomainPair(X, labels)
    method().fit_pair(pair)
    method().fit_pair(pair.reversed(labels))
    others = np.sort(labels)
    shared, fresh = method().fit_pair(pair.reversed(others)), method().fit(X[60:], others, X[:60])
    assert_allclose(shared.transform(X), fresh.transform(X), atol=1e-9)


def test_dafd_is_trained_once_for_both_ways_unless_windows_are_left_out():
    X, labels = spectra(120, 70)
    pair = DomainPair(X, labels)
    partly_unknown = np.where(labels == 3, UNKNOWN, labels)
    forward, reverse, fewer = (
        DAFD(hidden=8, steps=2).fit_pair(way).embed_
        for way in (pair, pair.reversed(labels), pair.reversed(partly_unknown))
    )
    assert reverse is forward and fewer is not forward
