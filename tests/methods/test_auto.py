import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from rigs import run
from scipy.linalg import fractional_matrix_power

import faultda
from faultda.config import load_config
from faultda.core.context import UNKNOWN, Context
from faultda.features import Bands, Envelope, Orders, Windows
from faultda.features.power import band_means, fixed_band_means
from faultda.methods import Auto
from faultda.methods.auto.speeds import speed_numbers
from faultda.methods.auto.whitening import Mahalanobis, Whitener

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


def clouds(means, labels, seed=0, noise=0.3):
    return means[labels] + noise * np.random.default_rng(seed).normal(size=means[labels].shape)


MEANS, FOUR = np.random.default_rng(1).normal(size=(6, 60)), np.arange(120) % 4


def test_a_block_that_does_not_carry_over_is_outvoted():
    blocks, scrambled = np.repeat([0, 1, 2], 20), MEANS.copy()
    scrambled[:, 20:] = np.random.default_rng(2).normal(size=(6, 40))
    target = clouds(scrambled, FOUR, 1)
    auto = Auto().fit(clouds(MEANS, FOUR), FOUR, target, Context(blocks=blocks))
    assert np.all(auto.predict(target) == FOUR)


def test_moved_resonances_are_followed_only_in_bands():
    def spectra(stretch):
        peaks = stretch * np.array([[60], [66], [72], [78]])
        return sum(
            np.exp(-((np.arange(128) - share * peaks) ** 2) / 8) for share in (1, 1.4)
        ) + 3 * (np.exp(-((np.arange(128) - stretch * 40) ** 2) / 8))

    source, target = clouds(spectra(1), FOUR, 0, 0.1), clouds(spectra(1.1), FOUR % 2, 1, 0.1)
    hits = [
        np.mean(Auto().fit(source, FOUR, target, context).predict(target) == FOUR % 2)
        for context in (Context(block_steps=(Bands,)), Context(block_steps=(Envelope,)))
    ]
    assert hits[0] == 1 and hits[1] < 0.6


def test_one_class_at_several_conditions_keeps_one_name():
    conditions = MEANS[2] + 0.4 * np.random.default_rng(2).normal(size=(3, 60))
    target = clouds(conditions, np.arange(90) % 3, 1)
    assert np.all(Auto().fit(clouds(MEANS, FOUR), FOUR, target).predict(target) == 2)


@pytest.mark.parametrize("reject", [False, True])
@pytest.mark.parametrize("present", [[1, 1], [1, 1, 2]])
@pytest.mark.parametrize("labels", [[0, 1, 2], [5, 3, 4]])
def test_the_weaker_of_two_bearings_with_one_fault_is_not_called_healthy(labels, present, reject):
    labels, blocks, three = np.array(labels), np.repeat([0, 1, 2], 20), np.arange(120) % 3
    bearings = MEANS[present] + 0.3 * MEANS[3:][: len(present)] * (blocks > 0)
    rows = np.arange(120) % len(present)
    bearings[0, :20] = 0.4 * MEANS[1, :20] + 0.6 * MEANS[0, :20]  # its impacts are faint
    target, context = clouds(bearings, rows, 1), Context(blocks=blocks, healthy=(labels[0],))
    auto = Auto(reject=reject).fit(clouds(MEANS, three), labels[three], target, context)
    assert np.all(auto.predict(target) == labels[present][rows])


def test_a_healthy_group_that_has_come_to_look_faulty_is_named_by_its_differences():
    target = clouds(MEANS + 0.8 * (MEANS[1] - MEANS[0]), FOUR, 1)
    auto = Auto().fit(clouds(MEANS, FOUR), FOUR, target, Context(healthy=(0,)))
    assert np.all(auto.predict(target) == FOUR)


