"""Other programs' formats, each written here by its own library or from its layout."""

import struct
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
import pyuff
import xlwt
from nptdms import ChannelObject, TdmsWriter
from openpyxl import Workbook
from readings import OTHER, TIME, G, X, assert_clean, commas, read, read_text, rows
from scipy.io import savemat

from faultda import InputError
from faultda.data.delimited import blocks
from faultda.data.readers import FORMATS


def cut_off(name, kept=0.7):
    content = Path(name).read_bytes()
    Path(name).write_bytes(content[: int(kept * len(content))])


def write_tdms(name="x.tdms"):
    slow = ChannelObject("run", "tacho", OTHER[:150], {"wf_increment": 4e-3})
    fast = ChannelObject("run", "accel", X * G, {"wf_increment": 1e-3, "unit_string": "m/s^2"})
    with TdmsWriter(name) as writer:
        writer.write_segment([slow, fast])


def write_uff(name="x.uff", binary=0, **fields):
    common = {"type": 58, "binary": binary, "func_type": 1, "rsp_node": 3, "ref_node": 1}
    common |= {"ref_dir": 1, "x": TIME, "abscissa_spacing": 1, "abscissa_spec_data_type": 17}
    common |= {"ordinate_spec_data_type": 12, "orddenom_spec_data_type": 0, **fields}
    tacho = {"id1": "tacho", "rsp_dir": 1, "data": OTHER}
    accel = {"id1": "accel", "rsp_dir": 3, "data": X * G, "ordinate_axis_units_lab": "m/s^2"}
    pyuff.UFF(name).write_sets([common | tacho, common | accel], mode="add")


def write_hdf5(name="x.h5"):
    with h5py.File(name, "w") as file:
        file.attrs["sampling_rate"] = 250
        file["run/tacho"] = OTHER[:150]
        file["run/accel"] = X * G
        file["run/accel"].attrs.update({"fs": 1000, "units": "m/s2"})


def write_parquet(name="x.parquet"):
    stamps = pd.date_range("2026-03-01", periods=600, freq="ms")
    pd.DataFrame({"tacho": OTHER, "accel [m/s2]": X * G, "note": "a"}, stamps).to_parquet(name)


def write_excel(name="x.xlsx"):
    book = Workbook()
    book.active.append(["Operator", "A"])
    sheet = book.create_sheet("Run")
    for row in (["Rig 3"], [], ["When", "tacho", "accel"], ["", "V", "m/s²"]):
        sheet.append(row)
    for time, *row in zip(TIME, OTHER, X * G, strict=True):
        sheet.append([datetime(2026, 3, 1, 10) + timedelta(seconds=time), *row])
    book.save(name)


def write_old_excel(name):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Run")
    for number, row in enumerate([("t (s)", "accel (g)"), *zip(TIME, X, strict=True)]):
        for place, cell in enumerate(row):
            sheet.write(number, place, cell)
    book.save(name)


