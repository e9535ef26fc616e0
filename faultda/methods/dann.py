import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from faultda.core.numerics import Array, softmax
from faultda.core.pair import DomainPair
from faultda.methods.base import Domain, Method
from faultda.methods.network import Network, initial_weights, rectified


@dataclass(kw_only=True, eq=False)
class DANN(Network, Method):
    """The shallow domain-adversarial network (Ganin et al. 2016).

    A hidden layer feeds a softmax over the classes and a logistic domain classifier, whose
    gradient reaches the layer reversed. Its weight λ rises from 0 to `adversary` as in the paper.
    """

    adversary: Annotated[float, Field(ge=0, description="Weight of the reversal (λ).")] = 0.03

    def _learn(self, pair: DomainPair) -> None:
        rng = self._generator(pair)
        self.layer_ = self._new_layer(pair, rng)
        # One output for each class, and a last one for the domain.
        outputs = len(self.classes_) + 1
        self.head_ = initial_weights(rng, self.hidden, outputs), np.zeros(outputs, np.float32)
        parameters = [self.layer_.weights, self.layer_.bias, *self.head_]

        def gradients(batch: Array, codes: Array, progress: float) -> list[Array]:
            reversal = self.adversary * math.tanh(5 * progress)
            return dann_gradients(parameters, batch, codes, reversal)

        self._train(pair, self.layer_, parameters, gradients, rng)

    def _embed(self, X: Array, domain: Domain) -> Array:
        return self.layer_(X)

    def _classify(self, embedded: Array) -> Array:
        weights, bias = self.head_
        return (embedded @ weights + bias)[:, :-1].argmax(axis=1)


def dann_gradients(
    parameters: list[Array], batch: Array, codes: Array, reversal: float
) -> list[Array]:
    """The head descends label + domain loss; the layer descends label − λ·domain loss."""
    weights, bias, head, head_bias = parameters
    n_source = len(codes)
    hidden = rectified(batch, weights, bias)
    outputs = hidden @ head + head_bias

    errors = np.zeros_like(outputs)
    errors[:n_source, :-1] = softmax(outputs[:n_source, :-1]) / n_source
    errors[np.arange(n_source), codes] -= 1 / n_source
    is_target = np.arange(len(batch)) >= n_source
    errors[:, -1] = (0.5 + 0.5 * np.tanh(outputs[:, -1] / 2) - is_target) / len(batch)
    head_gradients = [hidden.T @ errors, errors.sum(axis=0)]

    errors[:, -1] *= -reversal
    hidden_errors = errors @ head.T
    hidden_errors *= hidden > 0
    return [batch.T @ hidden_errors, hidden_errors.sum(axis=0), *head_gradients]
