"""A trained network, behind methods that take and give NumPy arrays."""

import copy
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor, nn

from faultda.core.errors import InputError
from faultda.core.numerics import Array, row_blocks
from faultda.methods.deep.adaptations import ADAPTATIONS
from faultda.methods.deep.backbones import build_backbone
from faultda.methods.deep.runtime import one_thread, seeded
from faultda.methods.deep.training import Lesson, lessons, train

if TYPE_CHECKING:
    from faultda.methods.deep.estimator import CNN

_BLOCK_VALUES = 2**18  # input values that pass through a trained network at a time


class TrainedNetwork:
    """Trains on the device that the settings name, and afterwards lives on the processor."""

    def __init__(self, settings: "CNN", source: Lesson, target: Array, seed: int) -> None:
        spectrum, adabn = settings.input == "spectrum", settings.adaptation == "adabn"
        with one_thread(), seeded(seed, settings.device), torch.enable_grad():
            example = torch.from_numpy(source.inputs[:2].copy())
            backbone, width = build_backbone(settings.backbone, example, spectrum)
            if adabn and not _batch_norms(backbone):
                raise InputError("adabn needs a backbone with batch normalisation.")
            counts = int(source.codes.max()) + 1, int(source.domains.max()) + 1
            self.adaptation = ADAPTATIONS[settings.adaptation](width, *counts).float()
            train(
                backbone,
                self.adaptation,
                lessons(
                    source, target[:0] if adabn else target, settings.batch, not spectrum, seed
                ),
                steps=settings.steps,
                learning_rate=settings.learning_rate,
                weight=settings.weight,
                device=settings.device,
            )
            self.adaptation.cpu()
            self.backbones = {"source": backbone.cpu()}
            self.backbones["target"] = renormalised(backbone, target) if adabn else backbone

    def features(self, inputs: Array, domain: str) -> Array:
        features = _in_blocks(self.backbones[domain], inputs)
        if not np.isfinite(features).all():
            raise InputError("the network's features are not finite; try a lower learning_rate.")
        return features

    def decide(self, features: Array) -> Array:
        return _in_blocks(self.adaptation.decide, features)


def _in_blocks(apply: Callable[[Tensor], Tensor], rows: Array) -> Array:
    blocks = row_blocks(len(rows), rows[0].size, _BLOCK_VALUES)
    with one_thread(), torch.no_grad():
        parts = [apply(torch.tensor(rows[block], dtype=torch.float32)) for block in blocks]
    return torch.cat(parts).numpy()


def _batch_norms(backbone: nn.Module) -> list[nn.BatchNorm1d | nn.BatchNorm2d]:
    return [m for m in backbone.modules() if isinstance(m, nn.BatchNorm1d | nn.BatchNorm2d)]


def renormalised(backbone: nn.Module, inputs: Array) -> nn.Module:
    """AdaBN (Li et al. 2017): a copy that normalises by the statistics of these inputs."""
    if len(inputs) < 2:
        raise InputError("adabn needs at least two target windows to take statistics from.")
    adapted = copy.deepcopy(backbone)
    for layer in _batch_norms(adapted):
        layer.reset_running_stats()
        layer.momentum = None  # a plain mean over the blocks
        layer.train()
    # Every block takes windows from all over, in case they come sorted by class.
    order = np.random.default_rng(0).permutation(len(inputs))
    with torch.no_grad():
        for rows in np.array_split(order, max(1, len(inputs) // 128)):
            adapted(torch.from_numpy(inputs[rows]))
    return adapted.eval()
