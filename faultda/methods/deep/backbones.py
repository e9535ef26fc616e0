"""Networks that turn (n, channels, samples) into features: three built in, or the user's."""

import copy
import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from faultda.core.errors import InputError, listing
from faultda.core.estimators import if_accepted
from faultda.methods.deep.runtime import seeded


class Convolutions(nn.Sequential):
    """Layers over signals held as images one row high, with the channels last in memory.

    PyTorch runs these on a processor about twice as fast as the same layers in one dimension.
    """

    def __init__(self, *layers: nn.Module) -> None:
        super().__init__(*layers)
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload, unused-ignore]

    def forward(self, signals: Tensor) -> Tensor:
        return super().forward(signals[:, :, None].contiguous(memory_format=torch.channels_last))


def _layer(inputs: int, outputs: int, kernel: int, stride: int = 1, pool: int = 1) -> nn.Module:
    """Padded, so that a window of any length leaves something."""
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, (1, kernel), (1, stride), (0, (kernel - 1) // 2), bias=False),
        nn.BatchNorm2d(outputs),
        nn.MaxPool2d((1, pool), ceil_mode=True) if pool > 1 else nn.Identity(),
        nn.ReLU(inplace=True),
    )


def small(channels: int, spectrum: bool) -> nn.Module:
    """A wide first kernel, three small layers and an average: 64 features of a raw window."""
    return Convolutions(
        _layer(channels, 32, 63, stride=8, pool=4),
        _layer(32, 32, 3, pool=2),
        _layer(32, 64, 3, pool=2),
        _layer(64, 64, 3),
        # When an impact comes says nothing, but where a peak lies in a spectrum does.
        nn.AdaptiveAvgPool2d((1, 4 if spectrum else 1)),
    )


def wdcnn(channels: int, samples: int) -> nn.Module:
    """The wide-kernel network of Zhang et al. (Sensors, 2017)."""
    return Convolutions(
        _layer(channels, 16, 64, stride=16, pool=2),
        _layer(16, 32, 3, pool=2),
        _layer(32, 64, 3, pool=2),
        _layer(64, 64, 3, pool=2),
        _layer(64, 64, 3, pool=2),
        nn.Flatten(),
        nn.Linear(64 * math.ceil((samples - 1) / (16 * 2**5)), 100),
        nn.BatchNorm1d(100),
        nn.ReLU(),
    )


def udtl(channels: int) -> nn.Module:
    """The network of the UDTL benchmark (Zhao et al., IEEE Trans. Instrum. Meas., 2021)."""
    return Convolutions(
        _layer(channels, 16, 15),
        _layer(16, 32, 3, pool=2),
        _layer(32, 64, 3),
        _layer(64, 128, 3),
        nn.AdaptiveMaxPool2d((1, 4)),
        nn.Flatten(),
        nn.Linear(128 * 4, 256),
        nn.ReLU(),
        nn.Dropout(),
    )


BACKBONES: dict[str, Callable[..., nn.Module]] = {"small": small, "wdcnn": wdcnn, "udtl": udtl}


def fresh_copy(module: nn.Module) -> nn.Module:
    """A copy on the processor, whose layers have drawn new weights unless they are frozen."""
    return copy.deepcopy(module).to("cpu", torch.float32).apply(_reset)


def canonical(backbone: Any) -> Any:
    """A module without the weights that it happened to be built with.

    No fit uses them, and they would make stored trials stale at every run of a script.
    """
    if not isinstance(backbone, nn.Module):
        return backbone
    with seeded(0):
        return fresh_copy(backbone)


def _reset(layer: nn.Module) -> None:
    trained = [parameter.requires_grad for parameter in layer.parameters()]
    # Attention layers keep theirs under the second name.
    for name in ("reset_parameters", "_reset_parameters"):
        if hasattr(layer, name) and (any(trained) or not trained):
            getattr(layer, name)()


def build_backbone(backbone: Any, example: Tensor, spectrum: bool) -> tuple[nn.Module, int]:
    """A new network for inputs like `example`, and how many features it gives each window.

    `backbone` is a built-in name, a module, or a class or function that makes a module.
    """
    _, channels, samples = example.shape
    module = _made(backbone, channels=channels, samples=samples, spectrum=spectrum)
    contract = f"backbone: it must turn a tensor of shape (windows, {channels}, {samples}) into "
    try:
        with torch.no_grad():
            features = module.eval()(example)
    except RuntimeError as error:
        raise InputError(f"{contract}features, but it raised: {error}") from error
    if not isinstance(features, Tensor) or features.ndim < 2 or len(features) != len(example):
        raise InputError(f"{contract}one tensor, with a row of features for each window.")
    return nn.Sequential(module, nn.Flatten()), features[0].numel()


def _made(backbone: Any, **offered: int) -> nn.Module:
    if isinstance(backbone, nn.Module):
        return fresh_copy(backbone)
    make = BACKBONES[backbone] if isinstance(backbone, str) else backbone
    try:
        module = make(**if_accepted(make, **offered))
    except TypeError as error:
        raise InputError(f"backbone: {error}. It may ask for {listing(offered)}.") from error
    if not isinstance(module, nn.Module):
        raise InputError(f"backbone: it must make a torch.nn.Module, not {type(module).__name__}.")
    return module.to("cpu", torch.float32)