WRITERS = {
    "x.tdms": write_tdms,
    "x.uff": write_uff,
    "x.unv": lambda name: write_uff(name, binary=1),
    "uneven.uff": lambda name: write_uff(name, binary=1, abscissa_spacing=0),
    "x.h5": write_hdf5,
    "x.parquet": write_parquet,
    "x.xlsx": write_excel,
    "x.xls": write_old_excel,
    "x.ods": lambda name: pd.DataFrame({"t": TIME, "accel_g": X}).to_excel(name, index=False),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_format_gives_its_channel_rate_and_unit_or_says_that_it_is_cut_off(name):
    WRITERS[name](name)
    signal = read(name, "accel")
    assert_clean(signal)
    assert (signal.unit, signal.breaks) == ("g", ())
    cut_off(name)
    with pytest.raises(InputError, match="cut off"):
        read(name, "accel")


@pytest.mark.parametrize(
    ("name", "channel"),
    [
        ("x.tdms", "run/accel"),
        ("x.tdms", "/'run'/'accel'"),
        ("x.h5", "/run/accel"),
        ("x.uff", "3:+Z"),
    ],
)
def test_a_format_is_known_by_its_content_and_a_channel_by_its_path(name, channel):
    WRITERS[name](name)
    assert_clean(read(Path(name).rename("run.001"), channel))


@pytest.mark.parametrize(
    ("starts_ms", "breaks"), [([0, 200, 400], ()), ([0, 0, 0], ()), ([0, 200, 5000], (400,))]
)
def test_a_late_write_starts_a_segment_of_a_tdms_waveform(starts_ms, breaks):
    with TdmsWriter("x.tdms") as writer:
        for start, part in zip(starts_ms, X.reshape(3, 200), strict=True):
            time = datetime(2026, 3, 1) + timedelta(milliseconds=start)
            properties = {"wf_increment": 1e-3, "wf_start_time": time}
            writer.write_segment([ChannelObject("run", "accel", part, properties)])
    assert_clean(signal := read("x.tdms"))
    assert signal.breaks == breaks


def test_a_sheet_of_settings_and_a_sheet_for_each_channel():
    sheets = {"Info": [["Sample rate", 1000], ["Unit", "m/s2"]], "DE": X * G, "FE": OTHER}
    with pd.ExcelWriter("x.xlsx") as book:
        for name, cells in sheets.items():
            pd.DataFrame(cells).to_excel(book, sheet_name=name, index=False, header=False)
    assert_clean(read("x.xlsx", "DE"))


def test_packed_integers_in_hdf5():
    with h5py.File("x.h5", "w") as file:
        file["accel"] = np.round(X * 1e5).astype("i4")
        file["accel"].attrs.update(scale_factor=1e-5, fs=1, fs_unit="kHz")
    assert_clean(read("x.h5"))


def test_a_spectrum_is_no_recording():
    write_uff(func_type=9, abscissa_spec_data_type=18)
    with pytest.raises(InputError, match="no time record"):
        read("x.uff", "accel")


def test_parquet_with_a_window_in_each_row():
    table = pd.DataFrame({"samples": list(X.reshape(3, 200)), "load": 1})
    table.attrs["sample_rate"] = 1000
    table.to_parquet("x.parquet")
    signal = read("x.parquet", "windows")
    assert_clean(signal)
    assert signal.breaks == (200, 400)


@pytest.mark.parametrize("name", ["2004.02.10.10.30.39", "x", "x.xls", "x.mat", "x.log"])
def test_text_is_text_whatever_its_extension(name):
    assert_clean(read_text(rows(TIME, X, sep="\t"), name=name))


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("utf-16", "Größe"),
        ("utf-16", "振动"),
        ("cp1252", "Beschl. X [m/s²]"),
        ("cp1252", "Accélération (m/s²)"),
        ("gb18030", "水平振动(m/s²)"),
        ("cp1252", "Größe"),
        ("cp1252", "Wälzkörper"),
        ("cp1252", "VIBRAÇÃO"),
        ("gb18030", "振动"),
        ("gb18030", "X轴"),
        ("utf-8", "Ünit ÄÖ"),
    ],
)
def test_encodings(encoding, name):
    size = G if "m/s" in name else 1
    text = f"t\tb\t{name}\tnote\r\n" + rows(TIME, OTHER, X * size, [name] * 600, sep="\t") * 3
    assert_clean(read_text(text.encode(encoding), name), np.tile(X, 3))


def lvm(x_columns="One", starts=(0,), sep="\t"):
    """A segment for each of `starts`, in seconds. Its X column restarts with each."""
    lines = ["LabVIEW Measurement\t", "Writer_Version\t2", f"X_Columns\t{x_columns}"]
    lines += ["***End_of_Header***\t", "\t"]
    between = "\t" * (1 + (x_columns == "Multi"))
    for start, part in zip(starts, np.split(np.arange(600), len(starts)), strict=True):
        fields = {"Samples": len(part), "Time": f"10:11:{start:06.3f}", "Delta_X": 1e-3}
        lines += [f"{key}\t{value}{between}{value}" for key, value in fields.items()]
        lines += [f"Y_Unit_Label\tV{between}m/s^2", "***Start_Special***", "1\t2"]
        lines += ["***End_Special***", "***End_of_Header***\t\t"]
        second = "X_Value\t" * (x_columns == "Multi")
        lines.append(f"X_Value\ttacho\t{second}accel\\2C left\tComment")
        for place in part:
            time = "" if x_columns == "No" else TIME[place - part[0]]
            cells = [time, OTHER[place], *[time] * bool(second), X[place] * G]
            lines.append("\t".join(map(str, cells + ["17"] * int(place == 0))))
    return "\r\n".join(lines).replace("\t", sep)


@pytest.mark.parametrize("x_columns", ["No", "One", "Multi"])
@pytest.mark.parametrize(("starts", "breaks"), [([0], ()), ([0, 0.2, 5], (400,))])
@pytest.mark.parametrize("form", [str, commas, lambda text: text.replace("\t", ",")])
def test_labview(x_columns, starts, breaks, form):
    signal = read_text(form(lvm(x_columns, starts)), "accel, left", name="x.lvm")
    assert_clean(signal)
    assert signal.breaks == breaks


