from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from faultda.core.numerics import Array
from faultda.features.base import Extractor, Windows


@dataclass(kw_only=True, eq=False)
class FFT(Extractor):
    """Magnitudes of the first half of the Fourier bins."""

    taper: Annotated[
        Literal["none", "hann"], Field(description="The taper applied before the transform.")
    ] = "none"

    def _extract(self, windows: Windows) -> list[Array]:
        samples = windows.samples
        length = samples.shape[1]
        if self.taper == "hann":
            samples = samples * np.hanning(length)
        return [np.abs(np.fft.rfft(samples)[:, : length // 2])]
