import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from rigs import run, samplers, samples_used, tone
from scipy.signal import lfilter, resample_poly

import faultda
from faultda import InputError
from faultda.data.catalog import Recording
from faultda.data.signals import Signal
from faultda.methods import METHODS
from faultda.protocols.copies import find_copies
from faultda.protocols.draw import Design, TaskSampler
from faultda.protocols.protocol import Protocol
from faultda.protocols.stretches import Pool
from faultda.protocols.tasks import Domain, Task


def sides(sampler, trial=1):
    draw = sampler.draw(trial)
    return np.split(draw.windows.samples[:, 0], [len(draw.y_source)])


def edit_manifest(old, new):
    Path("rig.csv").write_text(Path("rig.csv").read_text().replace(old, new))


def test_counts_follow_the_sampling_and_the_target_is_shuffled(rig):
    draw = samplers(rig)[0].draw(1)
    assert list(np.bincount(draw.y_source)) == [20, 10, 5]
    assert list(np.bincount(draw.y_target)) == [12, 12, 12]
    assert np.count_nonzero(np.diff(draw.y_target)) > 12


def test_a_draw_depends_on_the_seed_and_the_trial(rig):
    [sampler], [reseeded] = samplers(rig), samplers(rig | {"seed": 1})
    assert_array_equal(sides(sampler, 2)[1], sides(samplers(rig)[0], 2)[1])
    assert not np.array_equal(sides(sampler, 1)[1], sides(sampler, 2)[1])
    assert not np.array_equal(sides(sampler)[1], sides(reseeded)[1])


def test_changing_the_targets_labels_changes_no_prediction(rig):
    methods = {name: {"method": name} for name in METHODS if name not in ("cnn", "envelope")}
    config = rig | {"methods": methods, "tasks": ["A->B"], "trials": 1}
    config["methods"]["search"] = {"method": "tca", "grid": {"components": [1, 3, 9]}}
    run(config, name="true")
    edit_manifest("inner_1.npy,inner", "inner_1.npy,outer")
    edit_manifest("outer_1.npy,outer", "outer_1.npy,inner")
    run(config, name="swapped")
    true, swapped = (faultda.read_results(f"results/{name}", True) for name in ("true", "swapped"))
    assert list(true["predicted"]) == list(swapped["predicted"])
    assert true["truth"][0] != swapped["truth"][0]


COPIES = {
    "whole": lambda x: np.savetxt("copy.txt", x),
    "trimmed": lambda x: np.savetxt("copy.txt", x[1001:7003]),
    "rounded": lambda x: np.savetxt("copy.txt", x / 100, fmt="%.3f"),
    "trimmed, rounded and rescaled": lambda x: np.savetxt(
        "copy.txt", 9.81 * x[777:] + 5, fmt="%.3f"
    ),
    "inverted": lambda x: np.savetxt("copy.txt", -x[500:]),
    "continued": lambda x: np.savetxt("copy.txt", np.r_[x[6000:], tone("inner", 9)]),
}


@pytest.mark.parametrize("how", ["one domain", "two domains", *COPIES])
def test_source_and_target_never_share_a_sample(rig, how):
    rig["sampling"] = {"A": 25, "B": 60}
    if how == "one domain":
        rig["tasks"] = ["B->B"]
    elif how == "two domains":
        rig["domains"]["B"] = {"load": 0}
    else:
        COPIES[how](tone("inner", 0))
        edit_manifest("inner_1.npy", "copy.txt")
    [sampler] = samplers(rig)
    original = tone("inner", int(how == "one domain"))
    for trial in (1, 2):
        source, target = (samples_used(side, original) for side in sides(sampler, trial))
        assert source and target
        assert not source & target


@pytest.mark.parametrize(
    "order", [np.r_[:3000, 5000:8000], np.r_[4000:8000, :4000], np.r_[:8000, :8000]]
)
def test_a_spliced_copy_is_refused(rig, order):
    np.save("inner_1.npy", tone("inner", 0)[order])
    with pytest.raises(InputError, match="same samples in another order"):
        samplers(rig)


def test_a_copy_is_found_in_any_channel():
    first, second, third = (tone(label, 0) for label in ("healthy", "inner", "outer"))
    channels = {"a": [first, second], "b": [third[500:], second[500:]], "c": [second, first]}
    signals = {Recording(n, Path(n), "x", 1): Signal(np.array(x), 1) for n, x in channels.items()}
    assert [*Pool(signals, 1).places(signals).values()] == [(0, 0), (0, 500), (0, 0)]