@pytest.mark.parametrize("reject", [False, True])
@pytest.mark.parametrize("present", [[0], [0, 2], [1, 3], [0, 1, 2, 3]])
def test_a_class_that_looks_different_at_each_speed_keeps_its_name(present, reject):
    truth, fast = np.tile(np.repeat(present, 20), 2), np.repeat([0, 1], 20 * len(present))
    at_speeds = MEANS[truth] + 0.3 * (fast[:, None] * (MEANS[3] - MEANS[0]) + MEANS[4 + fast])
    target, later = (clouds(at_speeds, np.arange(len(truth)), seed) for seed in (1, 2))
    rpm = np.append(np.full(120, 1500), np.where(fast, 1800, 1200) + truth)
    auto = Auto(reject=reject).fit(clouds(MEANS, FOUR), FOUR, target, Context(rpm=rpm))
    assert np.all(auto.predict(target) == truth)
    assert np.mean(auto.predict(later) == truth) >= 0.95
    assert_allclose(auto.predict_proba(later).sum(axis=1), 1, rtol=1e-5)
    assert auto.transform(later).shape == (len(truth), 3)


def test_bearings_that_the_source_has_seen_keep_their_class_though_another_is_vacant():
    bearings = np.vstack([MEANS[:3], 0.5 * MEANS[1] + 0.5 * MEANS[2] + 0.3 * MEANS[3]])
    labels, present = np.array([0, 1, 2, 1]), np.array([0, 1, 3])[np.arange(120) % 3]
    taught = np.repeat(range(4), 30)
    target = clouds(bearings, present, 1)
    auto = Auto().fit(clouds(bearings, taught), labels[taught], target)
    assert np.all(auto.predict(target) == labels[present])


def test_speeds_are_told_apart_at_gaps():
    assert speed_numbers(np.array([1797, 600, 1730, 900, 610])).tolist() == [2, 0, 2, 1, 0]
    assert not speed_numbers(np.linspace(600, 3000, 100)).any()


def test_on_another_machine_chance_likenesses_do_not_outvote_the_block_that_fits():
    blocks, three = np.repeat(np.arange(5), 12), np.arange(120) % 3
    faint = 0.65 * MEANS[1] + 0.35 * MEANS[0]
    away = 5 * np.sign(MEANS[0] - MEANS[1])  # far from every class, and least so from the healthy
    machine = np.where(blocks == 4, faint, MEANS[0] + away)
    target, context = clouds(machine[None], np.zeros(40, int), 1), Context(blocks=blocks)
    assert np.all(Auto().fit(clouds(MEANS, three), three, target, context).predict(target) == 1)


def test_with_reject_a_faint_new_fault_beside_the_healthy_class_is_unknown():
    with_faint = np.vstack([MEANS[:4], MEANS[0] + 0.3 * MEANS[5]])
    truth = np.arange(200) % 5
    target = clouds(with_faint, truth, 1)
    auto = Auto(reject=True).fit(clouds(MEANS, FOUR), FOUR, target, Context(healthy=(0,)))
    assert np.mean(auto.predict(target) == np.where(truth < 4, truth, UNKNOWN)) >= 0.95


def test_one_faulty_window_among_healthy_ones_is_named():
    truth = np.append(np.zeros(80, int), 3)
    target = clouds(MEANS + 0.3, truth, 1)
    assert np.all(Auto().fit(clouds(MEANS, FOUR), FOUR, target).predict(target) == truth)


@pytest.mark.parametrize(("adapt", "floor"), [(True, 0.95), (False, 0.75)])
@pytest.mark.parametrize("present", [[0, 1, 2, 3], [0, 1, 2, 3, 4, 5], [0, 5], [4]])
def test_reject_answers_unknown_for_just_the_classes_that_the_source_lacks(adapt, floor, present):
    truth = np.repeat(present, 25)
    target = clouds(MEANS + 0.2, truth, 1)
    auto = Auto(adapt=adapt, reject=True).fit(clouds(MEANS, FOUR), FOUR, target)
    assert np.mean(auto.predict(target) == np.where(truth < 4, truth, UNKNOWN)) >= floor
    assert_allclose(auto.predict_proba(target).sum(axis=1), 1, rtol=1e-5)
    assert np.mean(auto.predict(clouds(-MEANS, FOUR)) == UNKNOWN) >= floor


