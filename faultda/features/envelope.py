from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from faultda.core.numerics import Array
from faultda.features.base import Extractor, Windows
from faultda.features.power import (
    SAMPLES_AT_ONCE,
    band_means,
    log_band_means,
    power_spectrum,
    standardised_rows,
)

_HARMONICS = (1, 2, 3)
_SLIP = 0.015
_POINTS_A_BIN = 2


@dataclass(kw_only=True, eq=False)
class Envelope(Extractor):
    """The log envelope spectrum in quarter shaft orders, and its peaks at the bearing's fault
    orders where those are known. Without a shaft speed it gives no features."""

    highest: Annotated[int, Field(ge=1, le=200, description="The highest shaft order.")] = 20

    _samples_at_once = SAMPLES_AT_ONCE

    def _extract(self, windows: Windows) -> list[Array]:
        from scipy import fft
        from scipy.ndimage import uniform_filter1d

        if windows.rpm is None:
            return []
        samples = standardised_rows(windows.samples).astype(np.float32)
        one_order = _POINTS_A_BIN * windows.bins_an_order()
        # One point fewer than the bins is half the window, and so as fast a length as the window's.
        spectrum = fft.rfft(samples)[:, :-1]
        spectrum[:, 0] = 0  # or whitening would raise its rounding error to a line
        # Flattened first, so that no one resonance decides the envelope.
        level = uniform_filter1d(np.log(power_spectrum(samples)), max(9, samples.shape[1] // 64))
        edges = one_order * np.arange(1.5, 4 * self.highest + 2) / 4
        power = _envelope_power(spectrum * np.exp(level[:, :-1] * -0.5), edges)
        bands = log_band_means(power, edges)
        blocks = [bands - bands.mean(axis=1, keepdims=True)]
        if windows.fault_orders:
            parts = windows.fault_orders.values()
            orders = np.column_stack([part * harmonic for part in parts for harmonic in _HARMONICS])
            # The plain envelope survives noise; the whitened one finds impacts under strong tones.
            views = spectrum, spectrum * (1 / (np.abs(spectrum) + 1e-6))
            blocks.append(np.hstack([_prominence(view, orders, one_order) for view in views]))
        return blocks


def _envelope_power(one_sided: Array, places: Array) -> Array:
    """As far as the highest of these `places`."""
    from scipy import fft

    envelope = standardised_rows(np.abs(fft.ifft(one_sided)))
    return power_spectrum(envelope, _POINTS_A_BIN, points=int(places.max()) + 3)


def _prominence(one_sided: Array, orders: Array, one_order: Array) -> Array:
    centre = one_order * orders
    slip, around = np.maximum(_SLIP * centre, 1), np.maximum(2 * one_order, 12)
    power = _envelope_power(one_sided, centre + np.maximum(slip, around))
    floor = np.exp(band_means(np.log(power), centre - around, centre + around))
    return np.log1p(band_means(power, centre - slip, centre + slip) / (2 * floor))