def test_a_copy_at_another_rate_is_found(rig):
    np.save("fast.npy", resample_poly(lowpassed := lfilter([1, 2, 1], 1, tone("inner", 0)), 2, 1))
    np.save("inner_0.npy", lowpassed)
    edit_manifest("inner_1.npy,inner,8000", "fast.npy,inner,16000")
    assert "inner_0.npy and fast.npy are one recording" in samplers(rig)[0].notices[0]


@given(st.integers(0, 99), st.integers(0, 3000), st.integers(600, 3000), st.floats(0.02, 50))
def test_any_excerpt_is_placed_and_a_stranger_is_not(seed, start, length, gain):
    first, stranger = lfilter(
        [1], [1, -1.2, 0.8], np.random.default_rng(seed).normal(size=(2, 6000))
    )
    excerpt = np.round(gain * first[start : start + length], 3)
    assert find_copies([first, stranger, excerpt]) == [(0, 2, start)]


def test_recordings_of_one_tone_are_not_copies():
    noises = np.random.default_rng(0).normal(size=(6, 20_000))
    assert find_copies(list(np.sin(np.arange(20_000) * 0.7) + 0.05 * noises)) == []


def test_no_window_spans_a_break():
    recording = Recording("r", Path("r"), "a", 100)
    pool = Pool({recording: Signal(np.arange(1000.0)[None], 100, breaks=(300, 330))}, 100)
    domain = Domain("A", None, {"a": (recording,)}, {"a": 9})
    design = Design(50, 100, ["a"], [], {"A": domain}, Protocol(), 0)
    sampler = TaskSampler(design, Task(("A",), "A"), [domain.counts] * 2, pool)
    for window in sampler.draw(1).windows.samples[:, 0]:
        assert window[-1] < 300 or window[0] >= 330


def test_built_in_datasets_say_when_a_bearing_is_on_both_sides(real_data):
    assert "on both sides" in " ".join(samplers("cwru_imbalanced")[0].notices)
    assert "on both sides" not in " ".join(samplers("cwru_unseen_bearing")[0].notices)


def test_one_recording_under_two_labels_is_refused(rig):
    shutil.copy("inner_0.npy", "outer_0.npy")
    with pytest.raises(InputError, match="same recording under two labels"):
        samplers(rig)


@pytest.mark.parametrize("snr_db", [-4, 10])
def test_noise_has_the_stated_snr_and_touches_only_its_domain(rig, snr_db):
    clean, noisy = map(sides, samplers(rig | {"vary": {"domains.B.snr_db": [None, snr_db]}}))
    assert_array_equal(clean[0], noisy[0])
    measured = 10 * np.log10(np.mean(clean[1] ** 2) / np.mean((noisy[1] - clean[1]) ** 2))
    assert measured == pytest.approx(snr_db, abs=0.25)


@pytest.mark.parametrize("target_load", [0, 1])
def test_varying_the_sources_sampling_leaves_the_target_alone(rig, target_load):
    rig["domains"]["B"] = {"load": target_load}
    few, many = map(sides, samplers(rig | {"vary": {"sampling.A": [5, 45]}}))
    assert (len(few[0]), len(many[0])) == (15, 135)
    assert_array_equal(few[1], many[1])


def test_several_sources_keep_their_own_sampling(rig):
    rig["domains"]["C"], rig["sampling"]["C"] = {"load": 2}, 3
    draw = samplers(rig | {"tasks": ["A+B->C"]})[0].draw(1)
    assert list(np.bincount(draw.y_source)) == [32, 22, 17]


def test_a_domain_from_another_dataset_is_brought_to_the_lowest_rate(rig):
    rig["domains"]["B"] = {"dataset": "simulated", "load": 0}
    rig["classes"] = {"good": ["healthy", "normal"], "bad": ["inner", "inner_small", "inner_large"]}
    draw = samplers(rig | {"sampling": 8})[0].draw(1)
    assert draw.windows.rate_hz == 8000
    assert list(np.bincount(draw.y_target)) == [8, 8]


def test_the_run_says_what_flatters_or_dooms_a_score(rig):
    edit_manifest("rate_hz,load", "rate_hz,load,group")
    edit_manifest("inner,8000,0", "inner,8000,0,bearing 7")
    edit_manifest("inner,8000,1", "inner,8000,1,Bearing 7")
    notices = "\n".join(samplers(rig | {"sampling": {"A": [124, 5, 0], "B": 5}})[0].notices)
    assert "by up to 50% (healthy)" in notices
    assert "group bearing 7 is on both sides" in notices
    assert "source lacks the target's class outer" in notices


def test_a_recording_shorter_than_a_window_is_named(rig):
    np.save("outer_1.npy", tone("outer", 1, length=100))
    with pytest.raises(InputError, match=r"outer_1\.npy .*shorter than one window"):
        samplers(rig)