@pytest.mark.parametrize(
    ("dtype", "content", "channel"),
    [
        ("float32", X.astype("<f4").tobytes(), None),
        (">f8", X.astype(">f8").tobytes(), None),
        ("float64x2+16", bytes(16) + np.c_[OTHER, X].tobytes(), "2"),
        ("float32", rows(X).encode(), None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_raw_samples_of_a_stated_type(dtype, content, channel):
    assert_clean(read_text(content, channel, name="x.dat", dtype=dtype, rate_hz=1000))


@pytest.mark.parametrize(
    ("dtype", "message"),
    [("real", "not known"), (">f4", "byte order"), ("f8", "type"), ("f4x7", "whole number")],
)
def test_a_wrong_type_is_noticed(dtype, message):
    with pytest.raises(InputError, match=message):
        read_text(X.astype("<f4").tobytes(), name="x.dat", dtype=dtype, rate_hz=1000)


COUNTS = np.round(X * 5000)


def wav(kind, promised=2 * X.size):
    order = ">" if kind == b"RIFX" else "<"
    chunks = struct.pack(f"{order}4sIHHIIHH", b"fmt ", 16, 1, 1, 1000, 2000, 2, 16)
    whole = min(promised + 36, 2**32 - 1)
    if kind == b"RF64":
        chunks = struct.pack("<4sIQQQI", b"ds64", 28, whole + 36, promised, len(X), 0) + chunks
        whole = promised = 2**32 - 1
    chunks += struct.pack(f"{order}4sI", b"data", promised) + COUNTS.astype(f"{order}i2").tobytes()
    return struct.pack(f"{order}4sI4s", kind, whole, b"WAVE") + chunks


@pytest.mark.parametrize("kind", [b"RIFF", b"RIFX", b"RF64"])
def test_each_kind_of_wav_is_read_whole_or_refused(kind):
    assert_clean(read_text(wav(kind), name="x.wav"), COUNTS / 2**15)
    with pytest.raises(InputError, match="cut off"):
        read_text(wav(kind)[:-100], name="x.wav")


@pytest.mark.parametrize("promised", [0, 0x7FFFF000, 0x7FFFFFFF, 0xFFFFFFFF])
def test_a_streamed_wav_has_no_true_size(promised):
    assert_clean(read_text(wav(b"RIFF", promised), name="x.wav"), COUNTS / 2**15)


def test_objects_beside_the_signal_are_passed_over():
    np.savez("x.npz", x=X, meta={"operator": "A"})
    assert_clean(read("x.npz", rate_hz=1000))

    def element(kind, content):
        return struct.pack("<II", kind, len(content)) + content + bytes(-len(content) % 8)

    def matrix(matlab_class, *parts):
        return element(14, element(6, struct.pack("<II", matlab_class, 0)) + b"".join(parts))

    numbers = matrix(
        13, element(5, struct.pack("<ii", 1, 1)), element(1, b""), element(6, bytes(4))
    )
    string = matrix(17, *(element(1, text) for text in (b"note", b"MCOS", b"string")), numbers)
    savemat("x.mat", {"x": X})
    assert_clean(read_text(Path("x.mat").read_bytes() + string, name="x.mat", rate_hz=1000))


def test_running_out_of_memory_is_not_called_damage(monkeypatch):
    def parse(*_):
        raise MemoryError

    monkeypatch.setattr(blocks, "_parse", parse)
    with pytest.raises(InputError, match="not enough free memory"):
        read_text(rows(X))


def test_small_files_import_no_heavy_library():
    Path("x.csv").write_text(rows(TIME, X))
    np.save("x.npy", X)
    savemat("x.mat", {"x": X})
    script = (
        "import sys; from readings import read\n"
        "for name in ('x.csv', 'x.npy', 'x.mat'): read(name, rate_hz=1000).at_rate(500)\n"
        "print({'pandas', 'scipy.signal', 'pydantic', 'nptdms', 'pyuff'} & set(sys.modules))"
    ).replace("from readings", f"sys.path += [{str(Path(__file__).parents[1])!r}]; from readings")
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_the_manual_names_every_extension():
    page = (Path(__file__).parents[2] / "docs/own-data.md").read_text(encoding="utf-8")
    assert all(f"`{suffix}`" in page for _, suffixes in FORMATS.values() for suffix in suffixes)
