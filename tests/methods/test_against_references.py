import numpy as np
import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from faultda import InputError
from faultda.core.numerics import one_hot, softmax, unit_rows
from faultda.methods import ARTL, GFK, LFDA, MRMI, TCA, TCAPLMS, TJM, NoAdaptation

SHAPES = {
    "tall": {"features": 12},
    "wide": {"features": 150},
    "rank-deficient": {"features": 30, "rank": 9},
    "wide and rank-deficient": {"features": 150, "rank": 9},
}


def domains(features, rank=None, seed=0):
    rng = np.random.default_rng(seed)
    labels = np.arange(80) % 3
    X = rng.normal(size=(3, rank or features))[labels] + rng.normal(size=(80, rank or features))
    X[45:] = 1.3 * X[45:] + 0.4
    X = unit_rows((X + 2) @ rng.random((rank, features)) ** 4 if rank else X + 2)
    return X[:45], labels[:45], X[45:]


def assert_same_embedding(method, Xs, ys, Xt, expected, tolerance=1e-6):
    found = method.fit(Xs, ys, Xt).transform(np.vstack([Xs, Xt]))
    signs = np.sign(np.sum(found * expected, axis=0))
    assert_allclose(found * signs, expected, atol=tolerance * np.abs(expected).max())


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("shape", SHAPES)
class TestDenseSolve:
    def test_tca(self, shape, kernel):
        Xs, ys, Xt = domains(**SHAPES[shape])
        method = TCA(components=4, ridge=0.5, kernel=kernel, scaling="none")
        expected = reference.mrmi(Xs, Xt, 4, 0.5, 0, 0, 1, kernel)
        assert_same_embedding(method, Xs, ys, Xt, expected)

    def test_tjm(self, shape, kernel):
        Xs, ys, Xt = domains(**SHAPES[shape])
        method = TJM(components=4, rounds=10, kernel=kernel, scaling="none")
        expected = reference.mrmi(Xs, Xt, 4, 1, 0, 0, 10, kernel, unit="at the end")
        assert_same_embedding(method, Xs, ys, Xt, expected)

    def test_mrmi(self, shape, kernel):
        Xs, ys, Xt = domains(**SHAPES[shape])
        method = MRMI(components=4, kernel=kernel, scaling="none")
        assert_same_embedding(method, Xs, ys, Xt, reference.mrmi(Xs, Xt, 4, kernel=kernel))

    def test_tcaplms(self, shape, kernel):
        Xs, ys, Xt = domains(**SHAPES[shape])
        expected = reference.tcaplms(Xs, ys, Xt, 2, kernel=kernel)
        assert_same_embedding(TCAPLMS(kernel=kernel), Xs, ys, Xt, expected)

    def test_artl(self, shape, kernel):
        Xs, ys, Xt = domains(**SHAPES[shape])
        method = ARTL(matching=10, manifold=1, ridge=0.1, rounds=3, kernel=kernel)
        assert_same_embedding(method, Xs, ys, Xt, reference.artl(Xs, ys, Xt, 10, 1, 0.1, 3, kernel))


@given(st.integers(0, 999), st.integers(6, 120), st.floats(0.01, 100), st.floats(0, 30))
def test_mrmi_matches_the_dense_solve_for_any_setting(seed, features, ridge, manifold):
    Xs, ys, Xt = domains(features, seed=seed)
    method = MRMI(components=3, ridge=ridge, manifold=manifold, rounds=3, scaling="none")
    assert_same_embedding(method, Xs, ys, Xt, reference.mrmi(Xs, Xt, 3, ridge, manifold, rounds=3))


@pytest.mark.parametrize("scale", [1, 1e-8])
def test_whitened_directions(scale):
    Xs, ys, Xt = domains(12)
    Xs, Xt = scale * Xs, scale * Xt
    method = MRMI(components=4, directions="whitened", scaling="none")
    assert_same_embedding(method, Xs, ys, Xt, reference.mrmi(Xs, Xt, 4, unit="never"))


@pytest.mark.parametrize("scaling", ["whole", "window"])
def test_each_domain_is_scaled_by_one_deviation(scaling):
    Xs, ys, Xt = domains(12)
    fitted = NoAdaptation(scaling=scaling).fit(Xs, ys, Xt)
    for domain, X in {"source": Xs, "target": Xt}.items():
        expected = reference.scaled_domain(X, each_window=scaling == "window")
        assert_allclose(fitted.transform(X, domain), expected)


