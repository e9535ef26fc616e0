"""Files that other programs wrote, where a copy of them lies beside the checkout."""

import shutil
from pathlib import Path

import pytest
from readings import read
from rigs import ROOT

from faultda import InputError
from faultda.data.readers import read_file

CASES = ROOT.parent / "shared/cases"
pytestmark = pytest.mark.skipif(not CASES.is_dir(), reason="../shared/cases is not here")


@pytest.mark.parametrize(
    ("name", "channel"),
    [
        ("cp1252.csv", "Beschl. X [m/s²]"),
        ("gb18030.csv", "水平振动"),
        ("excel_unicode.txt", "X"),
        ("tab_text.xls", "X"),
        ("comment.lvm", "Acceleration_0"),
        ("no_x_column.lvm", "Acceleration_0"),
    ],
)
def test_text(name, channel):
    values = read_file(CASES / "text" / name).channel(channel).values
    assert (len(values), values[0]) == (3000, -0.093238)
    assert read(CASES / "text" / name, channel).rate_hz == 12000


@pytest.mark.parametrize(
    ("name", "channel", "length", "rate_hz"),
    [
        ("dropped-samples/healthy_1500.csv", "accel_x", 2048, 4000),
        ("named-struct/healthy_1500.mat", "vibration_1", 2048, 64000),
        ("formats/uff/Sample_UFF58_ascii.uff", None, 79292, 65536),
        ("formats/uff/Sample_UFF58b_bin.uff", "Mic 01", 79292, 65536),
        ("formats/uff/binary8byte.uff", None, 250, 100),
        ("formats/tdms/raw1.tdms", "First Channel", 2000, 50000),
        ("formats/tdms/big_endian.tdms", "Phase sweep", 3500, 1000),
        ("formats/lvm/with_empty_fields.lvm", "Dev0/Ai2", 7, 1000),
        ("formats/lvm/long_single_header_multi_ch.lvm", "m_1", 16384, 1024),
        ("formats/lvm/multi_time_column.lvm", "Acceleration", 3, 51200),
        ("formats/lvm/short.lvm", "Response", 10, 25600),
    ],
)
def test_lengths_and_rates(name, channel, length, rate_hz):
    signal = read(CASES / name, channel)
    assert (signal.samples.shape[1], signal.rate_hz) == (length, rate_hz)


@pytest.mark.parametrize(
    ("name", "channel", "first"),
    [
        ("mat/string_v7.mat", None, 0.163082),
        ("mat/string_v73.mat", None, 0.163082),
        ("tdms/daqmx_linear_voltage_2ch.tdms", "ai0", -0.898502),
        ("lvm/with_comments.lvm", "Pressão ABS.", 1.833787),
    ],
)
def test_first_samples(name, channel, first):
    values = read_file(CASES / "formats" / name).channel(channel).values
    assert values[0] == pytest.approx(first, abs=1e-6)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("formats/uff/non_ascii_header.uff", "no time record"),
        ("formats/uff/sample_dataset58_psd.uff", "no time record"),
        ("formats/uff/dataset_milestone_in_header.uff", "cut off"),
        ("text/numbered_header.csv", "ambiguous"),
    ],
)
def test_refusals(name, message):
    with pytest.raises(InputError, match=message):
        read(CASES / name, "2")


@pytest.mark.parametrize(
    ("folder", "options"),
    [
        ("named-struct", "--pattern {label}_{rpm}.mat --channel vibration_1"),
        ("variable-names", "--pattern {label}_{rpm}.mat --channel DE_time --rate 12000"),
        ("three-dimensions", "--pattern {label}_{rpm}.npy --channel 3 --rate 25000"),
        ("no-extension", "--pattern {label}/{rpm}/* --channel 1 --rate 20000"),
        ("raw-float32", "--pattern {label}_{rpm}.dat --dtype float32 --rate 12000"),
    ],
)
def test_what_init_drafts_runs(folder, options, cli):
    shutil.copytree(CASES / folder, "rig", copy_function=shutil.copyfile)
    Path("rig").chmod(0o755)
    cli("init", "rig", *options.split())
    cli("run", "rig/experiment.yaml", "--trials", 1)
