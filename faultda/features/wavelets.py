"""Wavelet packets: the nodes' reconstructions, their envelope spectra and their statistics."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, ClassVar

import numpy as np
import pywt
from pydantic import AfterValidator, Field

from faultda.core.numerics import Array, nonzero, row_blocks
from faultda.features.base import Extractor, Windows
from faultda.features.statistics import DEGREES, series_sums, six_statistics

_NODE_SAMPLES_AT_ONCE = 2**18  # few enough to stay in cache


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


def modwpt_nodes(samples: Array, wavelet: str, level: int, out: Array | None = None) -> Array:
    """Analytic node reconstructions, (n, 2^level, length): real part the signal, modulus its
    envelope. A reconstruction is the signal filtered by the squared magnitude of its cascade."""
    # NumPy stays in single precision only in a transform that it scales, so each is "ortho".
    spectrum = np.fft.rfft(samples, norm="ortho")
    length, half = samples.shape[1], spectrum.shape[1]
    gains = _analytic_gains(wavelet, level, length, spectrum.dtype)
    nodes = np.empty((len(samples), len(gains), length), spectrum.dtype) if out is None else out
    np.multiply(spectrum[:, None], gains, out=nodes[..., :half])
    nodes[..., half:] = 0
    return np.fft.ifft(nodes, norm="ortho", out=nodes)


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

    _samples_at_once: ClassVar[int] = 2**20

    def _nodes(self, samples: Array, out: Array) -> Array:
        return modwpt_nodes(samples, self.wavelet, self.level, out)

    def _node_means(self, samples: Array, nodes: Array) -> Array:
        # Exact, since a band-pass node's mean is far below the rounding of its samples.
        gains = np.abs(node_responses(self.wavelet, self.level, samples.shape[1])[:, 0]) ** 2
        return np.outer(samples.mean(axis=1), gains)

    def _extract(self, windows: Windows) -> list[Array]:
        # Single precision is twice as fast; at unit height no fourth power leaves its range.
        height = nonzero(np.abs(windows.samples).max(axis=1, keepdims=True))
        n, length = windows.samples.shape
        blocks = row_blocks(n, 2**self.level * length, _NODE_SAMPLES_AT_ONCE)
        # Fresh arrays for each block would cost as much in page faults as the sums do.
        space = np.empty((4, blocks[0].stop * 2**self.level * (length + 2)), np.float32)
        sums = [self._sums(windows.samples[rows] / height[rows], space) for rows in blocks]
        of_nodes, of_spectra = np.concatenate(sums, axis=2, dtype=np.float64)
        statistics = six_statistics(of_nodes, length), six_statistics(of_spectra, length // 2)
        restored = np.concatenate(statistics, axis=1) * height[..., None] ** DEGREES
        return [restored.reshape(n, -1)]

    def _sums(self, samples: Array, space: Array) -> Array:
        """The `series_sums` of the nodes and of their envelope spectra, (2, 5, n, nodes)."""
        rows, length = (len(samples), 2**self.level), samples.shape[1]
        complex_space = space[:2].ravel().view(np.complex64)
        nodes = self._nodes(samples.astype(np.float32), _shaped(complex_space, *rows, length))
        series, scratch = (_shaped(part, *rows, length) for part in space[2:])
        np.copyto(series, nodes.real)
        of_nodes = series_sums(series, self._node_means(samples, nodes), scratch)

        envelopes = np.abs(nodes, out=series)
        lines = _shaped(complex_space, *rows, length // 2 + 1)
        np.fft.rfft(envelopes, norm="forward", out=lines)
        series, scratch = (_shaped(part, *rows, length // 2) for part in space[2:])
        np.abs(lines[..., :-1], out=series)
        mean = series @ np.full(length // 2, 1 / (length // 2), np.float32)
        return np.array([of_nodes, series_sums(series, mean, scratch)])


def _shaped(space: Array, *shape: int) -> Array:
    return space[: math.prod(shape)].reshape(shape)


@dataclass(kw_only=True, eq=False)
class WPT(MODWPT):
    """The features of `modwpt`, from the ordinary decimated wavelet packet transform."""

    def _nodes(self, samples: Array, out: Array) -> Array:
        return wpt_nodes(samples, self.wavelet, self.level)

    def _node_means(self, samples: Array, nodes: Array) -> Array:
        return nodes.real.mean(axis=-1)
