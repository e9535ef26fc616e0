import pickle
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from machines import ORDERS, machine, ringing, shaft_turns, strikes, without_fault

from faultda.core.errors import InputError
from faultda.data.bearings import PARTS, bearing_orders
from faultda.data.builtin import builtin_catalog
from faultda.data.signals import load_signals
from faultda.features.bearing import Pulses, Reference, find_evidence, healthy_reference
from faultda.features.bearing.survey import survey_of

RATE = 12_000
SHALLOW = 0.33  # a size of fault that the bearing alone does not name


def evidence(samples, rpm=1800, healthy=None):
    return find_evidence(samples, RATE, rpm, ORDERS, healthy)


def reference(count=5, seconds=4, rpm=1800, rate_hz=RATE, **fault):
    recordings = (
        machine(seed=100 + n, seconds=seconds, rpm=rpm, rate_hz=rate_hz, **fault)
        for n in range(count)
    )
    return healthy_reference((samples, rate_hz, rpm) for samples in recordings)


@pytest.mark.parametrize("error", [0.97, 1, 1.03])
@pytest.mark.parametrize("part", PARTS)
def test_each_part_is_named_and_the_speed_found(part, error):
    found = evidence(machine(part), 1800 * error)
    assert (found.part, found.speed_found, found.suspect) == (part, True, True)
    assert found.rpm == pytest.approx(1800, rel=0.002)
    assert found.spectrum.orders[part] == pytest.approx(ORDERS[part], rel=0.01)
    assert found.band_hz[0] < 3100 < found.band_hz[1]


def test_the_reason_can_be_checked_against_the_spectrum():
    found = evidence(machine("outer", size=2))
    assert found.reason.startswith("outer race: 4 harmonics of 107.")
    assert found.reason.endswith(f"{found.strength_db:.0f} dB over the floor, at 1800 rpm (found)")
    depths, top = found.spectrum.depths, found.spectrum.highest_order
    assert depths.argmax() / len(depths) * top == pytest.approx(3.585, abs=0.05)
    assert "sidebands" in evidence(machine("inner", size=2)).reason


def test_depth_is_that_of_the_modulation():
    time = np.arange(8 * RATE) / RATE
    carrier = np.random.default_rng(0).normal(size=len(time))
    survey = survey_of(carrier * (1 + 0.3 * np.cos(2 * np.pi * 111 * time)), RATE, 1800, 10)
    assert survey.spectra.depths(np.array(0), np.array(3.7)) == pytest.approx(0.3, rel=0.07)


@pytest.mark.parametrize("seconds", [1, 20])
def test_strikes_without_any_slip_are_named(seconds):
    since = np.arange(seconds * RATE) / RATE % (60 / 1800 / ORDERS["outer"])
    rings = 5 * np.exp(-700 * since) * np.sin(2 * np.pi * 3000 * since)
    assert evidence(machine(seconds=seconds) + rings).part == "outer"


def test_a_ball_that_strikes_in_bursts_is_named():
    rng, count = np.random.default_rng(0), 10 * RATE
    force, gap = np.zeros(count + RATE), RATE / 30 / ORDERS["ball"]
    for start in rng.uniform(0, count, 60):
        force[(start + gap * np.arange(4)).astype(int)] += 1
    found = evidence(machine(seconds=10) + ringing(force[:count], RATE, 3100))
    assert found.part == "ball"
    assert "bursts of strikes at 141." in found.reason


def test_a_ball_that_marks_only_one_race_is_named():
    turns, rng = shaft_turns(1800, 2 * RATE, RATE), np.random.default_rng(0)
    force = strikes(turns, ORDERS["ball"] / 2, rng, ORDERS["cage"], slip=0.003)
    assert evidence(machine() + 2 * ringing(force, RATE, 3100)).part == "ball"


