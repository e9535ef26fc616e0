"""A recording as features, and whether it resembles any that was learned from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from faultda.data.sampling import cut
from faultda.data.signals import Signal
from faultda.features import STEPS, Extractor, Windows
from faultda.features.chain import side_by_side
from faultda.features.power import standardised_rows
from faultda.methods import Auto
from faultda.pair import Array

_MOST_WINDOWS = 32
#: The same rig at another speed or load correlates above this; noise and other machines, below.
_FAMILIAR = 0.55
#: A view whose mean keeps less than this of the windows' variance has no shape of its own.
_SHAPELESS = 0.1


@dataclass(frozen=True)
class Profile:
    features: Array  #: (windows, d)
    blocks: Array  #: (d,)
    #: For each channel, the mean over windows of the spectrum's floor and of its peaks.
    floors: Array
    peaks: Array

    def shaped(self, view: Array) -> Array:
        return np.mean(view**2, axis=1) > _SHAPELESS + 1 / len(self.features)


def profile(
    signal: Signal, window: int, rpm: float | None, fault_orders: Mapping[str, float]
) -> Profile:
    """From evenly spaced windows that overlap by half at most."""
    length = signal.samples.shape[1]
    count = min(_MOST_WINDOWS, 2 * length // window - 1)
    windows = Windows(
        cut(signal.samples, np.linspace(0, length - window, count).astype(int), window),
        signal.rate_hz,
        None if rpm is None else np.full(count, rpm),
        {part: np.full(count, order) for part, order in fault_orders.items()},
    )
    steps = [STEPS[name]() for name in Auto.preprocess]
    parts = [step.extract_blocks(windows) for step in steps if isinstance(step, Extractor)]
    bands = np.array([block.mean(axis=0) for block in parts[0]])
    features, blocks = side_by_side([block for part in parts for block in part])
    return Profile(features, blocks, floors=bands[0::3], peaks=bands[2::3])


def is_familiar(new: Profile, known: Sequence[Profile]) -> bool:
    """By the resonances, which belong to the machine and stay put when its speed changes."""
    matched = np.zeros(len(new.floors), dtype=bool)
    for old in known:
        # Again without the outer bands, where any sloping noise resembles any other.
        views = slice(None), slice(4, -8)
        correlation = np.mean([_correlation(new.floors[:, v], old.floors[:, v]) for v in views], 0)
        # Two flat floors have nothing to correlate. They match if both have tones, or neither.
        both_flat = ~new.shaped(new.floors) & ~old.shaped(old.floors)
        alike = both_flat & (new.shaped(new.peaks) == old.shaped(old.peaks))
        matched |= (correlation >= _FAMILIAR) | alike
    return bool(matched.all())


def _correlation(first: Array, second: Array) -> Array:
    return np.mean(standardised_rows(first) * standardised_rows(second), axis=1)
