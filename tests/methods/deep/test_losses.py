"""Each adaptation's loss against its definition, written out pair by pair in NumPy."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, softmax
from scipy.stats import entropy

torch = pytest.importorskip("torch")

from faultda.methods.deep import losses  # noqa: E402
from faultda.methods.deep.adaptations import ADAPTATIONS  # noqa: E402
from faultda.methods.deep.adversaries import BoundedLinear  # noqa: E402
from faultda.methods.deep.objective import Batch  # noqa: E402
from faultda.methods.deep.runtime import seeded  # noqa: E402

WIDTH, CLASSES, STRENGTH = 4, 3, 0.7
CODES, DOMAINS = np.array([0, 1, 2, 0, 1, 1]), np.array([0, 0, 0, 0, 1, 1])
SOURCE, TARGET = range(6), range(6, 11)


class Step:
    """One adaptation's loss on random features, and its ingredients as arrays."""

    def __init__(self, name, seed=0, strength=STRENGTH):
        with seeded(seed):
            self.adaptation = ADAPTATIONS[name](WIDTH, CLASSES, 2).double().eval()
        self.z = 3 * np.random.default_rng(seed).normal(size=(11, WIDTH))
        features = torch.tensor(self.z, requires_grad=True)
        logits = self.adaptation.logits(features)
        self.batch = Batch(features, logits, torch.tensor(CODES), torch.tensor(DOMAINS), strength)
        loss = self.adaptation(self.batch)
        loss.backward()
        self.loss, self.gradient = loss.item(), features.grad.numpy()
        self.p = softmax(logits.detach().numpy(), axis=1)
        self.errors = -np.log(self.p[SOURCE, CODES])
        self.penalty = self.loss - self.errors.mean()

    def layer(self, name, inputs=None):
        inputs = torch.tensor(self.z if inputs is None else inputs)
        return getattr(self.adaptation, name)(inputs).detach().numpy()

    def kernel(self, i, j):
        width = np.mean([np.sum((a - b) ** 2) for a, b in itertools.combinations(self.z, 2)])
        distance = np.sum((self.z[i] - self.z[j]) ** 2)
        return sum(np.exp(-distance / (width * factor)) for factor in (0.25, 0.5, 1, 2, 4))


def mmd(kernel, on_source=(1,) * 6, on_target=(1,) * 5):
    weights = np.r_[np.divide(on_source, sum(on_source)), -np.divide(on_target, sum(on_target))]
    return sum(weights[i] * weights[j] * kernel(i, j) for i in range(11) for j in range(11))


def discrimination(logits, on_source=None, on_target=None):
    source = np.average(-np.log(expit(logits[SOURCE])), weights=on_source)
    return (source + np.average(-np.log(1 - expit(logits[TARGET])), weights=on_target)) / 2


@pytest.mark.parametrize("name", ["none", "adabn"])
def test_without_a_penalty_the_loss_is_the_cross_entropy(name):
    step = Step(name)
    assert step.loss == pytest.approx(step.errors.mean())


def test_mkmmd():
    step = Step("mkmmd")
    assert step.penalty == pytest.approx(STRENGTH * mmd(step.kernel))


def test_jmmd():
    step = Step("jmmd")

    def joint(i, j):
        return step.kernel(i, j) * np.exp(-np.sum((step.p[i] - step.p[j]) ** 2) / 1.68)

    assert step.penalty == pytest.approx(STRENGTH * mmd(joint))


def test_coral():
    step = Step("coral")
    gap = np.cov(step.z[SOURCE].T) - np.cov(step.z[TARGET].T)
    assert step.penalty == pytest.approx(STRENGTH * np.linalg.norm(gap) ** 2 / (4 * WIDTH))


@pytest.mark.parametrize("seed", range(4))
def test_dsan(seed):
    step = Step("dsan", seed)
    given_to_target = set(step.p[TARGET].argmax(axis=1))
    by_class = [mmd(step.kernel, c == CODES, step.p[TARGET, c]) for c in given_to_target]
    assert step.penalty == pytest.approx(STRENGTH * np.mean(by_class), rel=1e-5)


def test_dann():
    step = Step("dann")
    assert step.penalty == pytest.approx(discrimination(step.layer("adversary")))


