"""What DAFD and DANN share: a hidden layer, minibatches and Adam, in float32 on NumPy."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import Field
from scipy.linalg import get_blas_funcs

from faultda.core.numerics import Array, row_blocks
from faultda.core.pair import DomainPair
from faultda.core.settings import Configurable

Hidden = Annotated[int, Field(ge=1, le=20_000, description="Units in the hidden layer.")]
Steps = Annotated[int, Field(ge=1, description="Minibatch updates; training never stops early.")]
LearningRate = Annotated[float, Field(gt=0, description="Adam's step size.")]

_INPUT_LENGTH = 5.0  # of a typical centred window
_ADAM_SPAN = 128  # steps after which the growing weights of its sums start again at 1

#: Takes a batch (source rows, then as many target rows), its source codes and the share of
#: training done; gives one gradient for each parameter.
Gradients = Callable[[Array, Array, float], list[Array]]


@dataclass(frozen=True)
class HiddenLayer:
    """Centred and scaled features through one layer of rectified units."""

    mean: Array
    scale: float
    weights: Array
    bias: Array

    def inputs(self, X: Array) -> Array:
        return ((X - self.mean) / self.scale).astype(np.float32)

    def __call__(self, X: Array) -> Array:
        return rectified(self.inputs(X), self.weights, self.bias)


def rectified(inputs: Array, weights: Array, bias: Array) -> Array:
    hidden = inputs @ weights
    hidden += bias
    return np.maximum(hidden, 0, out=hidden)


def initial_weights(rng: np.random.Generator, inputs: int, outputs: int) -> Array:
    """Glorot's uniform start."""
    weights = rng.random((inputs, outputs), dtype=np.float32)
    weights -= 0.5
    weights *= 2 * (6 / (inputs + outputs)) ** 0.5
    return weights


class Adam:
    """Updates in place, in blocks that stay in the processor's cache, and in few passes.

    Its moments are plain sums in which each gradient weighs more than the last, so no pass is
    spent on letting them decay.
    """

    def __init__(self, parameters: list[Array], learning_rate: float) -> None:
        self._moments = [np.zeros((2, p.size), p.dtype) for p in parameters]
        self._blocks: list[list[Any]] = [
            [(rows, p.ravel()[rows], *moments[:, rows]) for rows in row_blocks(p.size, 1, 2**15)]
            for p, moments in zip(parameters, self._moments, strict=True)
        ]
        self._add = get_blas_funcs("axpy", parameters)
        self._learning_rate = learning_rate
        self._updates = 0

    def update(self, gradients: list[Array]) -> None:
        """Take one step. The gradients are used up as scratch space."""
        age = self._updates % _ADAM_SPAN
        if self._updates and not age:
            for moments in self._moments:
                moments *= (np.array([[0.9], [0.999]]) ** _ADAM_SPAN).astype(moments.dtype)
        self._updates += 1
        add, of_mean, of_square = self._add, 0.9**-age, 0.999**-age
        first = 0.1 / (1 - 0.9**self._updates) / of_mean
        second = (0.001 / (1 - 0.999**self._updates) / of_square) ** 0.5
        stride, floor = -self._learning_rate * first / second, 1e-8 / second
        for blocks, gradient in zip(self._blocks, gradients, strict=True):
            for rows, parameter, mean, square in blocks:
                scratch = gradient.ravel()[rows]
                add(scratch, mean, a=of_mean)
                add(np.square(scratch, out=scratch), square, a=of_square)
                np.sqrt(square, out=scratch)
                scratch += floor
                add(np.divide(mean, scratch, out=scratch), parameter, a=stride)


@dataclass(kw_only=True, eq=False)
class Network(Configurable):
    """The settings and training loop of a network with one hidden layer."""

    hidden: Hidden = 200
    steps: Steps = 200
    learning_rate: LearningRate = 0.003
    batch: Annotated[int, Field(ge=1, description="Windows from each domain in a batch.")] = 32
    seed: Annotated[int, Field(ge=0, description="Seeds the weights and the batches.")] = 0

    def _generator(self, pair: DomainPair) -> np.random.Generator:
        # Mixed with the shuffled labels, so that each trial starts from its own weights.
        return np.random.default_rng([self.seed, zlib.crc32(pair.codes.astype("<i8").tobytes())])

    def _new_layer(self, pair: DomainPair, rng: np.random.Generator) -> HiddenLayer:
        weights = initial_weights(rng, pair.X.shape[1], self.hidden)
        # One scale for all features: scaling each by itself would amplify those that are noise.
        scale = float(np.sqrt(pair.X.var(axis=0).sum())) / _INPUT_LENGTH or 1.0
        return HiddenLayer(pair.X.mean(axis=0), scale, weights, np.zeros(self.hidden, np.float32))

    def _train(
        self,
        pair: DomainPair,
        layer: HiddenLayer,
        parameters: list[Array],
        gradients: Gradients,
        rng: np.random.Generator,
    ) -> None:
        inputs, codes = layer.inputs(pair.X), pair.codes
        optimiser = Adam(parameters, self.learning_rate)
        ends = np.array([0, pair.n_source, len(inputs)])
        for step, rows in enumerate(_batches(rng, ends, self.steps, self.batch)):
            optimiser.update(gradients(inputs[rows], codes[rows[: self.batch]], step / self.steps))


def _batches(rng: np.random.Generator, ends: Array, count: int, size: int) -> Iterator[Array]:
    """Each has `size` random rows from between each two of `ends`."""
    low, high = np.repeat(ends[:-1], size), np.repeat(ends[1:], size)
    for block in row_blocks(count, len(low), values=2**16):
        yield from rng.integers(low, high, (block.stop - block.start, len(low)))
