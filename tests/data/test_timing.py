"""Rates that files state, gaps in time axes, and resampling."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from readings import OTHER, TIME, X, assert_clean, commas, read, read_text, rows
from scipy.io import savemat
from scipy.signal import resample_poly

from faultda import InputError
from faultda.data.catalog import Recording
from faultda.data.clock import read_clock
from faultda.data.resampling import resample
from faultda.data.signals import Signal, load_signals, with_rates


@pytest.mark.parametrize(
    "line",
    [
        "Sample rate: 25600",
        "Sampling Frequency,25600,Hz",
        "Sample Rate (kHz);25,6",
        "# fs=25.6 kHz, rpm=1500",
        "Sample rate: 25,600 Hz",
        "SampleRate\t25.6 kS/s",
        "Abtastrate: 25600 Hz\nBaud rate: 9600",
        "采样频率：25600Hz",
        "Sample Interval,3.90625e-05",
        "dt = 39.0625 us",
        "Delta : 0.0000390625 sec.",
        "Sampling rate: 39.063 µs",
        "Sample rate (kHz): 25.600",
        "Sampling Freq. (S/s/ch): 25600",
        "Sample rate per channel: 25600",
        "Frequency Limit,2000\nSampling rate [Hz],25600",
        "Original sample rate: 48000\nSample rate: 25600",
        "Originally sampled at 48 kHz, resampled to 25.6 kHz",
        "Tacho sample rate: 500\nVibration data sample rate: 25600",
        "Recorded on pump 3 with a sample rate: 25600 (nominal)",
        "# end=fan 1797 rpm fs=25600 max=3.2",
        "Sample rate: 25600\nDecimation: 1",
        "Sample rate\n25600",
    ],
)
@pytest.mark.parametrize("body", ["accel\n" + rows(X), "tacho,accel\n" + rows(OTHER, X)])
def test_a_rate_in_the_header(line, body):
    assert_clean(read_text(f"{line}\n{body}", "accel"), rate_hz=25600)


@pytest.mark.parametrize(
    "line",
    [
        "Baud rate: 9600",
        "Frequency Limit,2000",
        "Sample time: 10:30:00",
        "fs: 24.9",
        "FS: 500 mV",
        "Sampling time: 0.6 s",
        "Sample rate: 1000\nSample rate: 2000",
        "Original sample rate: 48000",
        "Original accel sample rate: 48000",
        "Max. sample rate,48000",
        "Pre-decimation fs = 48000",
        "sample_rate_source: 48000",
        "Temperature sensor sample rate: 1000 Hz",
        "Sample rate: 48000 Hz (before decimation)",
        "Sample rate: 48000\nDecimation factor: 4",
        "Sample rate: 48000\nDownsampled to: 12000",
    ],
)
def test_other_numbers_are_not_taken_for_the_rate(line):
    with pytest.raises(InputError, match="states no sampling rate"):
        read_text(f"{line}\naccel\n" + rows(X))


@pytest.mark.parametrize(
    ("number", "rate_hz"),
    [("100,000", 1e5), ("250 000", 2.5e5), ("1,000,000", 1e6), ("500.000", 500)],
)
def test_marks_in_a_large_rate(number, rate_hz):
    assert read_text(f"Sample rate: {number} Hz\naccel\n" + rows(X)).rate_hz == rate_hz


def test_a_rising_temperature_is_no_clock():
    assert_clean(read_text("fs: 1000\ntemp,accel\n" + rows(25 + TIME / 2, X)))


@pytest.mark.parametrize(
    "header", ["Sample rate,500,2000", "Tacho sample rate: 500\nAccel sample rate: 2000"]
)
def test_each_channel_has_its_own_rate(header):
    text = f"{header}\ntacho,accel\n" + rows(OTHER, X)
    assert [read_text(text, name).rate_hz for name in ("tacho", "accel")] == [500, 2000]


def test_an_oscilloscope_states_its_step_under_a_name():
    header = "X,CH1,Start,Increment\nSequence,Volt,-0.006,1e-3\n"
    assert_clean(read_text(header + rows(range(600), X)))


@pytest.mark.parametrize(
    ("heading", "stamps"),
    [
        ("time", TIME + 12.5),
        ("Time (ms)", np.arange(600)),
        ("millis", np.arange(600)),
        ("TimeMs", np.arange(600)),
        ("Time [min]", TIME / 60),
        ("t_us", np.arange(600) * 1000),
        ("timestamp", 1.7e9 + TIME),
        ("timestamp", 1_700_000_000_000 + np.arange(600)),
        ("when", [f"2026-03-01T10:00:{t:06.3f}Z" for t in TIME]),
        ("Uhrzeit", [f"01.03.2026 10:00:{t:06.3f}" for t in TIME]),
        ("when", [f"14 Mar 2026 10:00:{t:06.3f}" for t in TIME]),
        ("Time", [f"{t:g} sec" for t in TIME]),
        ("time", np.linspace(0, 0.6, 600)),
        ("time", TIME.round(2)),
        ("rate", [1000] * 600),
    ],
)
def test_a_rate_from_a_column(heading, stamps):
    signal = read_text(f"{heading},accel\n" + rows(stamps, X))
    assert_clean(signal)
    assert signal.breaks == ()


STAMPS = [f"2026-03-14 10:00:{t:06.3f}" for t in TIME]


@pytest.mark.parametrize("sep", [",", ";", "\t"])
@pytest.mark.parametrize(
    ("units", "stamps", "footer"),
    [
        ("", STAMPS, "Total,3\n"),
        (",-\n", STAMPS, ""),
        ("", [stamp.replace("2026-03-14", "14 Mar 2026") for stamp in STAMPS], ""),
        ("", [f"{t:g} s" for t in TIME], ""),
    ],
    ids=["a total", "no units", "a month's name", "seconds"],
)
def test_timestamps_beside_whole_numbers(sep, units, stamps, footer):
    counts = (X * 1000).astype(int)
    text = f"Time,Accel X\n{units}{rows(stamps, counts)}{footer}".replace(",", sep)
    assert_clean(read_text(text, "Accel X"), counts, atol=1e-3)


@pytest.mark.parametrize(("cell", "cause"), [("", "empty"), ("about 3", "'about 3'")])
def test_a_first_row_with_a_timestamp_is_never_dropped(cell, cause):
    with pytest.raises(InputError, match=f"sample 1 is {cause}"):
        read_text("time,accel\n" + rows(STAMPS, [cell, *(X[1:] * 1000).astype(int)]))


@pytest.mark.parametrize(
    "variables",
    [
        {"x": X, "Fs": 1000},
        {"x": X, "dt": 1e-3},
        {"x": X, "t": TIME},
        {"x": X, "meta": {"SampFreq": 1000}},
        {"bearing": {"x": X, "sr": 1000, "rate": 25}},
        {"slow": {"y": OTHER, "fs": 500}, "fast": {"x": X, "fs": 1000}},
        {"slow": {"y": OTHER, "t": 2 * TIME}, "fast": {"x": X, "t": TIME}},
        {"Signal": {"x_values": {"increment": 1e-3}, "y_values": {"x": X}}},
        {"x": X, "y": OTHER, "fs_x": 1000, "fs_y": 500},
        {"x": X, "y": OTHER, "fs": 1000, "y_fs": 500},
        {"x": X, "t": TIME * 1000, "time_unit": "ms"},
    ],
)
def test_a_rate_from_a_variable(variables):
    savemat("x.mat", variables)
    assert_clean(read("x.mat", "x"))


@pytest.mark.parametrize(
    "variables",
    [
        {"slow": {"y": OTHER, "meta": {"fs": 500}}, "fast": {"x": X}},
        {"x": X, "tacho": OTHER, "fs_tacho": 500},
        {"x": X, "fs_orig": 48000},
        {"x": X, "original": {"fs": 48000}},
    ],
)
def test_the_rate_of_one_signal_is_not_that_of_another(variables):
    savemat("x.mat", variables)
    with pytest.raises(InputError, match="states no sampling rate"):
        read("x.mat", "x")


def test_a_rate_that_rests_on_an_assumption_is_never_silent():
    notices = []
    read_text("Time (s),a\n" + rows(TIME, X), notify=notices.append)
    assert notices == []
    read_text("time,a\n" + rows(TIME, X), notify=notices.append)
    load_signals(with_rates([Recording("x.csv", Path("x.csv"), "x", 0)], []), notices.append)
    assert notices == 2 * [
        "x.csv: the rate, 1000 Hz, is from its time column, read as seconds; check that."
    ]


def test_the_finer_of_two_time_axes_counts():
    clock = [f"10:00:{time:04.1f}" for time in TIME * 1.1]
    assert_clean(read_text("Time (s),Clock,a\n" + rows(TIME, clock, X)))


def test_two_rates_in_one_file_are_not_chosen_between():
    text = "Sample rate: 2000\nTime (s),accel\n" + rows(TIME, X)
    with pytest.raises(InputError, match=r"2000 Hz but its time column gives 1000 Hz"):
        read_text(text)
    notices = []
    assert_clean(read_text(text, rate_hz=1000, notify=notices.append))
    assert "gives 2000 Hz, but 1000 Hz is used" in notices[0]


@given(
    rate=st.sampled_from([4000, 12000, 25600, 48000]),
    lost=st.lists(st.tuples(st.integers(1, 2900), st.integers(1, 40)), max_size=30),
    restart=st.none() | st.integers(100, 2000),
    start=st.sampled_from([0, 12.83]),
)
def test_gaps_and_restarts_leave_the_true_step(rate, lost, restart, start):
    counts = np.delete(np.arange(3000), [at + n for at, size in lost for n in range(size)])
    if restart:
        counts[restart:] -= counts[restart:][:1]
    clock = read_clock((start + counts / rate).round(6))
    assert clock.rate == pytest.approx(rate, rel=1e-4)
    assert clock.breaks == tuple(np.flatnonzero(np.diff(counts) != 1) + 1)


def test_a_long_axis_is_read_in_pieces(monkeypatch):
    monkeypatch.setattr("faultda.data.clock._PIECE", 100)
    stamps = np.delete(np.arange(1003), [100, 250]) / 4000
    assert read_clock(stamps) == (4000, (100, 249), "")


def test_every_fourth_sample_missing_is_no_slower_rate():
    clock = read_clock(np.delete(np.arange(4000), slice(3, None, 4)) / 4000)
    assert (clock.rate, len(clock.breaks)) == (4000, 999)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda t: t.round(4),
        lambda t: t.round(3),
        lambda t: (t + 100).astype(np.float32),
        lambda t: np.array([float(f"{stamp:g}") for stamp in t + 9.5]),
        lambda t: t + np.random.default_rng(0).normal(scale=5e-6, size=len(t)),
    ],
)
@pytest.mark.parametrize("rate", [8000, 25600])
def test_rounding_and_jitter_are_no_gaps(spoil, rate):
    clock = read_clock(spoil(np.arange(30000) / rate))
    assert (clock.rate, clock.breaks) == (pytest.approx(rate, rel=1e-4), ())


def test_gaps_are_reported_and_cut_the_signal():
    notices = []
    stamps = np.r_[TIME[:200], TIME[200:500] + 5, TIME[:100]].round(3)
    signal = read_text("Zeit [s];a\n" + commas(rows(stamps, X, sep=";")), notify=notices.append)
    assert_clean(signal)
    assert signal.breaks == (200, 500)
    assert "2 gap(s)" in notices[0]


def test_a_counter_shows_gaps_but_a_shaft_angle_does_not():
    assert read_text("index,a\n" + rows(np.r_[:200, 300:700], X), rate_hz=1).breaks == (200,)
    assert read_text("angle,a\n" + rows(np.arange(600) % 200, X), rate_hz=1).breaks == ()


def test_a_repeated_header_starts_a_segment():
    text = "Block 1\na\n" + rows(X[:250]) + "Block 2\na\n" + rows(X[250:])
    assert_clean(signal := read_text(text, rate_hz=1000))
    assert signal.breaks == (250,)


@given(
    ratio=st.sampled_from([(1, 4), (15, 64), (9, 50), (2, 1), (64, 15), (147, 160)]),
    lengths=st.lists(st.integers(1, 700), min_size=1, max_size=4),
)
def test_each_segment_is_resampled_as_scipy_would(ratio, lengths):
    samples = np.random.default_rng(0).normal(size=(2, sum(lengths))).astype(np.float32)
    breaks = tuple(np.cumsum(lengths)[:-1])
    found, new_breaks = resample(samples, *ratio, breaks)
    pairs = zip(np.split(found, new_breaks, axis=1), np.split(samples, breaks, axis=1), strict=True)
    for ours, segment in pairs:
        assert_allclose(ours, resample_poly(segment, *ratio, axis=1), atol=1e-5)


def test_resampling_keeps_breaks_and_unit():
    signal = Signal(X[None].astype(np.float32), 1000, (200,), "g").at_rate(500)
    assert (signal.breaks, signal.unit, signal.samples.shape) == ((100,), "g", (1, 300))
