"""How far the tones of a recording rise over those of another, which may run at another speed."""

import numpy as np
from scipy.ndimage import maximum_filter1d

from faultda.core.numerics import Array
from faultda.diagnosis.likeness import DB_A_CELL
from faultda.diagnosis.spectra import as_power, in_orders, standing_db
from faultda.diagnosis.views import ORDERS
from faultda.features.bearing.families import MAINS_HZ
from faultda.features.profile import CELL, Grid

#: Half orders, and above them thirds of an octave.
_ORDERS = np.r_[ORDERS["tones"], ORDERS["tones"][-1] * 2 ** (np.arange(1, 40) / 3)]
#: At another speed tones meet other resonances, and only the harmonics below this order compare.
#: Any other tone must exceed the loudest of so many bands around it, by so many dB.
LOW_ORDER, _NEIGHBOURS, _RESONANCE_DB = 4.75, 5, 2.0
#: Below this, an accelerometer drifts.
_DRIFT_HZ = 4.0
#: A shaft of unknown speed may turn far slower than the usual one.
_SLOW_ORDERS = np.array([0.08, 0.125])
#: One of the first three harmonics that fills its band is steadier than noise, and earns this
#: share of the doubt. Higher ones may beat with a motor's hum.
_STEADIEST = 0.4
_HUM_HZ = np.outer([1, 2, 3], MAINS_HZ)


def tone_rises(
    new_db: Array,
    old_db: Array,
    grid: Grid,
    old_hz: float,
    shift: float,
    same_point: bool,
    speed_stated: bool,
) -> tuple[Array, Array, Array]:
    """The edges of bands in Hz, the rise in each, and what share of noise's doubt it is in."""
    speeds_hz = old_hz * np.exp([0, CELL * shift])
    orders = _ORDERS
    if same_point and not speed_stated:
        orders = np.r_[_SLOW_ORDERS[_SLOW_ORDERS * old_hz > grid.tones[0]], orders]
    orders = orders[: max(2, np.searchsorted(orders * speeds_hz.max(), grid.tones[-1]))]
    [now] = in_orders(new_db, grid, orders, speeds_hz[1:])
    moved, stayed = in_orders(old_db, grid, orders, speeds_hz)
    edges_hz = orders * speeds_hz[1]
    # An old tone may have stayed where it was, as hum does; but not one of the shaft's.
    harmonic = np.floor(edges_hz[1:] / old_hz) > np.floor(edges_hz[:-1] / old_hz)
    usual = moved + DB_A_CELL * shift
    rise = now - np.where(harmonic & (abs(shift) > 20), usual, np.maximum(usual, stayed))
    if not same_point:
        low = orders[1:] <= LOW_ORDER
        if speed_stated:
            # A tone between the harmonics, such as an inverter's, may land anywhere.
            between = low & (np.arange(len(low)) % 2 == 0)
            rise = np.minimum(rise, now - moved[:, between].max(axis=1, keepdims=True))
            rise = np.where(between, np.minimum(rise, now - stayed) - _RESONANCE_DB, rise)
            rise[:, between & (edges_hz[:-1] < _DRIFT_HZ)] = 0
        loudest = maximum_filter1d(np.maximum(usual, stayed), _NEIGHBOURS)
        rise = np.where(low, rise, now - loudest - _RESONANCE_DB)
    lower = old_db[:, : len(grid.envelope) - 1]
    [noise] = in_orders(lower - standing_db(lower), grid, orders, speeds_hz[:1])
    least = np.where(orders[1:] < 3.5, _STEADIEST, 1)
    return edges_hz, rise, np.sqrt(as_power(noise - moved)).clip(least, 1)


def peak_hz(tones_db: Array, grid: Grid, band_hz: Array) -> float:
    first, last = np.searchsorted(grid.tones[:-1], band_hz)
    levels = tones_db[:, first : last + 1].max(axis=0, initial=-np.inf)
    if not len(levels):
        return float(band_hz.mean())
    top = first + np.flatnonzero(levels > levels.max() - 0.01)
    return float((grid.tones[top[0]] + grid.tones[top[-1] + 1]) / 2)


def at_mains(hz: Array, reach_hz: float) -> Array:
    """Which frequencies lie within `reach_hz` and a cell of a multiple of 50 or 60 Hz."""
    mains = np.array(MAINS_HZ)
    apart = np.abs((hz[:, None] + mains / 2) % mains - mains / 2)
    return apart.min(axis=1) <= reach_hz + CELL * hz


def may_be_hum(hz: float, shaft_hz: float, bin_hz: float) -> bool:
    """Whether a tone lies at a low multiple of the mains, and at none of the shaft's speed."""
    off_shaft = abs(hz - round(hz / shaft_hz) * shaft_hz)
    return bool(np.abs(_HUM_HZ - hz).min() <= 0.7 * bin_hz < off_shaft)
