"""The adaptation losses as plain functions of tensors. Rows are windows."""

import math

import torch
from torch import Tensor
from torch.nn import functional

_TINY = 1e-8


def reverse_gradient(values: Tensor, strength: float = 1.0) -> Tensor:
    """The same values, through which gradients pass back multiplied by −`strength`."""
    constant = values.detach()
    return constant - strength * (values - constant)


def squared_distances(rows: Tensor) -> Tensor:
    norms = rows.square().sum(dim=1)
    return (norms[:, None] + norms - 2 * rows @ rows.T).clamp_min(0)


def gaussian_kernels(rows: Tensor) -> Tensor:
    """The sum of five Gaussian kernels, from ¼ to 4 times the mean squared distance wide."""
    distances = squared_distances(rows)
    # Gradients pass through the width too. Otherwise shrinking all features would lower an MMD.
    width = distances.sum() / (len(rows) * (len(rows) - 1)) + _TINY
    return torch.stack([(distances / (-width * 2.0**k)).exp() for k in range(-2, 3)]).sum(dim=0)


def _mean_discrepancy(kernel: Tensor, n: int) -> Tensor:
    """The squared distance between the kernel means of the first `n` rows and of the rest."""
    return kernel[:n, :n].mean() + kernel[n:, n:].mean() - 2 * kernel[:n, n:].mean()


def mk_mmd(source: Tensor, target: Tensor) -> Tensor:
    return _mean_discrepancy(gaussian_kernels(torch.cat([source, target])), len(source))


def joint_mmd(source: Tensor, target: Tensor, p_source: Tensor, p_target: Tensor) -> Tensor:
    """MMD under the product of a kernel on features and one on class probabilities."""
    # The width for probabilities is the one in the authors' code, and in UDTL's.
    on_classes = (squared_distances(torch.cat([p_source, p_target])) / -1.68).exp()
    on_features = gaussian_kernels(torch.cat([source, target]))
    return _mean_discrepancy(on_features * on_classes, len(source))


def local_mmd(source: Tensor, target: Tensor, codes: Tensor, p_target: Tensor) -> Tensor:
    """MMD within each class, averaged over those that the source has and the target is given."""
    classes = torch.arange(p_target.shape[1], device=codes.device)
    members = (codes[:, None] == classes).to(source.dtype)
    shared = members.any(dim=0) & (p_target.argmax(dim=1)[:, None] == classes).any(dim=0)
    shares = [part / (part.sum(dim=0) + _TINY) for part in (members, p_target)]
    signed = torch.cat([shares[0], -shares[1]]) * shared
    kernel = gaussian_kernels(torch.cat([source, target]))
    return (signed * (kernel @ signed)).sum() / shared.sum().clamp_min(1)


def coral(source: Tensor, target: Tensor) -> Tensor:
    """The squared distance between the two covariances, over 4d.

    The paper divides by 4d² and then raises its weight until it matches the cross-entropy.
    """
    return (_covariance(source) - _covariance(target)).square().sum() / (4 * source.shape[1])


def _covariance(rows: Tensor) -> Tensor:
    centred = rows - rows.mean(dim=0)
    return centred.T @ centred / (len(rows) - 1)


def domain_loss(logits: Tensor, weights: Tensor, n_source: int) -> Tensor:
    """A discriminator's cross-entropy, for which the first `n_source` rows are true.

    Each domain counts half, and `weights` divides that half among its rows.
    """
    losses = functional.softplus(-logits[:n_source]), functional.softplus(logits[n_source:])
    shares = weights[:n_source], weights[n_source:]
    return (weighted_mean(losses[0], shares[0]) + weighted_mean(losses[1], shares[1])) / 2


def weighted_mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / (weights.sum() + _TINY)


def multilinear(features: Tensor, probabilities: Tensor) -> Tensor:
    """Each row's outer product of the two, flattened: (n, classes × d)."""
    return (probabilities[:, :, None] * features[:, None, :]).flatten(1)


def entropy(logits: Tensor) -> Tensor:
    return -(logits.softmax(dim=1) * logits.log_softmax(dim=1)).sum(dim=1)


def disagreement(logits: Tensor, other: Tensor) -> Tensor:
    """The share of probability that two classifiers place differently: half their L1 distance."""
    return (logits.softmax(dim=1) - other.softmax(dim=1)).abs().sum(dim=1).mean() / 2


def transferability(logits: Tensor, domain_logits: Tensor) -> Tensor:
    """From −1 to 1: how much a window looks like the source, less how unsure its class is."""
    return domain_logits.sigmoid() - entropy(logits) / math.log(logits.shape[1])


def to_unit_range(values: Tensor) -> Tensor:
    return (values - values.min() + _TINY) / (values.max() - values.min() + _TINY)
