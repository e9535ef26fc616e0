"""The one training loop: a fixed number of steps, after which the last weights stand."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from faultda.core.numerics import Array
from faultda.methods.deep.inputs import balanced_batches
from faultda.methods.deep.objective import Adaptation, Batch

#: Adam's usual momentum of 0.9 let the adversarial losses swap classes between CWRU's loads.
_BETAS = (0.5, 0.999)


@dataclass(frozen=True)
class Lesson:
    """One step's inputs (source rows, then target rows), and what is known of the source's."""

    inputs: Array
    codes: Array
    domains: Array


def lessons(source: Lesson, target: Array, size: int, shift: bool, seed: int) -> Iterator[Lesson]:
    """Endless batches of `size` source windows, and as many of the target's if it has any.

    With `shift`, each batch is rotated in time by a random number of samples.
    """
    # Separate streams, so that every adaptation is shown the same source windows.
    for_source, for_target = np.random.default_rng(seed).spawn(2)
    for rows in balanced_batches(source.codes, size, for_source):
        inputs = source.inputs[rows]
        if len(target):
            inputs = np.concatenate([inputs, target[for_target.integers(len(target), size=size)]])
        if shift:
            inputs = np.roll(inputs, for_source.integers(inputs.shape[2]), axis=2)
        yield Lesson(inputs, source.codes[rows], source.domains[rows])


def train(
    backbone: nn.Module,
    adaptation: Adaptation,
    batches: Iterator[Lesson],
    *,
    steps: int,
    learning_rate: float,
    weight: float,
    device: str,
) -> None:
    """Train both in place, on `device`."""
    modules = nn.ModuleList([backbone, adaptation]).to(device).train()
    optimiser = torch.optim.AdamW(modules.parameters(), betas=_BETAS, foreach=True)
    for step, lesson in zip(range(steps), batches, strict=False):
        progress = (step + 0.5) / steps
        inputs, codes, domains = (
            torch.from_numpy(array).to(device)
            for array in (lesson.inputs, lesson.codes, lesson.domains)
        )
        features = backbone(inputs)
        # The schedule of Ganin et al.: from 0 at the first step to nearly all of it at half way.
        strength = weight * math.tanh(5 * progress)
        adaptation(
            Batch(features, adaptation.logits(features), codes, domains, strength)
        ).backward()
        optimiser.param_groups[0]["lr"] = learning_rate * one_cycle(progress)
        optimiser.step()
        optimiser.zero_grad()
    modules.eval()


def one_cycle(progress: float) -> float:
    """The share of the peak learning rate: up for 30% of training, then down to 0, by cosines."""
    from_peak = (0.3 - progress) / 0.3 if progress < 0.3 else (progress - 0.3) / 0.7
    return (1 + math.cos(math.pi * from_peak)) / 2
