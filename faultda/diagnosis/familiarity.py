"""Whether a recording comes from the machine that was learned.

It goes by the floor of the spectrum: resonances belong to the machine, and stay put when its
speed changes or a fault grows.
"""

from collections.abc import Iterator

import numpy as np

from faultda.core.numerics import Array, unit_rows
from faultda.diagnosis.spectra import smoothed, standing_db
from faultda.diagnosis.views import Views

#: Views of the floor's relief: between two widths in bands, over this share of the bands (a
#: fault leaves the lower ones alone), and the correlation there that no pair of different rigs
#: reached among CWRU, SQI-MFS, the spur gears, IMS and simulated ones.
_SCALES = ((0.5, 4, 1, 0.33), (1, 30, 1, 0.6), (0.5, 8, 0.5, 0.44))
#: Floors too smooth to correlate are the same within this.
_SAME_DB = 1.0
#: A tone this tall over its surroundings does not vanish into the noise, which stays under this.
_TALL_DB, _NOISE_DB = 20.0, 12.0


def lost_its_tones(new: Views, known_db: Array) -> bool:
    """Whether a recording is mere noise, where the one that it is nearest to has tall tones."""
    if new.standing_db[0].max() >= _NOISE_DB:
        return False
    now, before = (standing_db(tones).max() for tones in (new.profile.tones, known_db))
    return bool(now < _NOISE_DB and before > _TALL_DB)


def resemblances(floor_db: Array, known_db: Array) -> Iterator[float]:
    """Of a (channels, bands) floor to the most alike of a stack, by each measure in turn.
    1 or more is the same machine."""
    floors = np.concatenate([floor_db[None], known_db])
    for fine, broad, share, enough in _SCALES:
        # Without the ends, where any sloping noise resembles any other.
        end = min(broad // 2, floors.shape[-1] // 4)
        relief = (smoothed(floors, fine) - smoothed(floors, broad))[..., end : -end or None]
        relief = relief[..., : int(share * relief.shape[-1])]
        rows = unit_rows((relief - relief.mean(axis=2, keepdims=True)).reshape(len(floors), -1))
        yield (rows[1:] @ rows[0]).max() / enough
    yield _SAME_DB / max(smoothed(known_db - floor_db, 4).std(axis=2).mean(axis=1).min(), 1e-3)
