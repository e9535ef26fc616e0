"""Wavelet packets: the nodes' reconstructions, their envelope spectra and their statistics."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, ClassVar

import numpy as np
import pywt
from pydantic import AfterValidator, Field

from faultda.core.numerics import Array, nonzero
from faultda.features.base import Extractor, Windows
from faultda.features.statistics import DEGREES, six_statistics


def _orthogonal(name: str) -> str:
    if name not in pywt.wavelist(kind="discrete") or not pywt.Wavelet(name).orthogonal:
        raise ValueError("should be an orthogonal wavelet such as dmey, haar, db4, sym8 or coif3")
    return name


@lru_cache(maxsize=8)
def node_responses(wavelet: str, level: int, length: int) -> Array:
    """Each node's MODWPT cascade at the `length` Fourier bins, in frequency order."""
    filters = pywt.Wavelet(wavelet)
    # Taps past the window wrap around, as they do in a circular convolution.
    taps = np.arange(filters.dec_len) % length
    low, high = (
        np.fft.fft(np.bincount(taps, weights=f, minlength=length)) / np.sqrt(2)
        for f in (filters.dec_lo, filters.dec_hi)
    )
    nodes = [np.ones(length, dtype=complex)]
    for depth in range(level):
        bins = np.arange(length) * 2**depth % length
        nodes = [
            parent * response[bins]
            for index, parent in enumerate(nodes)
            for response in ((high, low) if index % 2 else (low, high))
        ]
    return np.array(nodes)


def _analytic_weights(length: int) -> Array:
    """Turns the one-sided spectrum of a real signal into that of its analytic signal."""
    bins = np.arange(length // 2 + 1)
    return np.where((bins == 0) | (2 * bins == length), 1.0, 2.0)


@lru_cache(maxsize=8)
def _analytic_gains(wavelet: str, level: int, length: int, dtype: np.dtype) -> Array:
    gains = np.abs(node_responses(wavelet, level, length)[:, : length // 2 + 1]) ** 2
    return (gains * _analytic_weights(length)).astype(dtype)


def modwpt_nodes(samples: Array, wavelet: str, level: int) -> Array:
    """Analytic node reconstructions, (n, 2^level, length): real part the signal, modulus its
    envelope. A reconstruction is the signal filtered by the squared magnitude of its cascade."""
    from scipy import fft

    length = samples.shape[1]
    gains = _analytic_gains(wavelet, level, length, samples.dtype)
    spectrum = fft.rfft(samples)
    spectra = np.zeros((len(samples), len(gains), length), spectrum.dtype)
    np.multiply(spectrum[:, None], gains, out=spectra[..., : gains.shape[1]])
    return fft.ifft(spectra, overwrite_x=True)


def wpt_nodes(samples: Array, wavelet: str, level: int) -> Array:
    """As `modwpt_nodes` for the decimated transform, on windows mirrored to a multiple of 2^level.

    Decimating and expanding again folds the 2^level aliases of each bin onto one another.
    """
    from scipy import fft

    length, count = samples.shape[1], 2**level
    size = count * fft.next_fast_len(-(-length // count))
    spectrum = fft.fft(
        np.pad(samples.astype(np.float64), ((0, 0), (0, size - length)), "symmetric")
    )
    responses = node_responses(wavelet, level, size)
    aliases = (spectrum[:, None] * responses).reshape(len(samples), count, count, -1)
    half = size // 2 + 1
    folded = np.tile(aliases.sum(axis=2), count // 2 + 1)[..., :half]
    return fft.ifft(folded * (responses[:, :half].conj() * _analytic_weights(size)), size)[
        ..., :length
    ]


@dataclass(kw_only=True, eq=False)
class MODWPT(Extractor):
    """Six statistics of each node of a maximal-overlap wavelet packet transform, and six of its
    envelope spectrum: 192 features at level 4."""

    wavelet: Annotated[
        str, AfterValidator(_orthogonal), Field(description="An orthogonal PyWavelets wavelet.")
    ] = "dmey"
    level: Annotated[int, Field(ge=1, le=8, description="Gives 2^level nodes.")] = 4

    _samples_at_once: ClassVar[int] = 2**14

    def nodes(self, samples: Array) -> Array:
        return modwpt_nodes(samples, self.wavelet, self.level)

    def _node_means(self, samples: Array, nodes: Array) -> Array:
        # Exact, since a band-pass node's mean is far below the rounding of its samples.
        gains = np.abs(node_responses(self.wavelet, self.level, samples.shape[1])[:, 0]) ** 2
        return np.outer(samples.mean(axis=1), gains)

    def _extract(self, windows: Windows) -> list[Array]:
        from scipy import fft

        # Single precision is twice as fast; at unit height no fourth power leaves its range.
        height = nonzero(np.abs(windows.samples).max(axis=1, keepdims=True))
        samples = windows.samples / height
        nodes = self.nodes(samples.astype(np.float32))
        length = samples.shape[1]
        spectra = np.abs(fft.rfft(np.abs(nodes), norm="forward")[..., : length // 2])
        statistics = [
            six_statistics(np.ascontiguousarray(nodes.real), self._node_means(samples, nodes)),
            six_statistics(spectra, spectra.mean(axis=-1)),
        ]
        restored = np.concatenate(statistics, axis=1) * height[..., None] ** DEGREES
        return [restored.reshape(len(samples), -1)]


@dataclass(kw_only=True, eq=False)
class WPT(MODWPT):
    """The features of `modwpt`, from the ordinary decimated wavelet packet transform."""

    def nodes(self, samples: Array) -> Array:
        return wpt_nodes(samples, self.wavelet, self.level)

    def _node_means(self, samples: Array, nodes: Array) -> Array:
        return nodes.real.mean(axis=-1)
