"""Where the marks of the evidence page's two charts go. The template draws them as SVG."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np

from faultda.core.numerics import Array
from faultda.features.bearing import Spectrum

#: The plotting area of both charts, in SVG units.
WIDTH, HEIGHT = 1200, 190
_HARMONICS = 4
#: Below this order lie the recording's slow swells, which must not set the scale.
_SLOWEST = 0.25


class Tick(NamedTuple):
    at: int
    text: str


class Mark(NamedTuple):
    at: int
    part: str
    text: str


class SpectrumChart(NamedTuple):
    line: str
    healthy: str
    harmonics: list[Mark]
    sidebands: list[int]
    others: list[Mark]  #: the shaft, and the first harmonic of each part that does not show
    hz: list[Tick]
    depths: list[Tick]


class TrendChart(NamedTuple):
    points: list[tuple[int, int]]
    times: list[Tick]
    levels: list[Tick]


def spectrum_chart(spectrum: Spectrum, rpm: float) -> SpectrumChart:
    top, part, spacing = spectrum.highest_order, spectrum.marked, spectrum.sideband_spacing
    depths = spectrum.depths.astype(np.float64)
    tallest = 1.1 * depths[int(_SLOWEST / top * len(depths)) :].max(initial=0.05)

    def x(order: float) -> int:
        return round(order / top * WIDTH)

    teeth = [spectrum.orders[part] * number for number in range(1, _HARMONICS + 1)] if part else []
    sidebands = [tooth + side for tooth in teeth for side in (-spacing, spacing) if spacing]
    others = {name: order for name, order in spectrum.orders.items() if name != part} | {"shaft": 1}
    return SpectrumChart(
        _path(depths / tallest),
        "" if spectrum.healthy is None else _path(spectrum.healthy / tallest),
        [
            Mark(x(tooth), str(part), f"{n}×" if n > 1 else f"{part} {tooth * rpm / 60:.4g} Hz")
            for n, tooth in enumerate(teeth, 1)
            if tooth < top
        ],
        [x(order) for order in sidebands if 0 < order < top],
        [Mark(x(order), name, name) for name, order in others.items() if order < top],
        [Tick(x(hz * 60 / rpm), f"{hz:g}") for hz in _round_values(0, top * rpm / 60, 9)],
        [Tick(_y(d / tallest), f"{100 * d:g}%") for d in _round_values(0, tallest, 4)],
    )


def trend_chart(times: Sequence[datetime], severities_db: Sequence[float]) -> TrendChart:
    """Of two or more different times, in order."""
    seconds, levels = np.array([time.timestamp() for time in times]), np.array(severities_db)
    low, high = min(0.0, levels.min()), max(10.0, 1.1 * levels.max())
    across = np.rint((seconds - seconds[0]) / np.ptp(seconds) * WIDTH).astype(int)
    span = times[-1].timestamp() - times[0].timestamp()
    form = "%Y-%m-%d" if span > 10 * 86_400 else "%Y-%m-%d %H:%M" if span > 600 else "%H:%M:%S"
    # Ticks stand at recordings' own times, which need no calendar arithmetic.
    nearest = np.abs(across - np.linspace(0, WIDTH, 6)[:, None]).argmin(axis=1)
    apart = nearest[np.diff(across[nearest], prepend=-WIDTH) > WIDTH / 8]
    return TrendChart(
        [(int(x), _y((db - low) / (high - low))) for x, db in zip(across, levels, strict=True)],
        [Tick(int(across[place]), times[place].strftime(form)) for place in apart],
        [Tick(_y((db - low) / (high - low)), f"{db:g} dB") for db in _round_values(low, high, 4)],
    )


def _y(share: float) -> int:
    return round(HEIGHT * (1 - share))


def _path(shares: Array) -> str:
    """An outline over the axis, in whole relative steps to keep a thousand of them small."""
    heights = np.rint(HEIGHT * np.clip(shares, 0, 1)).astype(int)
    step = WIDTH / len(heights)
    rises = "".join(f"{step:g}{-rise:+d}+" for rise in np.diff(heights).tolist())
    return f"M{step / 2:g} {HEIGHT}v{-heights[0]}l{rises[:-1]}V{HEIGHT}"


def _round_values(low: float, high: float, most: int) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten."""
    decade = 10 ** np.floor(np.log10((high - low) / most))
    step = next(size * decade for size in (1, 2, 5, 10) if (high - low) / (size * decade) <= most)
    return [n * step for n in range(int(np.ceil(low / step)), int(high / step) + 1)]
