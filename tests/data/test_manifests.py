import unicodedata
from pathlib import Path

import pytest
from openpyxl import Workbook

from faultda import InputError
from faultda.data.manifest import read_manifest

CLEAN = "file,label,rate_hz,load\nrun/a.npy,défaut,12000,1\nrun/轴承 é.npy,内圈,12000,2\n"
FORMS = {
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "GB18030": CLEAN.encode("gb18030"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "repeated header": CLEAN + CLEAN.partition("\n")[0],
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "headings in other case": CLEAN.replace("file,label,rate_hz,load", "FILE,Label,Rate (Hz),Load"),
    "padded cells": CLEAN.replace(",", " ,  "),
    "quoted cells": CLEAN.replace("défaut", '"défaut"'),
    "title rows": "Rig 3, March,,\n,,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,\n\n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "backslashes": CLEAN.replace("/", "\\"),
    "file in other case": CLEAN.replace("run/a.npy", "RUN/A.NPY"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "decimal conditions": CLEAN.replace("000,1", "000.0,1.0"),
    "decimal commas": CLEAN.replace(",", ";").replace("000;1", "000,00;1,0"),
    "rate with its unit": CLEAN.replace("12000", "12 kHz"),
    "rate with thousands": CLEAN.replace("12000", '"12,000.00"'),
}


def read(text):
    Path("run").mkdir(exist_ok=True)
    for name in ("a.npy", "轴承 é.npy"):
        Path("run", name).touch()
    Path("m.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_manifest(Path("m.csv"))


@pytest.mark.parametrize("form", FORMS)
def test_forms_give_the_clean_catalog(form):
    catalog = read(FORMS[form])
    assert [(r.path, r.label, r.rate_hz) for r in catalog.recordings] == [
        (Path.cwd() / "run/a.npy", "défaut", 12000),
        (Path.cwd() / "run/轴承 é.npy", "内圈", 12000),
    ]
    for one in ("1", "1.0", " 1"):
        assert catalog.select({"load": [one]}) == [catalog.recordings[0]]


@pytest.mark.parametrize(
    ("encoding", "label"),
    [("cp1252", word) for word in ("Größe", "Außenring", "Öl", "créée", "m/s²]", "GRÖßE")]
    + [("gb18030", word) for word in ("内圈", "內圈", "好", "X轴acc", "m/s²")],
)
def test_one_word_tells_windows_1252_from_gb18030(encoding, label):
    assert read(f"file,label\na,{label}\n".encode(encoding)).labels == [label]


def test_a_workbook_is_read_from_the_sheet_that_has_the_columns():
    book = Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in (["Rig 3"], [None, "File", "Label", "Rate (Hz)", "Load"], [None, "a", 7, 12e3, 1.5]):
        sheet.append(row)
    book.save("m.xlsx")
    [recording] = read_manifest(Path("m.xlsx")).select({"load": ["1.5"]})
    assert (recording.name, recording.label, recording.rate_hz) == ("a", "7", 12000)


def test_the_optional_columns():
    catalog = read("file,label,unit,time,bearing\na,Healthy,g,2026-03-01,6205\nb,worn,,,K001\n")
    first, second = catalog.recordings
    assert (first.rate_hz, first.unit, first.time) == (0, "g", "2026-03-01")
    assert (first.fault_orders["inner"], second.fault_orders) == (5.415, {})
    assert catalog.healthy == ("Healthy",)
    assert "K001" in catalog.notices[0]


def test_a_folder_is_listed_once_however_many_files_are_missing(monkeypatch):
    listed, glob = [], Path.glob
    monkeypatch.setattr(Path, "glob", lambda *given: listed.append(given) or glob(*given))
    read("file,label\n" + "".join(f"RUN/{number}.npy,a\n" for number in range(500)))
    assert len(listed) == 2


def test_labels_that_differ_in_case_are_one_but_numbers_stay_text():
    text = "file,label,rate_hz\na,Normal,1\nb,normal ,1\nc,007,1\nd,7,1\ne,NA,1\n"
    assert read(text).labels == ["Normal", "007", "7", "NA"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("file,label,rate_hz\n", "no recordings"),
        (CLEAN.replace("label", "class"), "no column label"),
        (CLEAN.replace("load", "Label"), "'label' appears twice"),
        (CLEAN.replace("défaut", ""), "line 2: the label cell is empty"),
        (CLEAN.replace("12000", "fast"), "line 2: rate_hz must be a number"),
        (CLEAN.replace("12000", "0"), "above zero"),
        (CLEAN.replace("12000", '"12,000"'), "ambiguous"),
        (CLEAN.replace("12000", "12.000"), "ambiguous"),
        (CLEAN.replace("défaut", "inner, small"), "line 2 has 5 cells"),
        (b"file,label\n\0\0\0\0", "not text"),
    ],
)
def test_mistakes_name_the_cause(text, message):
    with pytest.raises(InputError, match=rf"m\.csv: .*{message}"):
        read(text)


def test_a_speed_with_three_decimals_is_ambiguous_only_if_a_shaft_could_turn_that_fast():
    Path("a.npy").touch()
    Path("m.csv").write_text("file,label,rate_hz,rpm\na.npy,ok,12000,820.505")
    assert read_manifest(Path("m.csv")).recordings[0].rpm == 820.505
    Path("m.csv").write_text("file,label,rate_hz,rpm\na.npy,ok,12000,1.480")
    with pytest.raises(InputError, match="ambiguous"):
        read_manifest(Path("m.csv"))
