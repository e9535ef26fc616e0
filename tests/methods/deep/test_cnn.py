from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone

from faultda import InputError
from faultda.conformance import check_method
from faultda.core.context import Context
from faultda.methods.deep import CNN
from faultda.methods.deep.estimator import AdaptationName

torch = pytest.importorskip("torch")
nn = torch.nn
ADAPTATIONS = get_args(AdaptationName)


def tones(labels, seed=0, channels=1, samples=256, hum=0.0):
    """A tone for each class in noise; `hum` adds one that all classes share."""
    rng = np.random.default_rng(seed)
    turns = 2 * np.pi * (np.arange(samples) + 999 * rng.random((len(labels), channels, 1)))
    signal = np.sin(0.04 * (1 + labels[:, None, None]) * turns) + hum * np.sin(0.31 * turns)
    return signal + 0.3 * rng.normal(size=signal.shape)


LABELS = np.arange(60) % 3
SOURCE, TARGET = tones(LABELS), tones(LABELS, seed=1, hum=0.2)


def fitted(target=TARGET, context=None, **chosen):
    return CNN(**{"steps": 3, "batch": 12} | chosen).fit(SOURCE, LABELS, target, context)


def embedding(**chosen):
    return fitted(**chosen).transform(TARGET)


def own_network(channels=1):
    layers = nn.Conv1d(channels, 6, 15, 4), nn.BatchNorm1d(6), nn.ReLU(), nn.Dropout(0.1)
    return nn.Sequential(*layers, nn.AdaptiveAvgPool1d(1))


def test_it_conforms():
    check_method(CNN(adaptation="dsan", steps=25, batch=8))


@pytest.mark.parametrize("adaptation", ADAPTATIONS)
def test_every_adaptation_learns(adaptation):
    assert np.mean(fitted(adaptation=adaptation, steps=60).predict(TARGET) == LABELS) >= 0.9


@pytest.mark.parametrize("adaptation", ["adabn", "mkmmd", "coral"])
def test_adapting_overcomes_a_hum_that_defeats_the_plain_network(adaptation):
    target = tones(LABELS, seed=1, hum=3)
    plain, adapted = (
        np.mean(fitted(target, adaptation=name, steps=100).predict(target) == LABELS)
        for name in ("none", adaptation)
    )
    assert plain < 0.8 < 0.95 < adapted


def test_only_the_loss_differs_between_adaptations():
    unweighted = [embedding(adaptation=name, weight=0) for name in ("mkmmd", "coral", "cdan")]
    assert np.allclose(unweighted[0], unweighted[1:], atol=1e-5)
    assert not np.allclose(unweighted[0], embedding(adaptation="mkmmd"), atol=1e-3)


@pytest.mark.parametrize("adaptation", ["none", "groupdro"])
def test_these_never_look_at_the_target(adaptation):
    blind = embedding(adaptation=adaptation, target=TARGET[:0])
    assert np.array_equal(blind, embedding(adaptation=adaptation))


def test_groupdro_is_told_the_source_domains():
    told = embedding(adaptation="groupdro", context=Context(domains=3 + 4 * (LABELS == 0)))
    assert not np.allclose(told, embedding(adaptation="groupdro"), atol=1e-3)


def test_adabn_takes_the_targets_statistics_whatever_their_order():
    target = tones(np.repeat([0, 1, 2], 100), hum=2)
    backbone = nn.Sequential(own_network()[:3], nn.AdaptiveAvgPool1d(1), nn.BatchNorm1d(6, 1e-9))
    backbone[2].requires_grad_(False)
    method = fitted(target, adaptation="adabn", backbone=backbone)
    features = method.transform(target)
    assert np.allclose([features.mean(axis=0), features.std(axis=0)], [[0], [1]], atol=0.05)
    assert np.array_equal(method.transform(TARGET, "source"), embedding(backbone=backbone))


def test_reject_calls_a_new_class_unknown():
    target = np.concatenate([tones(LABELS, seed=1), tones(np.full(20, 7))])
    predicted = fitted(target, reject=True, steps=80).predict(target)
    assert np.mean(predicted[:60] == LABELS) >= 0.9
    assert np.mean(predicted[60:] == -1) >= 0.9


def test_the_seeds_alone_decide_a_fit_and_torch_is_left_as_it_was():
    first = embedding(adaptation="dann", backbone=own_network())
    backbone, threads = own_network(), torch.get_num_threads()
    torch.set_num_threads(3)
    state = torch.get_rng_state()
    with torch.no_grad():
        second = embedding(adaptation="dann", backbone=backbone)
    assert torch.get_num_threads() == 3
    torch.set_num_threads(threads)
    assert torch.equal(state, torch.get_rng_state())
    assert np.array_equal(first, second)
    for other in ({"seed": 1}, {"context": Context(seed=1)}):
        assert not np.allclose(first, embedding(adaptation="dann", backbone=backbone, **other))


