"""What DAFD and DANN share: a hidden layer, minibatches and Adam, in float32 on NumPy."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from faultda.core.numerics import Array, row_blocks
from faultda.core.pair import DomainPair
from faultda.core.settings import Configurable

Hidden = Annotated[int, Field(ge=1, le=20_000, description="Units in the hidden layer.")]
Steps = Annotated[int, Field(ge=1, description="Minibatch updates; training never stops early.")]
LearningRate = Annotated[float, Field(gt=0, description="Adam's step size.")]

_INPUT_LENGTH = 5.0  # of a typical centred window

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
    """Updates in place and in blocks that stay in the processor's cache."""

    def __init__(self, parameters: list[Array], learning_rate: float) -> None:
        self._states = [(p.ravel(), *np.zeros((2, p.size), p.dtype)) for p in parameters]
        self._learning_rate = learning_rate
        self._updates = 0

    def update(self, gradients: list[Array]) -> None:
        """Take one step. The gradients are used up as scratch space."""
        self._updates += 1
        # The moments are kept as plain decayed sums; their (1 − β) factors are folded in here.
        first = 0.1 / (1 - 0.9**self._updates)
        second = (0.001 / (1 - 0.999**self._updates)) ** 0.5
        for state, gradient in zip(self._states, gradients, strict=True):
            for block in row_blocks(gradient.size, 1, values=2**15):
                parameter, mean, square = (array[block] for array in state)
                scratch = gradient.ravel()[block]
                mean *= 0.9
                mean += scratch
                scratch *= scratch
                square *= 0.999
                square += scratch
                np.sqrt(square, out=scratch)
                scratch += 1e-8 / second
                np.divide(mean, scratch, out=scratch)
                scratch *= self._learning_rate * first / second
                parameter -= scratch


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
        for step in range(self.steps):
            source = rng.integers(pair.n_source, size=self.batch)
            target = rng.integers(pair.n_source, len(inputs), size=self.batch)
            batch = inputs[np.concatenate([source, target])]
            optimiser.update(gradients(batch, codes[source], step / self.steps))
