"""What recordings look like: waveforms, spectra and wavelet-packet nodes."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from faultda.core.numerics import Array
from faultda.features.wavelets import modwpt_nodes
from faultda.report.figures.style import COLOURS, label, new_figure

_LEVEL = 4
_AMPLITUDE = "Amplitude (unit of the recording)"


def waveform_figure(windows: Mapping[str, Array], rate_hz: float, title: str) -> Figure:
    """One window of each class beside its amplitude spectrum."""
    figure = new_figure(9, 0.95 * len(windows) + 1.2, title)
    panels = figure.subplots(len(windows), 2, sharex="col", squeeze=False)
    for (left, right), (name, samples) in zip(panels, windows.items(), strict=True):
        length = len(samples)
        left.plot(1000 * np.arange(length) / rate_hz, samples, lw=0.5, color=COLOURS[0])
        amplitudes = 2 * np.abs(np.fft.rfft(samples)) / length
        right.plot(np.fft.rfftfreq(length, 1 / rate_hz), amplitudes, lw=0.5, color=COLOURS[1])
        left.set_title(label(name), loc="left", pad=2)
        for axes in (left, right):
            axes.margins(x=0)
    panels[-1, 0].set_xlabel("Time (ms)")
    panels[-1, 1].set_xlabel("Frequency (Hz)")
    figure.supylabel(_AMPLITUDE, fontsize=9)
    return figure


def nodes_figure(samples: Array, rate_hz: float, title: str) -> Figure:
    nodes = modwpt_nodes(samples[None].astype(np.float64), "dmey", _LEVEL)[0].real
    band_hz = rate_hz / 2 / len(nodes)
    figure = new_figure(9, 8.5, title)
    panels = figure.subplots(len(nodes) // 2, 2, sharex=True)
    for number, (axes, node) in enumerate(zip(panels.T.ravel(), nodes, strict=True)):
        axes.plot(1000 * np.arange(len(node)) / rate_hz, node, lw=0.5, color=COLOURS[0])
        band = f"{number * band_hz:.0f}–{(number + 1) * band_hz:.0f} Hz"
        axes.set_title(f"Node {number + 1}: {band}", loc="right", pad=2)
        axes.margins(x=0)
    for axes in panels[-1]:
        axes.set_xlabel("Time (ms)")
    figure.supylabel(_AMPLITUDE, fontsize=9)
    return figure
