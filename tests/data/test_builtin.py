import numpy as np
import pytest
from scipy.io import loadmat
from scipy.signal import hilbert

from faultda.data.builtin import builtin_catalog
from faultda.data.signals import load_signals
from faultda.data.simulator import BEARING_6205, RATE_HZ, SECONDS, simulate


@pytest.mark.parametrize(
    ("name", "files", "labels"),
    [
        ("cwru", 48, 12),
        ("cwru-extended", 109, 12),
        ("gear", 280, 14),
        ("sqi-mfs", 21, 7),
        ("hit-rig", 21, 7),
    ],
)
def test_catalogs_are_whole(name, files, labels, tmp_path):
    catalog = builtin_catalog(name, tmp_path)
    assert len({r.path for r in catalog.recordings}) == files
    assert len({r.download.url for r in catalog.recordings}) == files
    assert len(catalog.labels) == labels
    assert set(catalog.healthy) < set(catalog.labels)
    assert all(r.group for r in catalog.recordings)


@pytest.mark.parametrize(
    ("end", "channel", "inner"), [("drive", "DE", 5.415), ("fan", "FE", 4.947)]
)
def test_each_end_of_cwru_has_its_own_channel_orders_and_bearings(end, channel, inner, tmp_path):
    chosen = builtin_catalog("cwru-extended", tmp_path).select({"end": [end], "size": ["7"]})
    assert {r.with_channels([]).channels[0].split("_")[1] for r in chosen} == {channel}
    assert {r.fault_orders["inner"] for r in chosen} == {inner}
    assert (len(chosen), len({r.group for r in chosen})) == (20, 3)


def test_cwru_keeps_to_the_usual_drive_end_files(tmp_path):
    catalog = builtin_catalog("cwru", tmp_path)
    chosen = catalog.select({"load": ["0"], "size": ["7"]})
    assert [r.path.name for r in chosen] == ["118.mat", "105.mat", "130.mat"]
    assert not any(r.fault_orders for r in catalog.select({"size": ["28"]}))


def test_another_column_can_give_the_labels(tmp_path):
    catalog = builtin_catalog("simulated", tmp_path)
    assert catalog.labelled_by("Fault").labels == ["normal", "inner", "outer", "ball"]
    assert catalog.labelled_by("fault").healthy == ("normal",)
    relabelled = catalog.labelled_by("load")
    assert relabelled.healthy == ()
    samples = relabelled.recordings[-1].read().columns[0].values
    assert np.array_equal(samples, simulate("ball", 3, 1350))


@pytest.mark.parametrize("label", ["inner_small", "outer_large", "ball"])
@pytest.mark.parametrize("rpm", [1800, 1350])
def test_simulated_faults_knock_at_their_order(label, rpm):
    spectrum = np.abs(np.fft.rfft(np.abs(hilbert(simulate(label, 0, rpm)))))
    orders = np.fft.rfftfreq(int(RATE_HZ * SECONDS), 1 / RATE_HZ) / (rpm / 60)
    loudest = orders[np.argmax(spectrum * ((orders > 3.2) & (orders < 6)))]
    assert loudest == pytest.approx(BEARING_6205[label.split("_")[0]], rel=0.01)


def test_file_99_gives_its_own_load_at_its_own_rate(real_data):
    [recording] = builtin_catalog("cwru", real_data).select({"load": ["2"], "fault": ["normal"]})
    recording = recording.with_channels([])
    signal = load_signals([recording], print)[recording]
    own = loadmat(real_data / "cwru/99.mat")["X099_DE_time"].ravel()
    assert signal.rate_hz == 48000
    assert np.allclose(signal.samples[0], own - own.mean(), atol=1e-6)


@pytest.mark.parametrize("name", ["cwru", "gear", "sqi-mfs"])
def test_every_real_recording_loads_and_is_its_own(name, real_data):
    present = [
        r.with_channels([]) for r in builtin_catalog(name, real_data).recordings if r.path.exists()
    ]
    signals = load_signals(present, print).values()
    assert len({signal.identity for signal in signals}) == len(present) > 20
