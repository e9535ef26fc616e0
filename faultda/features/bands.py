from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from faultda.core.numerics import Array
from faultda.features.base import Extractor, Windows
from faultda.features.power import (
    SAMPLES_AT_ONCE,
    fixed_band_means,
    power_spectrum,
    standardised_rows,
)

#: Trends wider than about this many bands are damped, as if they were noise of this variance.
_TREND_BANDS = 30
_TREND_VARIANCE = 2.0


@dataclass(kw_only=True, eq=False)
class Bands(Extractor):
    """Three views of the log spectrum, none of which depends on the signal's level: its floor,
    its power in widening bands, and its peaks."""

    count: Annotated[int, Field(ge=4, le=4096, description="Bands in each view, at most.")] = 128

    _samples_at_once = SAMPLES_AT_ONCE

    def _extract(self, windows: Windows) -> list[Array]:
        power = power_spectrum(standardised_rows(windows.samples))
        bins = power.shape[1] - 1
        count = min(self.count, bins // 2)
        step = np.linspace(0, 1, count + 1)
        even = 0.5 + bins * step
        # A mean of logarithms ignores tones, which move with speed, and follows the resonances.
        floor = fixed_band_means(np.log(power), even)
        # These bands start one bin wide, so that low tones are resolved.
        widening = np.log(fixed_band_means(power, 0.5 + count * step + (bins - count) * step**2))
        # Levelled at the mean power: what added noise leaves standing.
        peaks = np.log1p(fixed_band_means(power, even))
        return [_detail(floor), _detail(widening), standardised_rows(peaks)]


def _detail(bands: Array) -> Array:
    """Without the level, tilt and contrast of a log spectrum, which follow speed and load."""
    from scipy import fft

    ripple = np.pi * np.arange(bands.shape[1]) / bands.shape[1]
    trend = 2 * _TREND_VARIANCE * _TREND_BANDS / (1 + (_TREND_BANDS * ripple) ** 2)
    damped = fft.idct(
        fft.dct(bands, norm="ortho") / np.sqrt(1 + trend, dtype=np.float32), norm="ortho"
    )
    damped -= damped.mean(axis=1, keepdims=True)
    return damped / np.maximum(damped.std(axis=1, keepdims=True), 1e-3)
