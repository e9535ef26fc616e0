"""Adaptations in which some layers work against the backbone."""

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, linear, normalize

from faultda.core.context import UNKNOWN
from faultda.methods.deep import losses
from faultda.methods.deep.objective import Adaptation, Batch


class BoundedLinear(nn.Linear):
    """A layer that stretches no input: spectral normalisation (Miyato et al. 2018).

    PyTorch's own version of it cannot be pickled.
    """

    direction: Tensor

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs)
        self.register_buffer("direction", torch.ones(inputs))

    def forward(self, rows: Tensor) -> Tensor:
        if self.training:
            # One power iteration a step keeps up with the direction that is stretched most.
            weight = self.weight.detach()
            self.direction = normalize(weight @ self.direction @ weight, dim=0)
        return linear(rows, self.weight / (self.weight @ self.direction).norm(), self.bias)


def _two_layers(width: int, outputs: int, layer: type[nn.Linear] = nn.Linear) -> nn.Module:
    return nn.Sequential(layer(width, 64), nn.ReLU(), layer(64, outputs))


def _discriminator(width: int, layer: type[nn.Linear] = BoundedLinear) -> nn.Module:
    """Bounded by default: one that is too sure of itself made CWRU's classes swap places."""
    return nn.Sequential(_two_layers(width, 1, layer), nn.Flatten(0))


class DANN(Adaptation):
    """A domain discriminator behind a gradient reversal (Ganin et al. 2016)."""

    def __init__(self, width: int, classes: int, domains: int) -> None:
        super().__init__(width, classes, domains)
        self.adversary = _discriminator(width)

    def penalty(self, batch: Batch) -> Tensor:
        return self.contest(batch, batch.features, torch.ones_like(batch.logits[:, 0]))

    def contest(self, batch: Batch, inputs: Tensor, weights: Tensor) -> Tensor:
        guesses = self.adversary(losses.reverse_gradient(inputs, batch.strength))
        return losses.domain_loss(guesses, weights, batch.n_source)


class CDAN(DANN):
    """DANN on features × predictions, with sure windows weighing more (Long et al. 2018)."""

    def __init__(self, width: int, classes: int, domains: int) -> None:
        super().__init__(width, classes, domains)
        self.adversary = _discriminator(width * classes)

    def penalty(self, batch: Batch) -> Tensor:
        logits = batch.logits.detach()
        joint = losses.multilinear(batch.features, logits.softmax(dim=1))
        return self.contest(batch, joint, 1 + (-losses.entropy(logits)).exp())


class MCD(Adaptation):
    """Two classifiers learn to disagree on the target, and the backbone to make them agree.

    This is the one-step form of Saito et al. (2018), with a gradient reversal.
    """

    def __init__(self, width: int, classes: int, domains: int) -> None:
        super().__init__(width, classes, domains)
        # Two linear classifiers would soon be the same one.
        self.head, self.rival = _two_layers(width, classes), _two_layers(width, classes)

    def logits(self, features: Tensor) -> Tensor:
        return (self.head(features) + self.rival(features)) / 2

    def forward(self, batch: Batch) -> Tensor:
        source, target = batch.split(batch.features)
        errors = [cross_entropy(head(source), batch.codes) for head in (self.head, self.rival)]
        target = losses.reverse_gradient(target)
        gap = losses.disagreement(self.head(target), self.rival(target))
        return errors[0] + errors[1] - batch.strength * gap


class PADA(DANN):
    """DANN in which a source class weighs as much as the target is given it (Cao et al. 2018)."""

    #: The target's mean prediction is a running mean over about ten steps.
    MEMORY = 0.9
    shares: Tensor

    def __init__(self, width: int, classes: int, domains: int) -> None:
        super().__init__(width, classes, domains)
        self.register_buffer("shares", torch.full((classes,), 1 / classes))

    def forward(self, batch: Batch) -> Tensor:
        _, p_target = batch.split(batch.logits.detach().softmax(dim=1))
        self.shares.lerp_(p_target.mean(dim=0), 1 - self.MEMORY)
        by_class = (self.shares / self.shares.max())[batch.codes]
        weights = torch.cat([by_class, torch.ones_like(p_target[:, 0])])
        classification = losses.weighted_mean(batch.errors(), by_class)
        return classification + self.contest(batch, batch.features, weights)


class UAN(DANN):
    """DANN on the windows whose class both domains seem to have (You et al. 2019)."""

    def __init__(self, width: int, classes: int, domains: int) -> None:
        super().__init__(width, classes, domains)
        self.observer = _discriminator(width, nn.Linear)

    def decide(self, features: Tensor) -> Tensor:
        """Unknown where a window's class is more unsure than the window is like the source."""
        score = losses.transferability(self.logits(features), self.observer(features))
        return torch.where(score < 0, UNKNOWN, super().decide(features))

    def penalty(self, batch: Batch) -> Tensor:
        guesses = self.observer(batch.features.detach())
        source, target = batch.split(losses.transferability(batch.logits, guesses).detach())
        weights = torch.cat([losses.to_unit_range(-source), losses.to_unit_range(target)])
        observed = losses.domain_loss(guesses, torch.ones_like(guesses), batch.n_source)
        return self.contest(batch, batch.features, weights) + observed