def test_a_users_module_is_left_alone_and_its_frozen_layers_are_kept():
    backbone = own_network()
    before = {name: value.clone() for name, value in backbone.state_dict().items()}
    clone(CNN(backbone=backbone, steps=2)).fit(SOURCE, LABELS, TARGET)
    fitted(backbone=backbone)
    assert backbone.training
    assert all(torch.equal(before[name], value) for name, value in backbone.state_dict().items())

    frozen = nn.Conv1d(1, 2, 256, bias=False).requires_grad_(False)
    frozen.weight[:] = 0
    assert not embedding(backbone=frozen).any()


def test_a_backbone_may_be_lazy_or_a_function_of_the_shape():
    assert embedding(backbone=nn.Sequential(nn.Flatten(), nn.LazyLinear(5))).shape == (60, 5)
    by_shape = embedding(backbone=lambda samples: nn.Linear(samples, 7), input="spectrum")
    assert by_shape.shape == (60, 7)


@settings(max_examples=25)
@given(
    st.sampled_from(["small", "wdcnn", "udtl"]),
    st.sampled_from(["raw", "spectrum"]),
    st.integers(1, 3),
    st.integers(4, 1100),
    st.sampled_from([1e-30, 1e30]),
)
def test_any_shape_fits_and_units_do_not_matter(backbone, shown, channels, samples, unit):
    X = tones(LABELS[:4], channels=channels, samples=samples)
    X[0, 0] = 0.3
    method = CNN(backbone=backbone, input=shown, steps=1, batch=2).fit(X, LABELS[:4], X)
    assert np.allclose(method.transform(X), method.transform(X * unit), atol=1e-3)


@pytest.mark.parametrize("adaptation", ADAPTATIONS)
def test_a_training_step_keeps_every_tensor_on_the_device(adaptation):
    """The meta device stands in for a GPU: it too refuses to mix with the processor's tensors."""
    from faultda.methods.deep import adaptations, backbones, training

    backbone, width = backbones.build_backbone("small", torch.zeros(2, 1, 256), spectrum=False)
    head = adaptations.ADAPTATIONS[adaptation](width, 3, 1)
    source = training.Lesson(SOURCE.astype(np.float32), LABELS, 0 * LABELS)
    batches = training.lessons(source, source.inputs, 4, shift=True, seed=0)
    training.train(backbone, head, batches, steps=1, learning_rate=0.1, weight=1, device="meta")
    assert all(value.is_meta for value in head.state_dict().values())


@pytest.mark.parametrize("device", ["cuda", "mps"])
def test_a_gpu_trains_if_it_is_there_and_is_refused_if_not(device):
    if torch.get_device_module(device).is_available():
        method = fitted(adaptation="dsan", steps=60, device=device)
        assert np.mean(method.predict(TARGET) == LABELS) >= 0.9
    else:
        with pytest.raises(InputError, match=f"device: .* no {device} device.* device: cpu"):
            CNN(device=device).check_settings()


class Pair(nn.Module):
    def forward(self, windows):
        return windows, windows


@pytest.mark.parametrize(
    ("chosen", "message"),
    [
        ({"adaptation": "cdam"}, "Did you mean 'cdan'"),
        ({"backbone": "wdcn"}, "Did you mean 'wdcnn'"),
        ({"backbone": own_network(channels=2)}, r"shape \(windows, 1, 256\).*2 channels"),
        ({"backbone": Pair}, "one tensor"),
        ({"backbone": lambda: 3}, "not int"),
        ({"backbone": lambda width: nn.Linear(256, width)}, "width"),
        ({"backbone": nn.Linear(256, 4), "adaptation": "adabn"}, "batch normalisation"),
        ({"backbone": nn.Threshold(0, np.nan)}, "not finite"),
        ({"adaptation": "adabn", "target": TARGET[:1]}, "two target windows"),
        ({"adaptation": "dann", "target": TARGET[:0]}, "needs target windows"),
        ({"target": TARGET[:, 0]}, r"\(windows, channels, samples\)"),
    ],
)
def test_bad_calls_say_why(chosen, message):
    with pytest.raises(InputError, match=message):
        embedding(**chosen)


def test_a_step_that_cannot_fit_in_memory_is_refused():
    with pytest.raises(InputError, match="smaller batch"):
        CNN(backbone="udtl", batch=1024).check_size(10, 10**7)
