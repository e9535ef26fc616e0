import io
import json
import pickle
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from diagnosis.machines import RATE_HZ, record
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import faultda
from faultda.diagnosis import model_file

RELEASED = Path(__file__).parents[1] / "fixtures/model_1"
OPTIONS = {"rate_hz": RATE_HZ, "rpm": 1500, "bearing": "6203"}


def rewritten(name, content):
    with zipfile.ZipFile(RELEASED / "rig.model") as old, zipfile.ZipFile("bad.model", "w") as new:
        for entry in old.namelist():
            new.writestr(entry, content(old.read(entry)) if entry == name else old.read(entry))
    return "bad.model"


def as_npy(array):
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()


def test_a_saved_model_gives_the_same_verdicts_and_bytes(labelled):
    np.save("new.npy", record("inner", seconds=1))
    labelled.save("rig.model")
    loaded = faultda.load_model("rig.model")
    assert loaded.diagnose("new.npy", **OPTIONS).equals(labelled.diagnose("new.npy", **OPTIONS))
    loaded.save("again.model")
    assert Path("again.model").read_bytes() == Path("rig.model").read_bytes()


def test_a_model_of_format_1_keeps_its_verdicts():
    """The fixture is never regenerated. A change that fails here needs a new format version."""
    expected = pd.read_csv(RELEASED / "verdicts.csv", keep_default_na=False)
    found = faultda.load_model(RELEASED / "rig.model").diagnose(test=RELEASED / "new.csv")
    for column in ("file", "label", "condition", "status", "part"):
        assert list(found[column]) == list(expected[column])
    assert np.allclose(found["confidence"], expected["confidence"], atol=0.005)


def test_a_failed_write_leaves_the_old_model(labelled, healthy_only, monkeypatch):
    labelled.save("rig.model")

    def disk_full(*_, **__):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(np, "save", disk_full)
    with pytest.raises(faultda.InputError, match="No space"):
        healthy_only.save("rig.model")
    assert faultda.load_model("rig.model").labels == labelled.labels
    assert [path.name for path in Path().iterdir()] == ["rig.model"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.json", lambda old: json.dumps(json.loads(old) | {"version": 2}), "Upgrade"),
        ("model.json", lambda old: json.dumps(json.loads(old) | {"rate_hz": -1}), "damaged"),
        ("model.json", lambda old: json.dumps(json.loads(old) | {"labels": ["a"]}), "damaged"),
        ("model.json", lambda old: json.dumps(json.loads(old) | {"seconds": []}), "damaged"),
        ("model.json", lambda _: "[]", "damaged"),
        ("codes.npy", lambda _: as_npy(np.array([print])), "damaged"),
        ("codes.npy", lambda _: pickle.dumps([0, 1]), "damaged"),
        ("windows_0/floor.npy", lambda old: as_npy(np.load(io.BytesIO(old)) * np.nan), "damaged"),
        ("windows_0/tones.npy", lambda old: old[:-8], "damaged"),
        ("envelopes/lines.npy", lambda _: as_npy(np.zeros(3)), "damaged"),
    ],
)
def test_a_wrong_entry_is_refused(name, content, message):
    with pytest.raises(faultda.InputError, match=rf"bad\.model: .*{message}"):
        faultda.load_model(rewritten(name, content))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(place=st.floats(0, 1, exclude_max=True), cut=st.booleans())
def test_a_damaged_file_is_refused_or_unharmed(place, cut):
    content = bytearray((RELEASED / "rig.model").read_bytes())
    content[at := int(place * len(content))] ^= 0x55
    Path("bad.model").write_bytes(content[:at] if cut else content)
    with suppress(faultda.InputError):
        faultda.load_model("bad.model").save("read.model")
        faultda.load_model(RELEASED / "rig.model").save("whole.model")
        assert Path("read.model").read_bytes() == Path("whole.model").read_bytes()


def test_a_model_past_the_limit_is_refused(labelled, monkeypatch):
    monkeypatch.setattr(model_file, "MOST_BYTES", 1000)
    for call in (lambda: labelled.save("a"), lambda: faultda.load_model(RELEASED / "rig.model")):
        with pytest.raises(faultda.InputError, match="limit"):
            call()
