"""Recordings as people save them: each gives the clean samples, or a message with the cause."""

import io
import zipfile
from pathlib import Path
from unittest import mock

import h5py
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from readings import OTHER, TIME, X, assert_clean, commas, read, read_text, rows
from scipy.io import savemat, wavfile

from faultda import InputError
from faultda.core import limits
from faultda.data.delimited import table
from faultda.data.signals import Signal

PREAMBLE = "Logger 3000, v2.1\nDate: 2026-03-01 10:00\nRate,1000\n1000\nGain; 1,5\n\n"
COUNTS = (9000 * X).astype(int)


def load(name, channel=None, rate_hz=1000, notify=print):
    return read(name, channel, rate_hz, notify)


def load_text(text, channel=None):
    return read_text(text, channel, rate_hz=1000)


FORMS = {
    "one column": rows(X),
    "header": "accel\n" + rows(X),
    "byte-order mark": "\ufeff" + rows(X),
    "CRLF": rows(TIME, X, end="\r\n"),
    "CR": rows(TIME, X, end="\r"),
    "no last newline": rows(X).rstrip(),
    "time first": "time,accel\n" + rows(TIME, X),
    "time last, unnamed": rows(X, TIME),
    "coarse time": rows(TIME.round(2), X),
    "wrapping time": rows((TIME % 0.25).round(3), X),
    "index and time": ",t,accel\n" + rows(range(600), TIME, X),
    "timestamps": "when,accel\n" + rows([f"2026-03-01 10:00:{t:06.3f}" for t in TIME], X),
    "label column": rows(X, ["inner"] * 600),
    "semicolons": rows(TIME, X, sep=";"),
    "tabs": "Time (s)\tAccel (g)\n" + rows(TIME, X, sep="\t"),
    "spaces": "".join(f"  {t:14.7e} {x:14.7e}\n" for t, x in zip(TIME, X, strict=True)),
    "comma and space": rows(TIME, X, sep=", "),
    "decimal commas, semicolons": "Zeit;Wert\n" + commas(rows(TIME, X, sep=";")),
    "decimal commas, tabs": commas(rows(TIME, X, sep="\t")),
    "decimal commas, spaces": commas(rows(TIME, X, sep=" ")),
    "decimal commas, one column": commas(rows(X)),
    "decimal commas, quoted": rows([commas(f'"{t}"') for t in TIME], [commas(f'"{x}"') for x in X]),
    "quoted": rows([f'"{x}"' for x in X]),
    "preamble": PREAMBLE + "time,accel\n" + rows(TIME, X),
    "preamble, one column": PREAMBLE + "accel\n" + rows(X),
    "preamble, no header": "Rate: 1000\nSensor 7\n" + rows(X),
    "preamble of pairs": "Rate,1000\nSamples,600\ntime,accel\n" + rows(TIME, X),
    "preamble with numbers": "Range\n1000,600\ntime,accel\n" + rows(TIME, X),
    "Latin-1 preamble": "Opérateur: Müller\n".encode("latin-1") + rows(X).encode(),
    "units row": "time,accel\ns,g\n" + rows(TIME, X),
    "numbered header": "0,1\n" + rows(TIME, X),
    "comments": "# time accel\n" + rows(TIME, X, sep=" "),
    "blank lines": "\n\n" + rows(TIME, X, end="\n\n"),
    "empty rows": rows(TIME[:9], X[:9]) + ",\n" + rows(TIME[9:], X[9:]) + ",\n,\n",
    "trailing separators": "time;accel;;\n" + rows(TIME, X, sep=";", end=";;\n"),
    "trailing comma, one column": rows(X, end=",\n"),
    "leading empty column": ",time,accel\n" + rows([""] * 600, TIME, X),
    "footer": rows(TIME, X) + "End of data\nTotal,3.2\n",
    "a spreadsheet's sum": "t,a\n" + rows(TIME, X) + ",3.2\n",
    "row vector": ",".join(map(str, X)),
    "row vector, decimal commas": commas(";".join(map(str, X))),
    "row vectors with names": rows(["time", "accel"], *zip(TIME, X, strict=True)),
    "full-width digits": rows(TIME, X).replace("0", "０", 3),
    "preamble of words and a pair": "Operator,A\nRate,1000\n" + rows(TIME, X),
    "settings beside the first samples": "Record Length,600,," + rows(TIME, X, end="\n,,,")[:-3],
    "durations": ",accel\n" + rows([f"0 days 00:00:{t:06.3f}" for t in TIME], X),
    "quoted timestamps": rows([f'"2026-03-01 10:00:{t:06.3f}"' for t in TIME], X, sep=" "),
    "constant conditions": "accel,rpm,label\n" + rows(X, [1797] * 600, [2] * 600),
    "no first time": "time,accel\n" + rows(["", *TIME[1:]], X),
    "clock and decimal commas, spaces": rows(["10:00:00"] * 600, map(commas, map(str, X)), sep=" "),
    "a remark beside the first sample": rows(TIME, X).replace("\n", ",first run\n", 1),
    "a remark beside a lone first sample": rows(X).replace("\n", ",first run\n", 1),
    "a comment after the first sample": "t,a\n" + rows(TIME, X).replace("\n", " # start\n", 1),
    "a comment among the samples": rows(TIME[:3], X[:3]) + "# pause\n" + rows(TIME[3:], X[3:]),
    "an odd first time": "time,accel\n" + rows(["start", *TIME[1:]], X),
    "an odd first time, no header": rows(["overload", *TIME[1:]], X),
    "a setting written like a sample": "Sensitivity,0.10234\n" + rows(TIME, X),
    "statistics under the header": "t,a\nMax,3.06603\nMin,-3.89942\n" + rows(TIME, X),
    "a title under such a setting": "Volts/Unit,0.10234\nData\n" + rows(TIME + 1, X),
    "a count under the samples": rows(X) + "600 samples written\n",
    "a long preamble": "Setting,1\n" * 990 + "time,accel\n" + rows(TIME, X),
    "an unclosed quote in a label": rows(TIME, X, ["a"] * 300 + ['"b'] + ["a"] * 299),
    "a footer under labels": rows(["inner"] * 600, X) + "Total,3\nMean,0.01234\n",
    "settings above labels": "Gain,1\nSensitivity,0.1\n" + rows(["inner"] * 600, X),
    "labels that change": rows(["normal"] * 300 + ["worn"] * 297 + ["broken"] * 3, X),
    "a name for each row": rows([f"{chr(97 + n % 26)}{chr(97 + n // 26)}" for n in range(600)], X),
    "a rate above the samples": "1000 Hz\n" + rows(X),
    "the header that pandas gives one column": "0\n" + rows(X),
    "a count above the samples": "600\n" + rows(X),
    "a title and a count": "Logger\n600\n" + rows(X),
    "a rate under its name": "Rate\n1000\n" + rows(X),
    "typographic minus": rows(X).replace("-", "−"),
}


