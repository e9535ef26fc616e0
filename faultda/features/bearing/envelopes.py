"""Envelope spectra of a recording, in a bank of frequency bands."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from faultda.core.numerics import Array
from faultda.features.bearing.lines import POINTS_A_BIN, Spectra, between, floor_of
from faultda.features.bearing.pulses import Pulses

#: Slip smears a bearing's lines, so a longer stretch would only split them. It is averaged.
_TURNS_A_SEGMENT = 128
#: A band must hold several harmonics of a fault for its envelope to show them.
_NARROWEST_BAND_ORDERS = 20
#: Bands down to an eighth cover the whole range. Narrower ones cover its low end.
_FINEST_FULL_SPLIT, _FINEST_SPLIT, _LOW_BANDS = 8, 64, 4
#: Tones are cut to this many times the local median, or pairs of them would beat like a fault.
_TONE_LIMIT = 2.0
#: But evenly timed strikes are nothing but tones. So bands of about this many orders are taken a
#: second time, with each tone left the power that noise has in a few orders.
_TONAL_BAND_ORDERS, _TONE_ORDERS = 64, 8.0
#: Under this share of the spectrum's RMS lie only rounding and what a filter has removed.
_SILENCE = 1e-5
_TAPERED_SHARE = 0.05


class Bands(NamedTuple):
    """What each row of the envelope spectra was taken from."""

    channels: Array
    edges_hz: Array  #: (rows, 2)
    tonal: Array  #: whether the band kept its tones
    levels: Array  #: its RMS


class Envelopes(NamedTuple):
    spectra: Spectra  #: one row for each band; power is the squared depth of modulation
    tones: Spectra  #: of the channels themselves, on the same grid
    bands: Bands


def envelopes_of(
    channels: Array, rate_hz: float, speed: float | Pulses, highest_order: float
) -> Envelopes:
    """Of (channels, n) samples, on orders of the stated speed or of the tracked shaft."""
    count, seconds = len(channels), channels.shape[1] / rate_hz
    if isinstance(speed, Pulses):
        turns = seconds * speed.rpm / 60
        fastest = seconds / speed.per_turn / np.diff(speed.times_s).min()
    else:
        turns = fastest = seconds * speed / 60
    spectrum, scales = _spectrum(channels)
    size = np.abs(spectrum)
    level = np.maximum(floor_of(size, max(64, round(2 * turns))), _SILENCE * _rms(size)[:, None])

    bins = spectrum.shape[1]
    splits = _splits(bins, _NARROWEST_BAND_ORDERS * turns)
    tonal = _splits(bins, max(_TONAL_BAND_ORDERS * turns, bins / _FINEST_FULL_SPLIT))[-1]
    kept = min(int(highest_order * fastest) + 2, bins)
    flat = spectrum * (1 / np.maximum(level, size / _TONE_LIMIT))
    terms = [_envelope_terms(flat, split, kept) for split in splits]
    flat = spectrum * (1 / np.maximum(level, size / float(_TONE_ORDERS * turns) ** 0.5))
    terms.append(_envelope_terms(flat, tonal, kept))
    # The slow part of each envelope, and of the channels themselves, all at one low rate.
    points = fft.next_fast_len(2 * kept + 2, real=True)
    waves = fft.irfft(np.concatenate([*terms, spectrum[:, :kept]]), points, norm="forward")
    if isinstance(speed, Pulses):
        waves = between(waves, speed.times_of_even_angles(points) / seconds * points)
        turns = speed.turns[-1]
    power, step, averages = _welch(waves, turns, min(highest_order, kept / turns))

    edges = [band for split in (*splits, tonal) for band in split]
    levels = [_rms(size[:, low:high]) * np.sqrt(2 * (high - low)) * scales for low, high in edges]
    bands = Bands(
        np.tile(np.arange(count), len(edges)),
        np.repeat(np.array(edges) / seconds, count, axis=0),
        np.repeat(np.arange(len(edges)) >= len(edges) - len(tonal), count),
        np.concatenate(levels),
    )
    return Envelopes(
        Spectra(power[:-count], step, averages), Spectra(power[-count:], step, averages), bands
    )


def _rms(rows: Array) -> Array:
    return np.sqrt(np.vecdot(rows, rows) / rows.shape[1]) + np.float32(1e-20)


def _spectrum(channels: Array) -> tuple[Array, Array]:
    """In single precision, of channels scaled to a peak of 1; and what they were divided by."""
    centred = channels - channels.mean(axis=1, keepdims=True, dtype=np.float64)
    scales = np.maximum(np.maximum(centred.max(axis=1), -centred.min(axis=1)), 1e-300)
    scaled = (centred / scales[:, None]).astype(np.float32)
    ramp = np.sin(np.linspace(0, np.pi / 2, int(_TAPERED_SHARE * scaled.shape[1]) + 1)) ** 2
    scaled[:, : len(ramp)] *= ramp
    scaled[:, -len(ramp) :] *= ramp[::-1]
    return fft.rfft(scaled, norm="forward"), scales


def _splits(bins: int, narrowest: float) -> list[list[tuple[int, int]]]:
    """The whole range, then its halves, quarters and so on, each overlapping the next by half."""
    splits, parts = [[(0, bins)]], 2
    while parts <= _FINEST_SPLIT and bins / parts >= narrowest:
        count = 2 * parts - 1 if parts <= _FINEST_FULL_SPLIT else _LOW_BANDS
        starts = [place * bins // (2 * parts) for place in range(count)]
        splits.append([(start, start + bins // parts) for start in starts])
        parts *= 2
    return splits


def _envelope_terms(spectrum: Array, split: list[tuple[int, int]], kept: int) -> Array:
    """The first `kept` Fourier terms of each band's envelope over its mean."""
    width = split[0][1]
    points = fft.next_fast_len(max(width, kept) + kept, real=True)
    bands = np.zeros((len(split), len(spectrum), points), np.complex64)
    for band, (low, high) in zip(bands, split, strict=True):
        band[:, :width] = spectrum[:, low:high]
    # Not squared, so that one stray knock does not drown a thousand faint ones.
    envelopes = np.abs(fft.ifft(bands.reshape(-1, points), norm="forward", overwrite_x=True))
    terms = fft.rfft(envelopes, norm="forward")[:, :kept]
    # A band that the flattening left silent counts as unmodulated.
    terms = terms * (1 / np.maximum(terms[:, :1].real, 0.5 * width**0.5))
    terms[:, 0] = 0
    return terms


def _welch(waves: Array, turns: float, highest_order: float) -> tuple[Array, float, int]:
    """Squared amplitudes, the orders between them, and how many segments were averaged."""
    points = waves.shape[1]
    averages = max(1, round(2 * turns / _TURNS_A_SEGMENT - 1))
    hop = points // (averages + 1)
    segments = sliding_window_view(waves, 2 * hop, axis=1)[:, ::hop][:, :averages]
    hann = np.sin(np.pi * np.arange(2 * hop, dtype=np.float32) / (2 * hop)) ** 2
    padded = fft.next_fast_len(POINTS_A_BIN * 2 * hop, real=True)
    step = points / turns / padded
    terms = fft.rfft(segments * (hann * (2 / hop)), padded)[..., : int(highest_order / step)]
    return (terms.real**2 + terms.imag**2).mean(axis=1) + np.float32(1e-30), step, averages