@pytest.mark.parametrize("part", ["inner", "outer"])
def test_orders_that_are_nearly_whole_are_told_from_the_shaft(part):
    orders = bearing_orders("6203")
    found = find_evidence(machine(part, size=2, orders=orders), RATE, 1770, orders)
    assert found.part == part
    assert found.rpm == pytest.approx(1800, rel=0.002)


@pytest.mark.parametrize("slip", [0.994, 1, 1.006])
@pytest.mark.parametrize("part", ["outer", "ball"])
def test_parts_of_nearly_one_order_are_told_apart_by_sidebands(part, slip):
    orders = bearing_orders("N204")
    samples = machine(part, size=2, orders=orders | {part: slip * orders[part]})
    assert find_evidence(samples, RATE, 1800, orders).part == part


@pytest.mark.parametrize(("order", "rpm"), [(3, 1800), (100 / 28, 1680), (5.415 / 4, 1800)])
def test_knocks_of_blades_the_mains_or_another_shaft_are_no_fault(order, rpm):
    force = strikes(shaft_turns(rpm, 4 * RATE, RATE), order, np.random.default_rng(0), slip=0)
    samples = machine(seconds=4, rpm=rpm) + 2 * ringing(force, RATE, 3100)
    for bearing in ("6203", "6205"):
        assert not find_evidence(samples, RATE, rpm, bearing_orders(bearing)).suspect


@pytest.mark.parametrize(("seconds", "cases"), [(1, 150), (5, 30), (60, 2)])
def test_noise_hum_gears_and_shaft_raise_at_most_one_alarm_in_a_hundred(seconds, cases):
    alarms = sum(find_evidence(*without_fault(seed, seconds)).suspect for seed in range(cases))
    assert alarms <= cases / 100


@pytest.mark.parametrize("part", ["inner", "outer"])
def test_a_shallow_fault_shows_only_against_healthy_recordings(part):
    samples = machine(part, seconds=8, size=SHALLOW)
    alone = evidence(samples)
    assert (alone.part, alone.suspect) == (None, False)
    assert "faintly" in alone.reason
    assert evidence(samples, healthy=reference(seconds=8)).part == part


def test_lines_that_the_healthy_machine_shows_count_only_once_they_grow():
    healthy = reference(part="outer", size=0.6)
    assert evidence(machine("outer", size=0.6)).part == "outer"
    assert not evidence(machine("outer", size=0.6), healthy=healthy).suspect
    grown = [evidence(machine("outer", size=size), healthy=healthy) for size in (2, 4, 8)]
    assert [found.part for found in grown] == ["outer"] * 3
    assert np.diff([found.severity_db for found in grown]) == pytest.approx([7, 7], abs=2)


def test_a_stored_reference_serves_another_speed_and_rate(tmp_path):
    np.savez(tmp_path / "healthy.npz", **reference(2, rpm=1650, rate_hz=25_600)._asdict())
    healthy = Reference(**np.load(tmp_path / "healthy.npz"))
    assert not evidence(machine(), healthy=healthy).suspect
    found = evidence(machine("inner"), healthy=healthy)
    assert found.part == "inner"
    assert found.spectrum.healthy.max() < found.spectrum.depths.max() / 2


def test_a_reference_from_a_far_other_speed_lowers_no_bar():
    samples = machine("outer", seconds=8, size=SHALLOW)
    assert not evidence(samples, healthy=reference(2, seconds=8, rpm=900)).suspect


def test_the_channel_that_shows_the_fault_is_used():
    both = np.array([machine(seed=1), machine("ball")])
    assert (evidence(both).part, evidence(both).channel) == ("ball", 1)
    with pytest.raises(InputError, match="channels"):
        evidence(both, healthy=reference(1))


