"""A recording as features and as a signature."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from faultda.core.numerics import Array
from faultda.data.sampling import cut
from faultda.data.signals import Signal
from faultda.diagnosis.familiarity import Signature
from faultda.features import STEPS, Extractor, Windows
from faultda.methods import Auto

_WINDOWS = 32


@dataclass(frozen=True)
class Profile:
    features: Array  #: (windows, d)
    blocks: Array  #: (d,)
    signatures: list[Signature]  #: one for each channel
    distinct_windows: int  #: those that overlap by half at most


def profile(
    signal: Signal, window: int, rpm: float | None, fault_orders: Mapping[str, float]
) -> Profile:
    """From evenly spaced windows. A short recording gets as many, so that it forms a group."""
    length = signal.samples.shape[1]
    distinct = min(_WINDOWS, 2 * length // window - 1)
    windows = Windows(
        cut(signal.samples, np.linspace(0, length - window, _WINDOWS).astype(int), window),
        signal.rate_hz,
        None if rpm is None else np.full(_WINDOWS, rpm),
        {part: np.full(_WINDOWS, order) for part, order in fault_orders.items()},
    )
    steps = [STEPS[name]() for name in Auto.preprocess]
    parts = [step.extract_blocks(windows) for step in steps if isinstance(step, Extractor)]
    floors = parts[0][:: len(parts[0]) // len(signal.samples)]
    signatures = [
        Signature.of(windows.samples[:, c], f.mean(axis=0), distinct) for c, f in enumerate(floors)
    ]
    blocks = [block for part in parts for block in part]
    numbers = np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks])
    return Profile(np.hstack(blocks), numbers, signatures, distinct)
