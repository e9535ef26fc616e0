"""Recordings that cannot be taken as they come."""

import numpy as np
import pytest
from diagnosis.machines import RATE_HZ, record
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from faultda.data.signals import Signal
from faultda.diagnosis.checks import clipped_share
from faultda.diagnosis.examiner import Examiner
from faultda.diagnosis.steadiness import speed_change
from faultda.features.profile import means_between

HISS = np.random.default_rng(0).normal(0, 1e-3, 2 * RATE_HZ)


@pytest.mark.parametrize("rest", [HISS, 0 * HISS])
@pytest.mark.parametrize("label", ["normal", "outer"])
def test_the_running_part_is_judged(labelled, verdict, label, rest):
    for samples in (np.r_[record(label, seconds=1.5), rest], np.r_[rest, record(label), rest]):
        row = verdict(labelled, samples)
        assert row.label == label
        assert "left out as idle" in row.reason


@pytest.mark.parametrize(
    "samples", [HISS, np.r_[record("outer")[:1500], HISS], np.sign(HISS) * 1e-3, HISS.round(3)]
)
def test_a_machine_at_rest_is_idle(healthy_only, verdict, samples):
    row = verdict(healthy_only, samples, bearing="6203")
    assert (row.status, row.condition, row.part) == ("idle", "undecided", "")


@pytest.mark.parametrize("value", [0, 20])
def test_a_dropout_or_a_glitch_is_no_fault(healthy_only, verdict, value):
    samples = record("normal")
    samples[20_000 : 20_000 + (1 if value else 300)] = value
    assert verdict(healthy_only, samples).condition == ("undecided" if value else "healthy")


@pytest.mark.parametrize("strength", [1, 10, 100])
@pytest.mark.parametrize("share", [0.05, 0.12, 0.3])
def test_a_fault_that_starts_late_is_neither_healthy_nor_idle(
    healthy_only, verdict, share, strength
):
    samples, start = record("normal", seconds=2), int((1 - share) * 2 * RATE_HZ)
    fault = record("outer", seconds=2, strength=3 * strength)
    samples[start:] += (fault - record("outer", seconds=2, strength=0))[start:]
    row = verdict(healthy_only, samples)
    assert row.condition != "healthy"
    assert row.status != "idle"


@pytest.mark.parametrize("label", ["normal", "inner", "outer"])
def test_a_ramp_is_unsteady(labelled, verdict, label):
    row = verdict(labelled, record(label, (900, 2100)))
    assert (row.status, row.condition, row.label) == ("unsteady", "undecided", "unknown")
    assert speed_change(record(label, (1490, 1510)), RATE_HZ, 1500) == 0


@pytest.mark.parametrize("gain", [100, 9.81, 0.01])
def test_a_level_far_outside_training_is_not_healthy(labelled, healthy_only, verdict, gain):
    for model in (labelled, healthy_only):
        row = verdict(model, gain * record("normal"))
        assert (row.label, row.condition, row.status) == ("unknown", "undecided", "unfamiliar")
        assert f"{abs(20 * np.log10(gain)):.0f} dB" in row.reason


def test_a_stated_unit_is_converted(labelled, verdict):
    assert verdict(labelled, 9.81 * record("normal"), unit="m/s2").condition == "healthy"


@pytest.mark.parametrize(
    ("options", "hint"),
    [({"rate_hz": 12}, "kHz"), ({"rate_hz": 12, "rpm": None}, "kHz"), ({"rpm": 25}, "not Hz")],
)
def test_a_rate_or_speed_that_cannot_be_right(labelled, verdict, options, hint):
    row = verdict(labelled, record("outer"), **options)
    assert (row.label, row.status) == ("unknown", "unfamiliar")
    assert hint in row.reason


def test_a_clipped_recording_is_never_healthy(healthy_only, verdict):
    samples = record("normal")
    row = verdict(healthy_only, samples.clip(-2 * samples.std(), 2 * samples.std()))
    assert (row.status, row.condition) == ("clipped", "undecided")
    coarse, tone = (samples * 8 / samples.std()).round(), np.sin(np.arange(36_000) / 7.3)
    assert clipped_share(np.array([samples, coarse, (tone * 2000).round()])) == 0


def test_a_clip_of_a_turn_or_two_cannot_show_health(healthy_only, verdict):
    assert verdict(healthy_only, record("normal")[:800]).condition == "undecided"
    assert verdict(healthy_only, record("normal")[:3000]).condition == "healthy"


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    length=st.integers(256, 15_000),
    rate_hz=st.sampled_from([30, 1500, 1600, 5000, 12_000, 97_656.25, 1e6]),
    rpm=st.sampled_from([None, 1, 200, 1500, 11_000, 1e5]),
    scale=st.sampled_from([1e-25, 1, 1e25]),
    kind=st.sampled_from(["noise", "tone", "spikes", "drift"]),
    pieces=st.sampled_from([1, 2, 100]),
)
def test_no_odd_signal_is_healthy_or_breaks_a_verdict(
    labelled, length, rate_hz, rpm, scale, kind, pieces
):
    noise, steps = np.random.default_rng(length).normal(size=length), np.arange(length)
    shapes = {"noise": noise, "tone": np.sin(steps), "spikes": noise * (steps % 97 == 0)}
    samples = scale * shapes.get(kind, noise.cumsum())
    breaks = tuple(length * piece // pieces for piece in range(1, pieces))
    signal, examiner = Signal(samples[None].astype("f4"), rate_hz, breaks), Examiner(labelled)
    with np.errstate(all="raise", under="ignore"):
        found = examiner.concluded(examiner.examined(signal, rpm, {}))
    assert found.condition != "healthy"
    assert found.reason
    assert "nan" not in found.reason.split()


@given(st.lists(st.integers(0, 40), min_size=2, max_size=9, unique=True))
def test_band_means_are_those_of_the_finely_cut_values(quarters):
    rows, edges = np.random.default_rng(0).normal(size=(2, 10)), np.sort(quarters)
    pieces = np.split(np.repeat(rows, 4, axis=1), edges, axis=1)[1:-1]
    expected = np.transpose([piece.mean(axis=1) for piece in pieces])
    assert np.allclose(means_between(rows, edges / 4), expected)
