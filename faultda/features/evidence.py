from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from faultda.core.numerics import Array
from faultda.features.base import Extractor, Windows


@dataclass(kw_only=True, eq=False)
class BearingEvidence(Extractor):
    """One feature for each part of the bearing: above 0 if the evidence of `diagnose --bearing`
    names that part, else from −1 towards 0 as its lines rise out of the noise. Without a shaft
    speed and fault orders it gives no features."""

    def _extract(self, windows: Windows) -> list[Array]:
        if windows.rpm is None or not windows.fault_orders:
            return []
        rows = []
        for row, (samples, rpm) in enumerate(zip(windows.samples, windows.rpm, strict=True)):
            orders = {part: float(each[row]) for part, each in windows.fault_orders.items()}
            rows.append(_standings(samples, windows.rate_hz, rpm, orders))
        return [np.array(rows)]


def _standings(
    samples: Array, rate_hz: float, rpm: float, orders: Mapping[str, float]
) -> list[float]:
    from faultda.features.bearing.naming import weigh
    from faultda.features.bearing.reference import highest_order
    from faultda.features.bearing.signs import signs_of
    from faultda.features.bearing.survey import NothingToSee, survey_of

    try:
        signs = signs_of(survey_of(samples, rate_hz, rpm, highest_order(orders)), orders, None)
    except NothingToSee:
        return [-1.0] * len(orders)
    # A surprise of 7 is a chance of one in a thousand, and lands half way.
    standings = {sign.part: -7 / (7 + max(sign.score, 0)) for sign in signs if not sign.in_bursts}
    leading, rival = weigh(signs)
    if leading.marked and not rival:
        standings[leading.part] = 1.0
    return list(standings.values())
