"""What an estimator may ask for beyond `fit` and `predict`."""

import time
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pytest
from rigs import run, scores
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

import faultda
from faultda.conformance import check_method
from faultda.features import FFT, Windows
from faultda.features.chain import preprocess
from faultda.methods import TCA, Auto, NoAdaptation

X = np.random.default_rng(0).random((20, 4))
LABELS = np.arange(20) % 2


class Heir(Auto):
    def fit(self, X_source, y_source, X_target):
        return super().fit(X_source, y_source, X_target)


class NearestSpectrum:
    takes = "windows"

    def __init__(self, power=1.0, weights=None):
        self.power, self.weights = power, weights

    def fit(self, X_source, y_source, X_target):
        assert X_source.ndim == 3
        self.spectra_, self.labels_ = self.transform(X_source), y_source
        return self

    def transform(self, X):
        return np.abs(np.fft.rfft(X[:, 0])) ** self.power

    def predict(self, X):
        return self.labels_[(self.transform(X) @ self.spectra_.T).argmax(axis=1)]


def test_a_subclass_that_passes_on_only_the_arrays_loses_nothing(rig):
    rig |= {"dataset": "simulated", "window": 512, "sampling": 12, "methods": ["auto"], "trials": 1}
    run(rig, methods={"Heir": Heir()})
    predicted = faultda.read_results("results", True).groupby("method")["predicted"].apply(list)
    assert predicted["Heir"] == predicted["auto"]


def test_blocks_reach_a_method_through_a_wrapper_that_rescales(rig):
    class Inner(NoAdaptation):
        def _learn(self, pair):
            assert np.bincount(pair.column_blocks).tolist() == [64, 64]
            super()._learn(pair)

    class Outer:
        def fit(self, X_source, y_source, X_target):
            self.inner_ = Inner().fit(2 * X_source, y_source, 2 * X_target)

        def predict(self, X):
            return self.inner_.predict(2 * X)

    row = {"method": Outer(), "preprocess": ["fft", FFT(taper="hann")]}
    assert len(run(rig, methods={"Mine": row}, only=["Mine"])) == 4


def test_the_chain_and_fit_pair_work_by_hand():
    pair, _ = preprocess([FFT()], Windows(np.tile(X, 8), 100.0), LABELS[:12])
    assert TCA(components=2).fit_pair(pair).predict(pair.target).shape == (8,)


@pytest.mark.parametrize("method", [NearestSpectrum, NearestSpectrum(power=3)])
def test_a_whole_row_with_a_grid_on_raw_windows(rig, method):
    row = {"method": method, "grid": {"power": np.array([1, 2])}, "select": "all"}
    table = run(rig, methods={"Mine": row, "Two": NearestSpectrum(2)}, only=["Mine", "Two"])
    by_method = table.groupby("method")["accuracy"].apply(list)
    assert by_method["Mine (power=1)"] != by_method["Mine (power=2)"] == by_method["Two"]


def test_check_method_gives_raw_windows_to_a_class_that_takes_them():
    check_method(NearestSpectrum())


@pytest.mark.filterwarnings("ignore:components")
def test_a_whole_number_for_a_float_setting_conforms():
    check_method(TCA(ridge=1))


def test_settings_may_be_lists_or_have_numpy_keys(rig):
    @dataclass(kw_only=True, eq=False)
    class Listed(NoAdaptation):
        layers: list[int] = field(default_factory=list)

    weights = {np.int64(0): np.float32(2), (1, 2): np.arange(2)}
    mine = {"Listed": Listed(layers=[8, 4]), "Keys": NearestSpectrum(weights=weights)}
    table = run(
        rig | {"sampling": {"A": {np.str_("healthy"): np.int64(9), "others": 5}, "B": 5}},
        methods=mine,
    )
    by_method = table.groupby("method")["accuracy"].apply(list)
    assert by_method["Listed"] == by_method["None"]


def test_estimators_are_scikit_learns():
    method = TCA(components=2)
    assert isinstance(method, BaseEstimator)
    with pytest.raises(NotFittedError):
        method.predict(X)
    check_is_fitted(method.fit(X, LABELS, X))


def test_the_domain_of_a_transform_is_checked():
    method = NoAdaptation(scaling="domain").fit(X, LABELS, X + 1)
    assert np.allclose(method.transform(X, domain="Source").mean(axis=0), 0)
    with pytest.raises(faultda.InputError, match="unknown domain 'train'"):
        method.transform(X, domain="train")


def test_a_gpu_has_one_user_at_a_time(rig):
    class OnGpu(NearestSpectrum):
        device = "cuda"

        def fit(self, *arrays):
            Path("gpu").mkdir()  # fails if another fit holds it
            time.sleep(0.05)
            Path("gpu").rmdir()
            return super().fit(*arrays)

    both = {"GPU": OnGpu(), "CPU": NearestSpectrum()}
    table = run(rig, methods=both, only=list(both), jobs=2).set_index("method")
    assert scores(table.loc["GPU"]) == scores(table.loc["CPU"])
