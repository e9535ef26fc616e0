"""Windows, and the kind of step that turns them into features."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar, TypeAlias

import numpy as np

from faultda.core.numerics import Array, row_blocks
from faultda.core.settings import Configurable

if TYPE_CHECKING:
    from faultda.features.transformer import Transformer


@dataclass(frozen=True, eq=False)
class Windows:
    """Stretches of vibration, with what is known of the machine as each was recorded."""

    samples: Array  #: (n, channels, length), or (n, length) for one channel
    rate_hz: float
    rpm: Array | None = None  #: (n,)
    #: For each bearing part, its fault frequency in shaft orders, of shape (n,).
    fault_orders: dict[str, Array] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.samples)

    def channels(self) -> Array:
        """The samples as (n, channels, length)."""
        return self.samples.reshape(len(self), -1, self.samples.shape[-1])

    def bins_an_order(self) -> Array:
        """Fourier bins from one shaft order to the next, of shape (n, 1)."""
        assert self.rpm is not None
        return self.samples.shape[-1] / self.rate_hz * self.rpm[:, None] / 60

    def single_channel(self, rows: slice, channel: int) -> "Windows":
        return Windows(
            self.channels()[rows, channel].astype(np.float64),
            self.rate_hz,
            None if self.rpm is None else self.rpm[rows],
            {part: orders[rows] for part, orders in self.fault_orders.items()},
        )


@dataclass(kw_only=True, eq=False)
class Extractor(Configurable):
    """Turns each window into features by itself, channel by channel."""

    learns_from: ClassVar[str] = "nothing"
    #: Few enough for the intermediate arrays to stay in cache.
    _samples_at_once: ClassVar[int] = 2**16

    def extract(self, windows: Windows) -> Array:
        """Features of shape (n, d), with the channels side by side."""
        return np.hstack([np.empty((len(windows), 0)), *self.extract_blocks(windows)])

    def extract_blocks(self, windows: Windows) -> list[Array]:
        """The same columns, as one block for each channel and kind of feature."""
        self.check_settings()
        n, channels, length = windows.channels().shape
        pieces = [
            [
                block
                for c in range(channels)
                for block in self._extract(windows.single_channel(rows, c))
            ]
            for rows in row_blocks(n, length, self._samples_at_once)
        ]
        return [np.vstack(block) for block in zip(*pieces, strict=True)]

    def width(self, length: int) -> int:
        """About how many features each channel of a window of this length gives."""
        probe = np.random.default_rng(0).normal(size=(1, length))
        return self.extract(Windows(probe, rate_hz=float(length))).shape[1]

    def _extract(self, windows: Windows) -> list[Array]:
        raise NotImplementedError


Step: TypeAlias = "Extractor | Transformer"