@pytest.mark.parametrize("form", FORMS)
def test_text_forms_give_the_clean_samples(form):
    assert_clean(load_text(FORMS[form]))


@given(
    sep=st.sampled_from([",", ";", "\t", " "]),
    end=st.sampled_from(["\n", "\r\n", "\n\n"]),
    header=st.booleans(),
    preamble=st.booleans(),
    decimal_comma=st.booleans(),
    trailing=st.booleans(),
    columns=st.permutations(["time", "accel", "other"]),
)
def test_any_mix_of_forms(sep, end, header, preamble, decimal_comma, trailing, columns):
    data = {"time": TIME, "accel": X, "other": OTHER}
    body = rows(*(data[name] for name in columns), sep=sep, end=sep * trailing + end)
    text = PREAMBLE * preamble + (sep.join(columns) + end) * header
    text += commas(body) if decimal_comma and sep != "," else body
    channel = "accel" if header else str(columns.index("accel") + 1)
    assert_allclose(table.read_table(io.StringIO(text, None)).channel(channel).values, X)


SETTINGS = ["Logger, v2.1", "Rate\t1000", "Gain\t1.5\t2.5", "Offset\t0", "1000 Hz", "[Data]", "100"]


@given(
    settings=st.lists(st.sampled_from(SETTINGS), unique=True),
    sep=st.sampled_from([",", ";", "\t", " "]),
    columns=st.sampled_from([["a"], ["time", "a"], ["label", "a"], ["a", "label"]]),
    header=st.booleans(),
    footer=st.sampled_from(["", "End\n", "Total\t3\n"]),
)
def test_no_setting_or_footer_becomes_a_sample(settings, sep, columns, header, footer):
    data = {"time": TIME, "a": 50 * X, "label": ["inner"] * 600}
    text = "".join(f"{line}\n" for line in settings + ["\t".join(columns)] * header)
    text += rows(*(data[name] for name in columns), sep="\t") + footer
    try:
        contents = table.read_table(io.StringIO(text.replace("\t", sep)))
    except InputError as error:
        assert "'100', is ambiguous" in str(error)
    else:
        assert_allclose(contents.channel(None).values, 50 * X)


