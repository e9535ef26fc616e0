from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from faultda.core.numerics import Array
from faultda.features.base import Extractor, Windows
from faultda.features.power import (
    SAMPLES_AT_ONCE,
    log_band_means,
    power_spectrum,
    standardised_rows,
)


@dataclass(kw_only=True, eq=False)
class Orders(Extractor):
    """The log spectrum in half shaft orders, for faults that are tones, such as imbalance and
    misalignment. Without a shaft speed it gives no features."""

    highest: Annotated[int, Field(ge=1, le=200, description="The highest shaft order.")] = 20

    _samples_at_once = SAMPLES_AT_ONCE

    def _extract(self, windows: Windows) -> list[Array]:
        if windows.rpm is None:
            return []
        edges = windows.bins_an_order() * np.arange(0.5, 2 * self.highest + 1) / 2
        power = power_spectrum(standardised_rows(windows.samples), points=int(edges.max()) + 3)
        bands = log_band_means(power, edges)
        return [bands - bands.mean(axis=1, keepdims=True)]