def test_reject_allows_for_several_bearings_under_one_label():
    labels, truth = np.array([0, 1, 1, 1, 2, UNKNOWN]), np.arange(150) % 6
    source, target = clouds(MEANS, truth[truth < 5]), clouds(MEANS + 0.2, truth, 1)
    auto = Auto(reject=True).fit(source, labels[truth[truth < 5]], target)
    assert np.all(auto.predict(target) == labels[truth])


@pytest.mark.parametrize("seen", [40, 0])
def test_healthy_shots_vouch_for_a_machine_that_has_come_to_look_faulty(seen):
    moved = MEANS + 0.8 * (MEANS[1] - MEANS[0])
    source, target = clouds(MEANS, FOUR), clouds(moved, np.zeros(50, int), 1)
    shots, scored = target[:10], target[10:]
    assert np.all(Auto().fit(source, FOUR, scored[:seen]).predict(scored) == 1)
    auto = Auto().fit(
        np.vstack([source, shots]),
        np.append(FOUR, np.zeros(10, int)),
        scored[:seen],
        Context(shots=np.arange(130) >= 120),
    )
    assert np.all(auto.predict(scored) == 0)


def test_several_sources_show_which_changes_to_ignore():
    drift = MEANS[1] - MEANS[0] + MEANS[4]
    one, other, target = (clouds(MEANS + far * drift, FOUR, 3) for far in (0, -1, 1))
    pooled = Auto().fit(np.vstack([one, other]), np.tile(FOUR, 2), target[:0])
    alone = Auto().fit(one, FOUR, target[:0])
    assert np.mean(alone.predict(target) == FOUR) < np.mean(pooled.predict(target) == FOUR)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    sizes=st.lists(st.integers(1, 12), min_size=2, max_size=5),
    windows=st.integers(0, 30),
    features=st.integers(1, 40),
    noise=st.sampled_from([0, 0.01, 3]),
    level=st.sampled_from([1e-30, 1, 1e30]),
    shots=st.sampled_from([0, 0.3, 1]),
    reject=st.booleans(),
    pooled=st.sampled_from([0, 0.1, 0.5]),
)
def test_any_small_problem_gets_probabilities(
    sizes, windows, features, noise, level, shots, reject, pooled
):
    rng, means = np.random.default_rng(0), MEANS[:, :features]
    y = np.repeat(np.arange(len(sizes)), sizes)
    source, target = (
        level * clouds(means, rows, 1, noise) for rows in (y, rng.integers(6, size=30))
    )
    rpm = rng.choice([600, 1200], len(y) + windows, p=[1 - pooled, pooled])
    context = Context(shots=rng.random(len(y)) < shots, block_steps=(Bands,), rpm=rpm)
    auto = Auto(reject=reject).fit(source, y, target[:windows], context)
    odds, names = auto.predict_proba(target), auto.predict(target)
    assert_allclose(odds.sum(axis=1), 1, rtol=1e-5)
    assert np.all((names == odds.argmax(axis=1)) | (reject & (names == UNKNOWN)))


@pytest.mark.parametrize("rows", [5, 15, 100])
def test_both_measures_follow_from_the_shrunk_covariance(rows):
    residuals, blocks = np.random.default_rng(0).normal(size=(rows, 20)), np.zeros(20, int)
    residuals /= np.sqrt(np.mean(residuals**2, axis=0))
    covariance, identity = residuals.T @ residuals / rows, np.eye(20)
    root = fractional_matrix_power(0.4 * covariance + 0.6 * identity, -0.5)
    assert_allclose(Whitener(residuals, blocks)(identity), root, atol=1e-9)
    inverse = np.linalg.inv(0.1 * covariance + 0.9 * identity)
    measure = Mahalanobis(residuals, np.ones(20))
    assert_allclose(measure(identity) @ measure(identity).T, inverse, atol=1e-9)
    assert_allclose(measure.directions(measure(identity)), inverse, atol=1e-9)