@pytest.mark.parametrize("method", [NoAdaptation, LFDA])
def test_a_source_only_method_needs_the_target_only_to_scale_by_it(method):
    Xs, ys, Xt = domains(12)
    for scaling in ("none", "source"):
        alone, both = (method(scaling=scaling).fit(Xs, ys, X) for X in (Xt[:0], Xt))
        assert_allclose(alone.transform(Xt), both.transform(Xt))
    for scaling in ("domain", "whole", "window"):
        with pytest.raises(InputError, match="needs target windows"):
            method(scaling=scaling).fit(Xs, ys, Xt[:0])


def test_printed_equation():
    Xs, ys, Xt = domains(12)
    method = MRMI(components=4, rounds=1, discrepancy="printed", scaling="none")
    assert_same_embedding(method, Xs, ys, Xt, reference.mrmi_as_printed(Xs, Xt, 4, 1, 10))


@pytest.mark.parametrize("shape", SHAPES)
def test_lfda(shape):
    Xs, ys, Xt = domains(**SHAPES[shape])
    assert_same_embedding(LFDA(shrinkage=0.1), Xs, ys, Xt, reference.lfda(Xs, ys, Xt, 2, 0.1))


@pytest.mark.parametrize("shape", SHAPES)
def test_gfk_is_the_integral_along_the_geodesic(shape):
    Xs, ys, Xt = domains(**SHAPES[shape])
    Z = GFK(components=4, scaling="none").fit(Xs, ys, Xt).transform(Xt)
    assert_allclose(Z @ Z.T, Xt @ reference.geodesic_flow_kernel(Xs, Xt, 4) @ Xt.T, atol=1e-5)


@pytest.mark.parametrize("classes", [2, 3])
def test_softmax_minimises_the_papers_cost(classes):
    Xs, ys, Xt = domains(12)
    Xs, ys = Xs[ys < classes], ys[ys < classes]
    weights = NoAdaptation().fit(Xs, ys, Xt).classifier_.coef_.T
    gradient = Xs.T @ (softmax(Xs @ weights) - one_hot(ys, classes)) / len(Xs) + 1e-4 * weights
    assert np.abs(gradient).max() < 2e-4 < np.abs(1e-4 * weights).max()


def test_softmax_says_if_it_stops_short():
    Xs, ys, Xt = domains(12)
    with pytest.warns(UserWarning, match="did not converge"):
        NoAdaptation().fit(Xs * np.logspace(0, 6, 12), np.sort(ys), Xt)


@pytest.mark.parametrize("method", [TCA, TJM, MRMI, TCAPLMS, GFK])
def test_components_past_the_rank_are_capped_and_said(method):
    Xs, ys, Xt = domains(30, rank=9)
    with pytest.warns(UserWarning, match="capped at 9"):
        embedded = method(components=25).fit(Xs, ys, Xt).transform(Xt)
    assert np.isfinite(embedded).all()


@pytest.mark.parametrize("scale", [1e-6, 1e6])
@pytest.mark.parametrize("method", [TCA, TJM, MRMI, TCAPLMS, LFDA, GFK])
def test_features_of_any_unit_give_a_finite_embedding(method, scale):
    Xs, ys, Xt = domains(30, rank=9)
    assert np.isfinite(method(components=3).fit(scale * Xs, ys, scale * Xt).transform(Xt)).all()


@pytest.mark.parametrize("method", [TCA, TJM, MRMI, TCAPLMS, GFK])
def test_one_huge_feature_is_kept_though_the_domains_differ_in_it(method):
    Xs, ys, Xt = (X[:, :1] * 1e20 if X.ndim == 2 else X for X in domains(12))
    assert np.ptp(method(components=1, scaling="none").fit(Xs, ys, Xt).transform(Xt)) > 0


def test_an_rbf_kernel_too_large_is_refused_with_the_way_out():
    X = np.random.default_rng(0).normal(size=(400_000, 2))
    with pytest.raises(InputError, match=r"needs about .* GiB.*kernel: linear"):
        MRMI(kernel="rbf").fit(X[:100], np.arange(100) % 2, X[100:])