@pytest.mark.parametrize("per_turn", [1, 10])
@pytest.mark.parametrize("part", [None, "inner", "outer"])
def test_a_run_up_is_followed_by_its_tachometer(part, per_turn):
    samples = machine(part, seconds=4, rpm=(900, 2700))
    angle = 2 * np.pi * per_turn * shaft_turns((900, 2700), len(samples), RATE)
    tachometer = np.sin(angle) + np.random.default_rng(0).normal(0, 0.05, len(samples))
    found = evidence(samples, Pulses.from_tachometer(tachometer, RATE, per_turn))
    assert found.part == part
    assert "(tracked)" in found.reason
    assert not evidence(samples).suspect


@pytest.mark.parametrize("speed", [1800, Pulses(np.arange(600) / 30)], ids=["rpm", "pulses"])
def test_a_long_recording_is_judged_by_its_worst_stretch(speed, monkeypatch):
    monkeypatch.setattr("faultda.features.bearing.survey._STRETCH_SAMPLES", 0)
    samples = np.r_[machine(seconds=16), machine("outer", seconds=4, size=0.5)]
    assert evidence(samples, speed).part == "outer"
    monkeypatch.undo()
    assert evidence(samples, speed).part is None


@pytest.mark.parametrize(
    ("times", "message"),
    [
        ([0, 1], "3 pulses"),
        ([0, 2, 1], "later than"),
        ([0, 1, np.nan], "finite"),
        ([0, 1, 2, 4, 5], "lost or doubled"),
    ],
)
def test_impossible_pulses_are_refused(times, message):
    with pytest.raises(InputError, match=message):
        Pulses(times)


@pytest.mark.parametrize(
    ("samples", "rpm", "why"),
    [(np.ones(RATE), 1800, "constant"), (machine()[:900], 1800, "turns"), ([], 1800, "turns")],
)
def test_a_recording_that_can_show_nothing_says_why(samples, rpm, why):
    found = evidence(samples, rpm)
    assert found.part is None
    assert why in found.reason


@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_the_unit_and_an_offset_change_nothing(scale):
    samples = machine("outer")
    assert evidence((samples + 1000) * scale).reason == evidence(samples).reason


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.integers(0, 6000),
    st.floats(1, 1e5),
    st.floats(2, 2000),
    st.dictionaries(st.sampled_from(PARTS), st.floats(0.01, 1000), min_size=1),
    st.sampled_from(["noise", "tone", "spike", "counts"]),
)
def test_any_recording_gets_an_answer(count, rate_hz, samples_a_turn, orders, kind):
    noise, rpm = np.random.default_rng(0).normal(size=count), 60 * rate_hz / samples_a_turn
    samples = {
        "noise": noise,
        "tone": np.sin(np.arange(count) / 3),
        "spike": np.arange(count) == count // 2,
        "counts": noise.astype(np.int16),
    }[kind]
    found = find_evidence(samples, rate_hz, rpm, orders)
    assert pickle.loads(pickle.dumps(found)).reason
    if found.spectrum:
        assert np.isfinite([found.severity_db, *found.spectrum.depths]).all()
        healthy = healthy_reference([(samples, rate_hz, rpm)], orders)
        assert not find_evidence(samples, rate_hz, rpm, orders, healthy).suspect


def test_it_loads_none_of_the_slow_libraries():
    slow = "{'sklearn', 'pandas', 'scipy.signal', 'scipy.stats'}"
    code = f"import sys, faultda.features.bearing; sys.exit(bool({slow} & set(sys.modules)))"
    assert subprocess.call([sys.executable, "-c", code]) == 0


def test_real_rigs_from_the_bearing_alone(real_data):
    named = Counter()
    for name in ("cwru-extended", "sqi-mfs"):
        listed = builtin_catalog(name, real_data).recordings
        chosen = [r.with_channels(()) for r in listed if r.fault_orders and r.label != "normal"]
        for recording, signal in load_signals(chosen, lambda notice: None).items():
            orders = recording.fault_orders
            part = find_evidence(signal.samples, signal.rate_hz, recording.rpm, orders).part
            named[part and ("right" if part == recording.columns["fault"] else "wrong")] += 1
    assert named["right"] >= 92
    assert named["wrong"] == 0
