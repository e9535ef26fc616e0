import numpy as np
import pytest
import pywt
import reference
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from faultda.core.memo import Memo
from faultda.features import FFT, MODWPT, PSFFC, STEPS, Extractor, L2Norm, MinMax, Windows
from faultda.features.chain import preprocess
from faultda.features.wavelets import modwpt_nodes, wpt_nodes

EXTRACTORS = [name for name, step in STEPS.items() if issubclass(step, Extractor)]


def noise(*shape):
    return np.random.default_rng(0).normal(size=shape)


@given(st.integers(16, 300), st.sampled_from(["haar", "db4", "sym8"]), st.integers(1, 4))
def test_modwpt_nodes_add_up_to_the_signal(length, wavelet, level):
    x = noise(2, length)
    assert_allclose(modwpt_nodes(x, wavelet, level).real.sum(axis=1), x, atol=1e-9)


@pytest.mark.parametrize("length", [50, 333, 512])
@pytest.mark.parametrize("wavelet", ["dmey", "db4"])
def test_modwpt_matches_the_time_domain_cascade(wavelet, length):
    x = noise(3, length)
    expected = reference.modwpt_reconstructions(x, wavelet, 4)
    assert_allclose(modwpt_nodes(x, wavelet, 4).real, expected, atol=1e-12)


@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
def test_the_192_features_match_their_definitions_at_any_scale(scale):
    x = scale * noise(9, 601)
    expected = reference.node_features(reference.modwpt_reconstructions(x, "dmey", 4))
    found = MODWPT().extract(Windows(x, 1000))
    assert found.shape == (9, 192)
    is_node_mean = np.isin(np.arange(192), np.arange(1, 96, 6))
    assert_allclose(found[:, ~is_node_mean], expected[:, ~is_node_mean], rtol=1e-4)
    assert_allclose(found[:, is_node_mean], expected[:, is_node_mean], atol=1e-12 * scale)


@pytest.mark.parametrize("nodes", [modwpt_nodes, wpt_nodes])
def test_nodes_are_in_frequency_order(nodes):
    tones = np.cos(np.pi * np.outer(np.arange(16) + 0.5, np.arange(1024)) / 16)
    assert list(np.abs(nodes(tones, "dmey", 4)).mean(axis=-1).argmax(axis=1)) == list(range(16))


def test_wpt_matches_pywavelets():
    x = noise(256)
    # PyWavelets keeps the other phase of each decimation, which amounts to a shift.
    shift = (pywt.Wavelet("db4").dec_len // 2) * (2**3 - 1)
    found = np.roll(wpt_nodes(np.roll(x, -shift)[None], "db4", 3)[0].real, shift, axis=1)
    packet = pywt.WaveletPacket(x, "db4", "periodization", maxlevel=3)
    for node, reconstruction in zip(packet.get_level(3, "freq"), found, strict=True):
        alone = pywt.WaveletPacket(None, "db4", "periodization", maxlevel=3)
        alone[node.path] = node.data
        assert_allclose(reconstruction, alone.reconstruct(), atol=1e-10)


def test_fft_keeps_the_first_half_of_the_bins():
    spectrum = FFT().extract(Windows(np.cos(2 * np.pi * 7 * np.arange(100) / 100)[None], 100))
    assert_allclose(spectrum[0], 50 * (np.arange(50) == 7), atol=1e-9)


@pytest.mark.parametrize("name", EXTRACTORS)
@pytest.mark.parametrize("length", [16, 257, 4096])
def test_extractors_treat_windows_and_channels_apart_and_take_silence(name, length):
    samples, rpm = noise(40, 2, length), np.linspace(600, 3000, 40)
    samples[3] = 0
    together = STEPS[name]().extract(Windows(samples, 12000, rpm))
    alone = STEPS[name]().extract(Windows(samples[-1:, 1], 12000, rpm[-1:]))
    assert np.isfinite(together).all()
    assert_allclose(together[-1, together.shape[1] // 2 :], alone[0], rtol=1e-3, atol=1e-5)


def test_l2norm_scales_features_over_both_domains_and_then_windows():
    X = np.c_[np.abs(noise(10, 4)), np.zeros(10)]
    columns = X[:, :4] / np.linalg.norm(X[:, :4], axis=0)
    found = L2Norm().fit(X[:6], np.zeros(6), X[6:]).transform(X)
    assert_allclose(found[:, :4], columns / np.linalg.norm(columns, axis=1, keepdims=True))
    assert not found[:, 4].any()


@given(st.integers(0, 999), st.integers(2, 6))
def test_psffc_indices_match_their_definitions(seed, classes):
    rng = np.random.default_rng(seed)
    y = np.arange(30 * classes) % classes
    X = y[:, None] * rng.uniform(0.8, 3, 5) + rng.normal(size=(len(y), 5))
    found = PSFFC(features=2).fit(X, y, X).indices_
    deviation = sum(np.abs(X[y == c] - X[y == c].mean(0)).mean(0) for c in range(classes))
    assert_allclose(found["ARI"], reference.feature_ari(X, y), atol=1e-9)
    assert_allclose(found["SMD"], deviation)
    assert_allclose(found["FSD"], found["ARI"] / deviation)
    assert_allclose(found["SPCC"], np.abs(np.corrcoef(X.T)).sum(0) - 1)


def test_psffc_prefers_telling_features_and_ignores_the_target():
    y = np.arange(90) % 3
    X = np.c_[noise(90, 6), np.ones(90)]
    X[:, [2, 4]] = X[:, [2, 4]] / 5 + np.c_[y, y == 1]
    for target in (X, 100 * noise(5, 7)):
        assert set(PSFFC(features=2).fit(X, y, target).selected_) == {2, 4}


def test_chains_share_their_beginning_and_join_extractors_side_by_side():
    windows, y, memo = Windows(noise(12, 64), 100), np.arange(8) % 2, Memo()
    first, _ = preprocess([FFT(), MinMax()], windows, y, memo)
    assert preprocess([FFT(), MinMax()], windows, y, memo)[0] is first
    assert preprocess([FFT(taper="hann"), MinMax()], windows, y, memo)[0] is not first
    assert preprocess([FFT(), MODWPT()], windows, y, memo)[0].X.shape == (12, 32 + 192)