@pytest.mark.parametrize("channel", ["Accel (g)", "accel", "3", "3.0"])
def test_a_channel_by_name_or_number(channel):
    assert_clean(load_text("Time (s) Tacho Accel (g)\n" + rows(TIME, OTHER, X, sep=" "), channel))


@pytest.mark.parametrize(
    "header",
    [
        "X_Value,Tacho,AccY,Comment",
        "t,Tacho,AccY\ns,rpm,g",
        "X,Tacho,AccY,Start\nSequence,Volt,Volt,-0.006",
    ],
)
def test_names_are_found_in_instrument_headers(header):
    assert_clean(load_text(f"{header}\n" + rows(TIME, OTHER, X), "AccY"))


def test_a_number_means_the_column_of_a_matrix_whatever_else_the_file_holds():
    savemat("x.mat", {"t": TIME, "spectrum": 1j * OTHER, "data": np.c_[OTHER, X]})
    assert_clean(load("x.mat", "2"))
    savemat("x.mat", {"segments": np.ones((300, 300)), "speed": OTHER})
    with pytest.raises(InputError, match="several signals"):
        load("x.mat")


def test_whole_numbers_in_two_columns_are_not_decimal_commas():
    counts = (X * 1000).astype(int)
    assert_allclose(load_text(rows(range(600), counts + 5000)).samples[0], counts - counts.mean())
    coarse_clock = "Logger started\n" + rows(np.arange(600) // 5, counts + 5000)
    assert_allclose(load_text(coarse_clock).samples[0], counts - counts.mean())


@pytest.mark.parametrize(
    ("text", "samples"),
    [
        ("0\n" + rows(COUNTS), COUNTS),
        ("0\n" + rows(COUNTS // 100 + 2048), COUNTS // 100 + 2048),
        ("0,1\n" + rows(range(600), COUNTS), COUNTS),
        ("600\n" + rows(COUNTS), COUNTS),
        (rows([0, 0, *COUNTS]), [0, 0, *COUNTS]),
        (rows([0.0, *X]), [0, *X]),
        (rows([2048, *(COUNTS // 3000 + 2048)]), [2048, *(COUNTS // 3000 + 2048)]),
        (rows(range(601), [1, *COUNTS]), [1, *COUNTS]),
        (rows(range(0, 600_000, 1000), COUNTS), COUNTS),
        ("t,a\n" + rows(range(601), [12000, *COUNTS]), [12000, *COUNTS]),
    ],
    ids=range(10),
)
def test_a_whole_number_on_the_first_line_is_a_sample_only_if_like_the_others(text, samples):
    assert read_table_signal(text).tolist() == list(samples)


def read_table_signal(text):
    return table.read_table(io.StringIO(text)).channel(None).values


def with_cell(row, cell):
    return rows(TIME, [*X[:row], cell, *X[row + 1 :]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        ("just some\nwords here\n", "no rows of numbers"),
        ("time,accel\n", "no rows of numbers"),
        (rows(TIME), "only a time axis"),
        ("a,b\n" + rows(X, OTHER), r"several signals \(a, b\)"),
        (rows(TIME, X) + "0.6", "cut off"),
        (with_cell(300, "NaN"), "sample 301 .*NaN"),
        (with_cell(0, "nan"), "sample 1 .*NaN"),
        (with_cell(2, "ERR"), "sample 3 is 'ERR'"),
        ("time,accel\n" + with_cell(0, ""), "sample 1 is empty"),
        ("time,accel\n" + with_cell(0, "#DIV/0!"), "sample 1 is '#DIV/0!'"),
        (with_cell(0, "overload"), "sample 1 is 'overload'"),
        (rows([X[0], "overload", *X[1:]]), "sample 2 is 'overload'"),
        ("accel\nn/a\n" + rows(X), "sample 1 is 'n/a'"),
        ("Gain\n1000\n" + rows(X), "line 2, '1000', is ambiguous"),
        ("1\n" + rows(X), "line 1, '1', is ambiguous"),
        ("12000\n" + rows(COUNTS), "12000, is ambiguous"),
        ("Logger\n600\n25600\n" + rows(COUNTS), "600, is ambiguous"),
        ("12000.0\n" + rows(9000 * X), "12000, is ambiguous"),
        (rows([f"({-x})" if x < 0 else x for x in X]), r"'\(0\.\d+\)'"),
        ("12000\n3000\n" + rows(X), "'12000', is ambiguous"),
        ("Logger\n3\n" + rows(X), "'3', is ambiguous"),
        (rows(["start", *TIME[1:]], X), "'start,0.12573', is ambiguous"),
        ("1000.5\n" + rows(X), "1000.5, is far outside"),
        ("Gain,0.12345\n" + rows(["inner"] * 600, X), "'Gain,0.12345', is ambiguous"),
        ("Operator,A\nGain,1\n" + rows(range(1, 601), (X * 1000).astype(int)), "ambiguous"),
        (rows((X * 1000).astype(int), ["", *OTHER[1:]]), "'125,', is ambiguous"),
        ("a\n" + rows([*X[:9], '""', *X[9:]]), "sample 10 is empty"),
        (rows([f'"{round(400 * x):,}"' for x in [*X[:-1], 4]]), "thousands"),
        (rows([f"{round(400 * x):_}".replace("_", ".") for x in X]), "thousands"),
        ("Logger v2\n" + rows(range(900, 300, -1), range(1001, 1601)), "ambiguous"),
        ("t,a\n" + rows(TIME, [f"({abs(x)})" if x < 0.2 else x for x in X]), r"\(0\.\d+\)"),
        (with_cell(300, ""), "sample 301 is empty"),
        (with_cell(300, "inf"), "sample 301 is inf"),
        (with_cell(300, "1,2"), "more cells"),
        (rows([*X[:4], "overload", *X[4:]]), "sample 5 is 'overload'"),
        (rows([0.5] * 600), "flat"),
        (rows(np.abs(X * 100).astype(int) + 1, np.abs(OTHER * 100).astype(int) + 1), "ambiguous"),
        (X.astype("f4").tobytes(), "--dtype"),
    ],
    ids=lambda value: value[:20] if len(value) < 40 else "",
)
def test_bad_text_names_the_file_and_the_cause(text, message):
    with pytest.raises(InputError, match=rf"x\.csv: .*{message}"):
        load_text(text)


@given(row=st.integers(0, 5999), cell=st.sampled_from(["ERR", "", "1e", "0.1 g"]))
def test_a_flaw_is_found_in_any_block(row, cell):
    cells = [*np.tile(X, 10)]
    cells[row] = cell
    text = "a,b,c\n" + rows(np.tile(OTHER, 10), cells, np.tile(X, 10))
    with mock.patch.object(table, "BLOCK", 50_000):
        contents = table.read_table(io.StringIO(text))
    assert f"sample {row + 1} is" in contents.channel("b").flaw
    assert_allclose(contents.channel("c").values, np.tile(X, 10))


@settings(max_examples=200)
@given(
    sep=st.sampled_from([",", ";", "\t"]),
    header=st.booleans(),
    columns=st.lists(st.sampled_from(["time", "accel", "counts"]), min_size=2, unique=True),
    row=st.integers(0, 10),
    place=st.integers(0, 1),
    cell=st.sampled_from(["", "overload", "1.138,88", "#N/A", "0.5-", "12 mV"]),
)
def test_an_odd_cell_near_the_top_costs_no_row(sep, header, columns, row, place, cell):
    data = {"time": TIME, "accel": X, "counts": (OTHER * 1000).astype(int)}
    cells = [
        [str(value) if sep == "," else commas(str(value)) for value in data[c]] for c in columns
    ]
    cells[place][row] = f'"{cell}"' if sep in cell else cell
    text = (sep.join(columns) + "\n") * header + rows(*cells, sep=sep)
    # A first row with only a whole number to go by could be a setting, unless it is under `time`.
    only_whole = row == 0 and columns[:place] + columns[place + 1 :] == ["counts"]
    assume(not only_whole or (header and columns[0] == "time"))
    whole = table.read_table(io.StringIO(text)).columns[1 - place]
    assert_allclose(whole.values, data[columns[1 - place]])


def test_a_time_column_is_never_the_signal():
    with pytest.raises(InputError, match="time axis"):
        load_text(rows(TIME, X), "1")


def test_a_time_column_that_contradicts_the_rate_is_reported():
    Path("x.csv").write_text(rows(TIME, X))
    notices = []
    load("x.csv", rate_hz=2000, notify=notices.append)
    assert "gives 1000 Hz" in notices[0]


@pytest.mark.parametrize("array", [X, X[None], X[:, None], np.c_[TIME, X], np.array([TIME, X])])
def test_arrays_in_either_direction(array):
    np.save("x.npy", array)
    np.savez("x.npz", signal=array, rpm=1797)
    savemat("x.mat", {"signal": array, "RPM": 1797, "note": "run 3", "gains": [1.0, 2.0, 3.0]})
    for name in ("x.npy", "x.npz", "x.mat"):
        assert_clean(load(name))


def test_a_signal_inside_a_struct():
    savemat("x.mat", {"rig": {"accel": X, "tacho": OTHER, "rpm": 1797}})
    assert_clean(load("x.mat", "rig.accel"))
    with pytest.raises(InputError, match=r"several signals \(rig.accel, rig.tacho\)"):
        load("x.mat")
    with pytest.raises(InputError, match=r"Did you mean 'rig.accel'"):
        load("x.mat", "rig.acel")


def mark_as_v73(name):
    with Path(name).open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")


def test_a_struct_array_in_matlab_v73():
    fields = {"Name": ["force", "accel"], "Data": [OTHER[:150], X], "Fs": [250, 1000]}
    with h5py.File("x.mat", "w", userblock_size=512) as file:

        def stored(place, value):
            is_text = isinstance(value, str)
            cells = np.uint16([*map(ord, value)]) if is_text else np.float64(value)
            item = file.create_dataset(f"#refs#/{place}", data=np.reshape(cells, (-1, 1)))
            item.attrs["MATLAB_class"] = np.bytes_("char" if is_text else "double")
            return [item.ref]

        file.create_group("Y").attrs["MATLAB_class"] = np.bytes_("struct")
        for field, values in fields.items():
            references = [stored(f"{field}{n}", value) for n, value in enumerate(values)]
            file[f"Y/{field}"] = np.array(references, h5py.ref_dtype)
    mark_as_v73("x.mat")
    assert_clean(read("x.mat", "accel"))
    assert_clean(read("x.mat", "force"), OTHER[:150], 250)


def test_matlab_v73():
    with h5py.File("x.mat", "w", userblock_size=512) as file:
        file.create_group("rig").attrs["MATLAB_class"] = np.bytes_("struct")
        for name, value in {"rig/accel": X[None], "rig/t": TIME[None], "RPM": [[1797.0]]}.items():
            file.create_dataset(name, data=value).attrs["MATLAB_class"] = np.bytes_("double")
    mark_as_v73("x.mat")
    assert_clean(load("x.mat"))


@pytest.mark.parametrize(
    ("kind", "full_scale", "middle"), [("i2", 2**15, 0), ("i4", 2**31, 0), ("u1", 128, 128)]
)
def test_integer_wav_is_scaled_to_full_range(kind, full_scale, middle):
    counts = np.round(X / 5 * full_scale)
    wavfile.write("x.wav", 1000, (counts + middle).astype(kind))
    assert_clean(load("x.wav"), counts / full_scale)
    with pytest.raises(InputError, match="header says 1000 Hz"):
        load("x.wav", rate_hz=2000)


def write_zip(members):
    with zipfile.ZipFile("x.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)


def test_a_zip_holds_one_recording():
    write_zip({"run/x.txt": rows(X), "__MACOSX/run/._x.txt": "junk", "README.txt": "words"})
    assert_clean(load("x.zip"))
    write_zip({"a.txt": rows(X), "b.txt": rows(OTHER)})
    with pytest.raises(InputError, match=r"a\.txt, b\.txt"):
        load("x.zip")


@pytest.mark.parametrize("name", ["x.mat", "x.npy", "x.npz", "x.wav", "x.zip"])
@pytest.mark.parametrize("kept", [0, 0.02, 0.6])
def test_cut_off_binary_files(name, kept):
    savemat("x.mat", {"x": X})
    np.save("x.npy", X)
    np.savez("x.npz", X)
    wavfile.write("x.wav", 1000, X)
    write_zip({"x.txt": rows(X)})
    content = Path(name).read_bytes()
    Path(name).write_bytes(content[: int(kept * len(content))])
    with pytest.raises(InputError, match=f"{name}: .*(empty|cut off)"):
        load(name)


def test_pickles_are_never_loaded():
    np.save("x.npy", np.array([io.BytesIO], dtype=object))
    with pytest.raises(InputError, match=r"not really \.npy"):
        load("x.npy")


@pytest.mark.parametrize("name", ["x.npy", "x.npz", "x.mat", "x.zip"])
def test_size_limits_apply_on_disk_and_unpacked(name, monkeypatch):
    monkeypatch.setattr(limits, "RECORDING_BYTES", 50_000)
    np.save("x.npy", np.zeros(10**5))
    np.savez_compressed("x.npz", np.zeros(10**5))
    savemat("x.mat", {"x": np.zeros(10**5)}, do_compression=True)
    write_zip({"x.txt": "0\n" * 10**5})
    with pytest.raises(InputError, match="past the limit"):
        load(name)


def test_resampling_keeps_a_low_tone_and_does_not_alias_a_high_one():
    def sine(hertz, rate):
        return np.sin(2 * np.pi * hertz * np.arange(rate) / rate)

    found = Signal((sine(1000, 48000) + sine(9000, 48000))[None], 48000).at_rate(12000).samples
    assert_allclose(found[0, 100:-100], sine(1000, 12000)[100:-100], atol=0.01)
