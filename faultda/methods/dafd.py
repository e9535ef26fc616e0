import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.linalg import get_blas_funcs

from faultda.core.numerics import Array
from faultda.core.pair import DomainPair
from faultda.methods.adapter import Adapter, Embed, Scaling
from faultda.methods.network import Hidden, LearningRate, Network, Steps, rectified


@dataclass(kw_only=True, eq=False)
class DAFD(Network, Adapter):
    """A network for domain adaptation in fault diagnosis (Lu et al. 2017).

    An autoencoder with tied weights minimises its mean squared error, plus `matching` times the
    MMD of the hidden layer, plus `growth` times exp(−‖W‖²/σ), with σ the starting ‖W‖².
    """

    scaling: Scaling = "domain"
    hidden: Hidden = 1000
    learning_rate: LearningRate = 0.0003
    steps: Steps = 50
    matching: Annotated[float, Field(ge=0, description="Weight of the hidden MMD.")] = 0.1
    growth: Annotated[
        float, Field(ge=0, description="Weight of the term that keeps weights from shrinking.")
    ] = 0.1

    def _adapt(self, pair: DomainPair) -> Embed:
        key = "trained", self._embedding_key()
        return pair.shared_unlabelled(key, lambda: self._trained_layer(pair), either_way=True)

    def _trained_layer(self, pair: DomainPair) -> Embed:
        rng = self._generator(pair)
        layer = self._new_layer(pair, rng)
        parameters = [layer.weights, layer.bias, np.zeros(pair.X.shape[1], np.float32)]
        sigma = float(np.vdot(layer.weights, layer.weights))

        def gradients(batch: Array, codes: Array, progress: float) -> list[Array]:
            return dafd_gradients(parameters, batch, self.matching, self.growth, sigma)

        self._train(pair, layer, parameters, gradients, rng)
        return layer


def dafd_gradients(
    parameters: list[Array], batch: Array, matching: float, growth: float, sigma: float
) -> list[Array]:
    """Gradients on a batch whose first half is source. Error and MMD are means over units."""
    weights, bias, output_bias = parameters
    half = len(batch) // 2
    hidden = rectified(batch, weights, bias)
    # BLAS is faster with the large matrix untransposed.
    errors = ((weights @ hidden.T).T + (output_bias - batch)) * (2 / batch.size)

    hidden_errors = errors @ weights
    gap = hidden[:half].mean(axis=0) - hidden[half:].mean(axis=0)
    gap *= 2 * matching / (half * len(gap))
    hidden_errors[:half] += gap
    hidden_errors[half:] -= gap
    hidden_errors *= hidden > 0

    # The encoder's and the decoder's shares of the tied weights, in one product.
    weight_gradient = np.vstack([batch, errors]).T @ np.vstack([hidden_errors, hidden])
    squared_norm = float(np.vdot(weights, weights))
    pull = 2 * growth / sigma * math.exp(-squared_norm / sigma)
    get_blas_funcs("axpy", (weights,))(weights.ravel(), weight_gradient.ravel(), a=-pull)
    return [weight_gradient, hidden_errors.sum(axis=0), errors.sum(axis=0)]