def test_band_means_take_fractions_of_bins():
    values = np.array([[1.0, 2, 4, 8, 16]])
    assert_allclose(band_means(values, np.array([0.5, 1]), np.array([2.5, 2])), [[3, 3]])


def test_shared_edges_give_the_same_band_means():
    values, edges = np.random.default_rng(0).random((3, 50)), np.array([0.5, 0.9, 3.5, 7.25, 49.5])
    assert_allclose(
        fixed_band_means(values, edges), band_means(values, edges[:-1], edges[1:]), 1e-4
    )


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
        ("open_world/speeds_helical", 85),
    ],
)
def test_one_trial_on_the_real_recordings(real_data, config, floor):
    scores = averages(config)
    assert scores["Auto"] >= max(floor, scores[ROWS[1]])


def test_heavy_noise_does_not_merge_the_classes(real_data):
    table = run("cwru_noise", only=ROWS, trials=1, tasks=["A->C"])
    scores = table.pivot_table("balanced_accuracy", "domains.C.snr_db", "method")
    assert (scores["Auto"] >= scores[ROWS[1]]).all()


def test_with_reject_a_healthy_gearbox_at_another_load_is_not_called_faulty(real_data):
    config = load_config("gear_mostly_healthy").raw
    config["methods"] = {"Auto": {"method": "auto", "reject": True}}
    run(config, trials=2, tasks=["30Hz->healthy low load", "50Hz->healthy low load"], name="low")
    names = faultda.read_results("results/low", predictions=True)["predicted"].explode()
    assert names.isin(["spur_1", "unknown"]).mean() >= 0.95


def pooled_cwru(counts):
    sizes = [0, 7, 14, 21]
    return {
        "dataset": {"name": "cwru", "label": "fault"},
        "window": 4096,
        "classes": ["normal", "inner", "outer", "ball"],
        "domains": {"A": {"size": sizes, "load": 0}, "B": {"size": sizes, "load": [1, 3]}},
        "sampling": {"A": 48, "B": counts},
        "methods": {"Auto": "auto"},
        "tasks": ["A->B"],
    }


def test_pooled_faulty_bearings_are_not_called_healthy(real_data):
    assert run(pooled_cwru([0, 48, 48, 0]), trials=3)["missed_faults"].max() == 0


def test_a_healthy_motor_at_two_loads_takes_no_vacant_name(real_data):
    assert run(pooled_cwru([48, 48, 0, 0]), trials=3)["false_alarms"].max() == 0


def test_a_gearbox_at_two_speeds_with_half_its_cases_missing(real_data):
    gear = {"load": "high", "repeat": 1}
    config = {
        "dataset": "gear",
        "window": 4096,
        "classes": ["spur_1", "spur_2", "spur_3", "spur_4"],
        "domains": {"A": gear | {"speed": 40}, "B": gear | {"speed": [30, 50]}},
        "sampling": {"A": 48, "B": [48, 48, 0, 0]},
        "methods": {"Auto": "auto"},
        "tasks": ["A->B"],
    }
    assert run(config, trials=2)["accuracy"].min() >= 95


def test_healthy_shots_draw_no_fault_to_them(real_data):
    assert run("open_world/healthy_shots", only=["Auto"], trials=3)["missed_faults"].max() < 2


def test_both_gear_channels(real_data):
    config = load_config("gear_imbalanced").raw
    config["dataset"] = {"name": "gear", "channel": ["input", "output"]}
    assert averages(config, tasks=["A->B"])["Auto"] >= 90
