import numpy as np
import pytest
from numpy.testing import assert_allclose
from rigs import run
from scipy.linalg import fractional_matrix_power

from faultda.features import Bands, Envelope, Orders, Windows
from faultda.features.power import band_means
from faultda.methods import Auto
from faultda.methods.auto.whitening import Precision, Whitener

ROWS = ["Auto", "Auto features only"]


def averages(config, metric="balanced_accuracy", **options):
    return run(config, only=ROWS, trials=1, **options).groupby("method")[metric].mean()


def simulated(target):
    return {
        "dataset": "simulated",
        "window": 2048,
        "domains": {"A": {"load": 0}, "B": {"load": 1}},
        "sampling": {"A": {"normal": 60, "others": 15}, "B": target},
        "methods": {ROWS[0]: "auto", ROWS[1]: {"method": "auto", "adapt": False}},
        "tasks": ["A->B"],
    }


@pytest.mark.parametrize("target", [20, {"normal": 40}, {"inner_large": 40}, [30, 0, 10, 0, 10, 0]])
def test_auto_names_whatever_classes_the_target_holds(target):
    accuracy = averages(simulated(target), "accuracy")
    assert accuracy["Auto"] >= max(95, accuracy[ROWS[1]] - 2)


def test_a_common_shift_that_misleads_single_windows_is_undone():
    rng = np.random.default_rng(0)
    means, y = rng.normal(size=(4, 40)), np.arange(120) % 4
    shift = 0.7 * (means[1] - means[0])
    source, target = (means[y] + 0.3 * rng.normal(size=(120, 40)) + moved for moved in (0, shift))
    adapted, plain = (Auto(adapt=adapt).fit(source, y, target) for adapt in (True, False))
    assert np.mean(plain.predict(target) == y) < 0.9
    assert np.all(adapted.predict(target) == y)
    assert_allclose(adapted.predict_proba(target).sum(axis=1), 1)


@pytest.mark.parametrize("rows", [10, 100])
def test_both_measures_follow_from_the_shrunk_covariance(rows):
    residuals, blocks = np.random.default_rng(0).normal(size=(rows, 20)), np.zeros(20, int)
    residuals /= np.sqrt(np.mean(residuals**2, axis=0))
    covariance, identity = residuals.T @ residuals / rows, np.eye(20)
    root = fractional_matrix_power(0.4 * covariance + 0.6 * identity, -0.5)
    assert_allclose(Whitener(residuals, blocks)(identity), root, atol=1e-9)
    inverse = np.linalg.inv(0.2 * covariance + 0.8 * identity)
    assert_allclose(Precision(residuals, blocks)(identity), inverse, atol=1e-9)


def test_band_means_take_fractions_of_bins():
    values = np.array([[1.0, 2, 4, 8, 16]])
    assert_allclose(band_means(values, np.array([0.5, 1]), np.array([2.5, 2])), [[3, 3]])


def test_bands_ignore_the_level():
    x = np.random.default_rng(0).normal(size=(3, 1000))
    assert_allclose(
        Bands().extract(Windows(1e-4 * x + 5, 1)), Bands().extract(Windows(x, 1)), atol=1e-3
    )


@pytest.mark.parametrize("rpm", [900, 1800])
def test_the_envelope_peaks_at_the_same_order_at_any_speed(rpm):
    phase = 2 * np.pi * 3.5 * rpm / 60 * np.arange(8192) / 12000
    x = np.random.default_rng(0).normal(size=(1, 8192)) * (1.2 + np.cos(phase))
    orders = {"inner": np.array([5.4]), "outer": np.array([3.5])}
    spectrum, peaks = Envelope().extract_blocks(Windows(x, 12000, np.array([rpm]), orders))
    assert (spectrum.argmax() + 2) / 4 == 3.5
    assert peaks[0, :6].argmax() == 3
    tones = Orders().extract(Windows(np.cos(phase)[None], 12000, np.array([rpm])))
    assert (tones.argmax() + 1) / 2 == 3.5
    assert Envelope().extract(Windows(x, 12000)).shape == (1, 0)


@pytest.mark.parametrize(
    ("config", "floor"),
    [
        ("cwru_imbalanced", 99.5),
        ("sqi_mfs_imbalanced", 97),
        ("gear_imbalanced", 94),
        ("gear_full", 90),
        ("cwru_unseen_bearing", 80),
    ],
)
def test_one_trial_on_the_real_recordings(real_data, config, floor):
    scores = averages(config)
    assert scores["Auto"] >= max(floor, scores[ROWS[1]])


def test_heavy_noise_does_not_merge_the_classes(real_data):
    table = run("cwru_noise", only=ROWS, trials=1, tasks=["A->C"])
    scores = table.pivot_table("balanced_accuracy", "domains.C.snr_db", "method")
    assert (scores["Auto"] >= scores[ROWS[1]]).all()


def test_both_gear_channels(real_data):
    from faultda.config import load_config

    config = load_config("gear_imbalanced").raw
    config["dataset"] = {"name": "gear", "channel": ["input", "output"]}
    assert averages(config, tasks=["A->B"])["Auto"] >= 90