def test_the_backbone_climbs_the_loss_that_the_discriminator_descends():
    step, unopposed = Step("dann"), Step("dann", strength=0)
    nudge = 1e-6 * np.random.default_rng(1).normal(size=step.z.shape)
    before, after = (discrimination(step.layer("adversary", z)) for z in (step.z, step.z + nudge))
    followed = np.sum((step.gradient - unopposed.gradient) * nudge)
    assert followed == pytest.approx(-STRENGTH * (after - before), rel=1e-3)
    assert np.allclose(unopposed.gradient, Step("none").gradient)


def test_a_discriminators_layer_comes_to_stretch_nothing():
    with seeded(0):
        layer = BoundedLinear(5, 3)
    for _ in range(200):
        matrix = (layer(torch.eye(5)) - layer.bias).detach().numpy()
    assert np.linalg.norm(matrix, ord=2) == pytest.approx(1, abs=1e-4)


def test_cdan():
    step = Step("cdan")
    joint = np.array([np.outer(p, z).ravel() for p, z in zip(step.p, step.z, strict=True)])
    sure = 1 + np.exp(-entropy(step.p, axis=1))
    expected = discrimination(step.layer("adversary", joint), sure[SOURCE], sure[TARGET])
    assert step.penalty == pytest.approx(expected)


def test_mcd():
    step, unopposed = Step("mcd"), Step("mcd", strength=0)

    def terms(z):
        first, second = (softmax(step.layer(name, z), axis=1) for name in ("head", "rival"))
        errors = -np.log(first[SOURCE, CODES] * second[SOURCE, CODES]).mean()
        return errors, np.abs(first - second)[TARGET].sum(axis=1).mean() / 2

    errors, gap = terms(step.z)
    assert step.loss == pytest.approx(errors - STRENGTH * gap)
    # The classifiers widen the gap by descending that, but the backbone must narrow it.
    nudge = 1e-6 * np.random.default_rng(1).normal(size=step.z.shape)
    followed = np.sum((step.gradient - unopposed.gradient) * nudge)
    assert followed == pytest.approx(STRENGTH * (terms(step.z + nudge)[1] - gap), rel=1e-3)


def test_pada():
    step = Step("pada")
    weights = (0.9 / CLASSES + 0.1 * step.p[TARGET].mean(axis=0))[CODES]
    contest = discrimination(step.layer("adversary"), weights)
    assert step.loss == pytest.approx(np.average(step.errors, weights=weights) + contest)


def test_uan():
    step = Step("uan")
    observed = step.layer("observer")
    score = expit(observed) - entropy(step.p, axis=1) / np.log(CLASSES)
    on_source, on_target = score[SOURCE].max() - score[SOURCE], score[TARGET] - score[TARGET].min()
    contest = discrimination(step.layer("adversary"), on_source, on_target)
    assert step.penalty == pytest.approx(contest + discrimination(observed))
    decided = step.layer("decide")
    assert list(decided) == list(np.where(score < 0, -1, step.p.argmax(axis=1)))
    assert 0 < np.sum(decided == -1) < len(decided)


def test_groupdro():
    step = Step("groupdro")
    errors = np.array([step.errors[domain == DOMAINS].mean() for domain in (0, 1)])
    assert step.loss == pytest.approx(softmax(0.01 * errors) @ errors)
    for _ in range(99):
        loss = step.adaptation(step.batch).item()
    assert loss == pytest.approx(softmax(errors) @ errors, rel=1e-5)


@given(st.integers(0, 2**32), st.integers(2, 9), st.floats(0.1, 100))
def test_an_mmd_is_a_distance_that_no_shrinking_lowers(seed, rows, scale):
    source, target = torch.tensor(np.random.default_rng(seed).normal(size=(2, rows, 3)))
    distance = losses.mk_mmd(source, target).item()
    assert distance > 0
    assert losses.mk_mmd(source, source.flip(0)).item() == pytest.approx(0, abs=1e-9)
    factor = torch.tensor(scale, dtype=torch.float64, requires_grad=True)
    scaled = losses.mk_mmd(factor * target, factor * source)
    scaled.backward()
    assert scaled.item() == pytest.approx(distance, rel=1e-4)
    assert factor.grad.item() == pytest.approx(0, abs=1e-3)
