"""Channels by the names that people see, the shapes of arrays, and units."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from readings import OTHER, TIME, G, X, assert_clean, read, read_text, rows
from scipy.io import savemat
from scipy.signal import lfilter

from faultda import InputError
from faultda.data.catalog import Recording
from faultda.data.signals import load_signals


@pytest.mark.parametrize("sep", [",", "\t"])
def test_a_legend_row_names_the_channels(sep):
    preamble = "Title:,run\nLegend,Motor,Gearbox,\nOn/Off,ON,ON,\nVolts/Unit,1,1,\nData\n"
    text = (preamble + rows(OTHER, X, end=",\n")).replace(",", sep)
    assert_clean(read_text(text, "gearbox", rate_hz=1000))


def test_a_number_is_never_the_wrong_one_of_heading_and_place():
    text = "time,1,2\n" + rows(TIME, OTHER, X)
    with pytest.raises(InputError, match=r"'column 2' \(headed 1\), 'column 3' \(headed 2\)"):
        read_text(text, "2")
    assert_clean(read_text(text, "column 3"))
    assert_clean(read_text(text, "1"), OTHER)
    assert_clean(read_text("time,101,102\n" + rows(TIME, OTHER, X), "102"))
    with pytest.raises(InputError, match="ambiguous"):
        read_text(pd.DataFrame(np.c_[OTHER, X]).to_csv(index=False), "1")


def test_a_place_that_is_not_the_channel_of_that_number_is_reported():
    notices = []
    text = "Time (s),CH1,CH2\n" + rows(TIME, X, OTHER)
    assert_clean(read_text(text, "2", notify=notices.append))
    assert notices == ["x.csv: channel 2 is column 2, headed CH1, and not CH2."]
    with pytest.raises(InputError, match="ambiguous"):
        read_text("time,1 (g),2 (g)\n" + rows(TIME, OTHER, X), "2")


@pytest.mark.parametrize(
    ("header", "sep", "channel"),
    [
        ("t,Horizontal_signal,Vertical_signal", ",", "vertical"),
        ("Time (s)   Accel X (g)   Accel Y (g)", "   ", "Accel Y"),
        ("TraceName,CH1,CH2\nHUnit,s,s", ",", "CH2"),
        ("t,A,B\ns,Pa,N", ",", "B"),
    ],
)
def test_names_as_instruments_write_them(header, sep, channel):
    assert_clean(read_text(f"{header}\n" + rows(TIME, OTHER, X, sep=sep), channel))


def test_the_end_of_a_name_fits_if_it_fits_once():
    savemat("x.mat", {"X173_DE_time": X, "X173_FE_time": OTHER})
    assert_clean(read("x.mat", "DE_time", 1000))
    savemat("x.mat", {"X098_DE_time": OTHER, "X099_DE_time": X})
    with pytest.raises(InputError, match="X098_DE_time, X099_DE_time"):
        read("x.mat", "DE_time", 1000)


def structs(**fields):
    return np.array([*zip(*fields.values(), strict=True)], dtype=[(key, "O") for key in fields])


def test_structs_name_their_channels_and_each_has_its_own_time_axis():
    axes = structs(Name=["", ""], Data=[TIME[::4], TIME])
    channels = structs(Name=["force", "vibration_1"], Data=[OTHER[::4], X * G], Unit=["N", "m/s^2"])
    savemat("x.mat", {"run": {"X": axes, "Y": channels}})
    assert_clean(read("x.mat", "vibration_1"))
    assert_clean(read("x.mat", "run.Y.Data.2"))
    assert read("x.mat", "force", 250).samples.shape == (1, 150)


def test_a_list_of_names_beside_a_matrix():
    np.savez("x.npz", data=np.c_[OTHER, X], channel_names=["tacho", "accel"], fs=1000)
    assert_clean(read("x.npz", "accel"))
    savemat("x.mat", {"name": "run 3", "a": OTHER, "b": X, "fs": 1000})
    with pytest.raises(InputError, match=r"several signals \(a, b\)"):
        read("x.mat")


def test_many_rows_with_names_are_channels_and_not_windows():
    names = [f"sensor {number}" for number in range(40)]
    np.savez("x.npz", data=[*[OTHER] * 39, X], channel_names=names, fs=1000)
    assert_clean(read("x.npz", "sensor 39"))


@pytest.mark.parametrize("struct", ["meta", "Ch1_Header"])
def test_a_unit_in_a_struct_of_settings(struct):
    savemat("x.mat", {"Ch1_Data": X * G, struct: {"Unit": "m/s2", "fs": 1000}})
    assert_clean(read("x.mat"))


def vibration(*shape):
    return lfilter([1], [1, -0.8], np.random.default_rng(0).normal(size=shape)).round(4)


@pytest.mark.parametrize("shape", [(40, 512), (300, 200), (150, 400), (500, 100)])
@pytest.mark.parametrize("turned", [False, True])
def test_ready_cut_windows(shape, turned):
    windows = vibration(*shape)
    np.save("x.npy", windows.T if turned else windows)
    notices = []
    signal = read("x.npy", rate_hz=1000, notify=notices.append)
    assert_clean(signal, windows.ravel())
    assert signal.breaks == tuple(range(shape[1], windows.size, shape[1]))
    assert f"{shape[0]} ready-cut windows" in notices[0]


@pytest.mark.parametrize("options", [{}, {"header": False, "index": False}])
def test_ready_cut_windows_in_text(options):
    windows = vibration(20, 256)
    signal = read_text(pd.DataFrame(windows).assign(label="inner").to_csv(**options), rate_hz=1000)
    assert_clean(signal, windows.ravel())
    assert len(signal.breaks) == 19


def test_a_few_rows_are_channels_unless_called_windows():
    np.save("x.npy", windows := vibration(6, 256))
    with pytest.raises(InputError, match="or 'windows'"):
        read("x.npy", rate_hz=1000)
    assert read("x.npy", "windows", 1000).breaks == (256, 512, 768, 1024, 1280)
    assert_clean(read("x.npy", "2", 1000), windows[1])
    np.save("x.npy", windows := vibration(40, 256))
    assert_clean(read("x.npy", "2", 1000), windows[1])


@pytest.mark.parametrize("order", [(0, 1, 2), (0, 2, 1), (2, 1, 0)])
def test_segments_by_channels(order):
    segments = vibration(4, 8, 512)
    np.save("x.npy", segments.transpose(order))
    signal = read("x.npy", "3", 1000)
    assert_clean(signal, segments[:, 2].ravel())
    assert signal.breaks == (512, 1024, 1536)


@pytest.mark.parametrize(
    ("header", "size", "unit"),
    [
        ("t,a (m/s²)", G, "g"),
        ("t,a [m/s^2]", G, "g"),
        ("t,a (m/s2)\ns,-", G, "g"),
        ("t,a_mps2", G, "g"),
        ("t,a (mg)", 1000, "g"),
        ("t,a\ns,m s-2", G, "g"),
        ("Unit: m/s/s\nt,a", G, "g"),
        ("Units,s,mm/s2\nt,a", 1000 * G, "g"),
        ("# run=3, unit=m/s2\nt,a", G, "g"),
        ("t,a\n,m/s2", G, "g"),
        ("t,a (µg pk)", 1e6, "g"),
        ("t,a (in/s)", 1 / 25.4, "mm/s"),
        ("t,a [mV]", 1000, "V"),
        ("t,a (left)", 1, ""),
    ],
)
def test_stated_units_are_converted(header, size, unit):
    signal = read_text(f"{header}\n" + rows(TIME, X * size))
    assert_clean(signal)
    assert signal.unit == unit


def test_the_manifests_unit_prevails_with_a_notice():
    notices = []
    text = "t,a (g)\n" + rows(TIME, X * G)
    assert_clean(read_text(text, unit="m/s2", notify=notices.append))
    assert "states the unit g, but m/s2 is used" in notices[0]


def test_a_converted_recording_beside_one_without_a_unit_is_reported():
    np.save("x.npy", X)
    notices = []
    both = [Recording(n, Path("x.npy"), "x", 1, unit=u) for n, u in (("a", "m/s²"), ("b", ""))]
    load_signals(both, notices.append)
    assert "a was converted from m/s², but b states no unit" in notices[0]


def test_a_numbered_header_under_a_title_above_whole_numbers():
    counts = (X * 1000).astype(int)
    signal = read_text("Rig,A,B\ntime,101,102\n" + rows(TIME, counts[::-1], counts), "102")
    assert_clean(signal, counts, atol=1e-3)


@pytest.mark.parametrize("under", ["Unit,g,g\nRate,1000,1000", "s,g,g\nSN,LW1,LW2\nDir,X,Y"])
def test_rows_under_the_names_do_not_replace_them(under):
    signal = read_text(f"Time,Acc1,Acc2\n{under}\n" + rows(TIME, OTHER, X), "Acc2")
    assert_clean(signal)
    assert signal.unit == "g"


def test_a_slower_channel_ends_early_in_its_columns():
    blank = [""] * 540
    text = "t1 [s],fast,t2 [s],slow\n" + rows(TIME, X, [*TIME[::10], *blank], [*OTHER[:60], *blank])
    assert_clean(read_text(text, "fast"))
    assert_clean(read_text(text, "slow"), OTHER[:60], 100)
