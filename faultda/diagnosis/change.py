"""The greatest rise of a spectrum over another, beyond what noise explains."""

from typing import NamedTuple

from faultda.core.numerics import Array


class Change(NamedTuple):
    db: float  #: beyond doubt
    hz: float
    measured_db: float  #: with the doubt; 0 if nothing is beyond it
    channel: int


def greatest(rise_db: Array, doubt_db: Array, hz: Array) -> Change:
    """Among (channels, bands)."""
    sure_db = rise_db - doubt_db
    at = sure_db.argmax()
    db = max(0.0, float(sure_db.flat[at]))
    channel, band = divmod(int(at), rise_db.shape[1])
    return Change(db, float(hz[band]), float(rise_db.flat[at]) if db else 0.0, channel)
