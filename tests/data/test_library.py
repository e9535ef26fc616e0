"""Datasets of the package bearing-datasets, built here by that package from local files."""

import hashlib
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from readings import G
from rigs import ROOT, run
from scipy.io import savemat

from faultda import InputError
from faultda.config import load_config
from faultda.data.builtin import builtin_catalog
from faultda.data.library import library_catalog
from faultda.data.signals import load_signals

package = pytest.importorskip("bearing_datasets")
DEFINITIONS = Path(package.__file__).parent / "datasets"
NOISE = np.random.default_rng(0)
BUILDER = """
import numpy as np

SENSOR = {"sensor_location": "test_bearing", "quantity": "acceleration", "sensitivity": "none"}
CHANNELS = {
    "current": SENSOR | {"sensor_location": "motor_supply", "quantity": "current", "unit": "A"},
    "far": SENSOR | {"sensor_location": "base", "unit": "m/s^2"},
    "near": SENSOR | {"unit": "V", "sensitivity": "100 mV/g"},
}

def recordings(raw_dir):
    for fault in ("normal", "inner"):
        x = np.load(raw_dir / "x.npy")
        yield {
            "recording_id": fault, "native_label": fault, "fault_type": fault,
            "fault_location": "none" if fault == "normal" else "test_bearing",
            "fs": {"current": 1000, "far": 4000, "near": 8000}, "speed_rpm": 1500.0,
            "bearing_id": f"B{len(fault)}", "bpfi": 5.0, "bpfo": 3.0, "bsf": 2.0, "ftf": 0.4,
            "signals": {"current": x, "far": x, "near": x},
        }
"""


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("BEARING_DATASETS_ROOT", str(tmp_path / "root"))
    monkeypatch.setattr("bearing_datasets.sources._open", lambda *_: pytest.fail("a download"))
    Path("raw").mkdir()
    return tmp_path / "root"


def build_from_raw(spec):
    spec.pop("files", None)
    spec["sources"] = [{"type": "local", "path": str(Path("raw").absolute())}]
    Path("definition/dataset.yaml").write_text(yaml.safe_dump(spec), encoding="utf-8")
    package.build(Path("definition").absolute())


def test_metadata_gives_channels_rates_units_orders_and_credit():
    Path("definition").mkdir()
    Path("definition/builder.py").write_text(BUILDER)
    np.save("raw/x.npy", x := np.resize([-1.0, 1.0], 500))
    build_from_raw({"name": "rig", "license": "CC0", "citation": "A rig."})
    catalog = library_catalog("rig")
    assert (catalog.healthy, catalog.credit[-20:]) == (("normal",), "A rig. Licence: CC0.")
    _, faulty = catalog.select({"speed_rpm": ["1500"]})
    assert (faulty.label, faulty.rpm, faulty.group) == ("inner", 1500, "rig B5")
    assert faulty.fault_orders == {"inner": 5, "outer": 3, "ball": 4, "cage": 0.4}

    by_sensor = catalog.select({"sensor_location": ["base"]})[1].with_channels([])
    assert by_sensor == faulty.with_channels(["far"])
    near, far = load_signals([faulty.with_channels([]), by_sensor], print).values()
    assert (near.rate_hz, near.unit, far.rate_hz, far.unit) == (8000, "g", 4000, "g")
    assert np.allclose(near.samples, 10 * x) and np.allclose(far.samples, x / G)


def test_the_real_hit_sm_build_holds_the_built_in_recordings(root, real_data, monkeypatch):
    (cache := root / "_raw/sha256").mkdir(parents=True)
    for path in [*real_data.glob("sqi-mfs/*.mat"), *real_data.glob("hit-rig/*.mat")]:
        shutil.copyfile(path, cache / hashlib.sha256(path.read_bytes()).hexdigest())
    package.build("hit_sm")
    rig = {"rig": "spectraquest", "fault_severity_level": [0, 1]}
    config = {
        "dataset": {"library": "hit_sm"},
        "window": 2048,
        "domains": {"A": rig | {"speed_rpm": 600}, "B": rig | {"speed_rpm": 900}},
        "sampling": 20,
        "methods": {"None": {"method": "none"}},
        "tasks": ["A->B"],
        "trials": 1,
    }
    read, signal = set(), package.Dataset.signal
    monkeypatch.setattr(
        package.Dataset, "signal", lambda *a, **k: read.add(a[1]) or signal(*a, **k)
    )
    assert len(run(config)) == 1
    assert len(read) == 6

    [ours] = builtin_catalog("sqi-mfs", real_data).select({"label": ["inner_2"], "rpm": ["600"]})
    [theirs] = library_catalog("hit_sm").select({"recording_id": ["spectraquest_IR2_600"]})
    first, second = load_signals([ours, theirs], print).values()
    assert np.array_equal(first.samples, second.samples)
    assert (second.rate_hz, theirs.rpm, theirs.fault_orders) == (51200, 600, ours.fault_orders)


def write_raw(name, file):
    """A few random samples, laid out as the published file is."""
    (path := Path("raw", file)).parent.mkdir(exist_ok=True)
    if name == "paderborn":
        (folder := Path("raw", path.stem, path.stem)).mkdir(parents=True)
        fields = [("Name", "O"), ("Data", "O")]
        channels = np.array([(n, NOISE.normal(size=50)) for n in ("force", "vibration_1")], fields)
        stem = f"N15_M07_F10_{path.stem}_1"
        savemat(folder / f"{stem}.mat", {stem: {"Y": channels}})
    else:
        width, header = (8, "\n" * 15) if name == "seu" else (1, "")
        np.savetxt(path, NOISE.normal(size=(50, width)), delimiter="\t", header=header)


@pytest.mark.parametrize(
    ("name", "rate_hz", "classes"), [("paderborn", 64000, 3), ("jnu", 50000, 4), ("seu", 5120, 5)]
)
def test_the_examples_fit_the_packages_definitions(name, rate_hz, classes):
    shutil.copytree(DEFINITIONS / name, "definition", ignore=shutil.ignore_patterns("*.json"))
    spec = yaml.safe_load(Path("definition/dataset.yaml").read_text(encoding="utf-8"))
    for file in spec["files"]:
        write_raw(name, file)
    build_from_raw(spec)
    [experiment] = load_config(ROOT / f"examples/library/{name}.yaml").experiments
    assert experiment.rate_hz == rate_hz
    assert {len(domain.counts) for domain in experiment.domains.values()} == {classes}


def test_what_is_missing_comes_with_its_command(root, monkeypatch):
    with pytest.raises(
        InputError, match=rf"(?s){re.escape(str(root))}.*bearing-datasets build jnu"
    ):
        library_catalog("jnu")
    with pytest.raises(InputError, match="Did you mean 'paderborn'"):
        library_catalog("padeborn")
    monkeypatch.setitem(sys.modules, "bearing_datasets", None)
    with pytest.raises(InputError, match=r"\[datasets\]"):
        library_catalog("jnu")
