"""Moving the source towards the target, where the target shows plainly how."""

import numpy as np

from faultda.core.numerics import Array, renumbered
from faultda.methods.auto.prototypes import group_means, trust

#: Resonances are looked for up to this far from where the source has them.
_STRETCHES = np.exp(np.linspace(-0.12, 0.12, 25))
#: A stretch is believed only if it leaves at most this share of the misfit.
_MISFIT_LEFT = 0.5


def resonance_stretches(
    source: Array, codes: Array, target: Array, blocks: Array, of_bands: Array
) -> dict[int, float]:
    """The factor for each of the blocks `of_bands` whose resonances have plainly moved."""
    means, wanted = group_means(source, renumbered(codes)), target.mean(axis=0)
    factors = {b: _stretch(means[:, blocks == b], wanted[blocks == b]) for b in of_bands}
    return {block: factor for block, factor in factors.items() if factor != 1}


def _stretch(means: Array, wanted: Array) -> float:
    """The stretch after which some blend of the classes' mean bands gives those `wanted`, or 1."""
    from scipy.optimize import nnls

    factors = np.append(_STRETCHES, 1)
    *misfits, unstretched = (
        nnls(blend.T, wanted)[1] ** 2
        for blend in stretched(means, factors[:, None]).transpose(1, 0, 2)
    )
    return factors[np.argmin(misfits)] if min(misfits) < _MISFIT_LEFT * unstretched else 1


def stretched(bands: Array, factor: Array | float) -> Array:
    """Each row with its bands moved along the frequency axis by `factor`."""
    count = bands.shape[1]
    places = np.clip((np.arange(count) + 0.5) / factor - 0.5, 0, count - 1)
    below = places.astype(np.intp)
    share = places - below
    return bands[:, below] * (1 - share) + bands[:, np.minimum(below + 1, count - 1)] * share


def follow_shots(source: Array, codes: Array, shots: Array) -> Array:
    """The source, moved as far as its labelled target windows, the `shots`, differ from it."""
    moved, classes = source.copy(), codes.max() + 1
    offsets, weights = np.zeros((classes, source.shape[1])), np.zeros(classes)
    for code in np.intersect1d(codes[shots], codes[~shots]):
        labelled, others = (source[(codes == code) & side] for side in (shots, ~shots))
        offsets[code] = labelled.mean(axis=0) - others.mean(axis=0)
        weights[code] = trust(np.array(len(labelled)))
    # Part of each offset is the class's own, so one class alone moves the others only half way.
    common = weights @ offsets / (weights.sum() + 1)
    # If only the healthy class were placed exactly, it would draw the faults to itself.
    own = weights[:, None] * (offsets - common) * weights.all()
    moved[~shots] += (common + own)[codes[~shots]]
    return moved
