import numpy as np
from numpy.testing import assert_allclose
from scipy.special import log_expit, log_softmax

from faultda.methods.dafd import dafd_gradients
from faultda.methods.dann import dann_gradients
from faultda.methods.network import Adam

RNG = np.random.default_rng(0)
BATCH, CODES = RNG.normal(size=(8, 5)), np.array([0, 1, 2, 1])


def random_arrays(*shapes):
    return [np.random.default_rng(place).normal(size=shape) for place, shape in enumerate(shapes)]


def finite_differences(loss, parameter, step=1e-6):
    gradient = np.zeros_like(parameter)
    for index in np.ndindex(parameter.shape):
        parameter[index] += step
        above = loss()
        parameter[index] -= 2 * step
        gradient[index] = (above - loss()) / (2 * step)
        parameter[index] += step
    return gradient


def test_dafd_gradients():
    W, b, c = parameters = random_arrays((5, 7), 7, 5)

    def loss():
        hidden = np.maximum(BATCH @ W + b, 0)
        mmd = np.mean((hidden[:4].mean(0) - hidden[4:].mean(0)) ** 2)
        return np.mean((hidden @ W.T + c - BATCH) ** 2) + 3 * mmd + 9 * np.exp(-np.sum(W**2) / 30)

    gradients = dafd_gradients(parameters, BATCH, matching=3, growth=9, sigma=30)
    for parameter, gradient in zip(parameters, gradients, strict=True):
        assert_allclose(gradient, finite_differences(loss, parameter), atol=1e-6)


def test_dann_reverses_the_domain_gradient_in_the_hidden_layer_only():
    W, b, V, c = parameters = random_arrays((5, 7), 7, (7, 4), 4)

    def loss(domain_weight):
        outputs = np.maximum(BATCH @ W + b, 0) @ V + c
        label = -log_softmax(outputs[:4, :3], axis=1)[range(4), CODES].mean()
        domain = -log_expit(outputs[:, 3] * np.repeat([-1, 1], 4)).mean()
        return label + domain_weight * domain

    gradients = dann_gradients(parameters, BATCH, CODES, reversal=0.7)
    for parameter, gradient, weight in zip(parameters, gradients, [-0.7, -0.7, 1, 1], strict=True):
        expected = finite_differences(lambda weight=weight: loss(weight), parameter)
        assert_allclose(gradient, expected, atol=1e-6)


def test_adam_follows_the_published_update():
    [parameter] = random_arrays((300, 200))
    expected, mean, square = parameter.copy(), 0, 0
    optimiser = Adam([parameter], 0.01)
    for step in range(1, 300):
        gradient = expected + np.sin(step)
        mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
        expected -= 0.01 * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
        optimiser.update([gradient])
    assert_allclose(parameter, expected, atol=1e-9)
