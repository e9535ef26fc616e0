"""A bearing's fault frequencies in shaft orders, from its designation, geometry or orders."""

import math
import re
from itertools import pairwise
from typing import NamedTuple

from faultda.core.errors import InputError, listing, unknown

PARTS = ("inner", "outer", "ball", "cage")

_GEOMETRY = ("balls", "ball", "pitch", "angle")
_WAYS = (
    "Give a designation (6205), a geometry (balls=9,ball=7.94,pitch=39.04,angle=0) "
    "or orders (inner=5.415,outer=3.585,ball=4.713,cage=0.398)."
)
_HIGHEST_ORDER = 1000


class Entry(NamedTuple):
    description: str  #: a geometry or orders, as `bearing_orders` reads them
    make: str
    source: str


#: A designation fixes the outer dimensions only. Makers differ in the size and number of balls,
#: so each entry is one make. The figures are those that the package bearing-datasets 0.3 quotes
#: from each source.
BEARINGS = {
    "6201": Entry("balls=7,ball=0.25143,pitch=1", "NTN", "VBL-VA001 dataset"),
    "6203": Entry("inner=4.947,outer=3.053,ball=3.987,cage=0.382", "SKF", "CWRU dataset"),
    "6204": Entry("balls=8,ball=7.94,pitch=34.57", "not stated", "UOS dataset"),
    "6205": Entry("inner=5.415,outer=3.585,ball=4.713,cage=0.398", "SKF", "CWRU dataset"),
    "6206": Entry("balls=9,ball=9,pitch=46", "KG", "HUST dataset"),
    "6207": Entry("balls=9,ball=11,pitch=53.5", "KG", "HUST dataset"),
    "6208": Entry("balls=9,ball=12,pitch=60", "KG", "HUST dataset"),
    "22205": Entry("inner=8.815,outer=6.185,ball=5.403,cage=0.412", "FAG", "UPM CITEF dataset"),
    "30204": Entry("balls=15,ball=6.2,pitch=35.8,angle=12.6", "not stated", "UOS dataset"),
    "32305": Entry("inner=7.889,outer=5.111,ball=4.406,cage=0.393", "not stated", "BJTU dataset"),
    "ER10K": Entry("balls=8,ball=0.3125,pitch=1.319", "MB", "PHM 2009 dataset"),
    "ER16K": Entry("balls=9,ball=7.94,pitch=38.52", "not stated", "Ottawa 2018 dataset"),
    "N204": Entry("balls=11,ball=7.5,pitch=34", "not stated", "UOS dataset"),
    "NJ204": Entry("balls=11,ball=7.5,pitch=34", "not stated", "UOS dataset"),
    "NU206": Entry("inner=7.76,outer=5.24,ball=4.98,cage=0.4", "Schaeffler", "Saarland dataset"),
    "ZA2115": Entry("balls=16,ball=0.331,pitch=2.815,angle=15.17", "Rexnord", "IMS dataset"),
}


def bearing_orders(text: str) -> dict[str, float]:
    """How often a fault on each part strikes in one turn of the shaft.

    `text` is a designation (`6205`, `SKF 6205-2RS`), a geometry in any one unit of length
    (`balls=9,ball=7.94,pitch=39.04,angle=0`), or some of the orders (`inner=5.415,outer=3.585`).
    `ball` is twice the spin frequency, because a spalled ball strikes both races.
    """
    text = str(text)
    values = _values(text if "=" in text else _entry(text).description)
    if values.keys() - set(PARTS):
        return _from_geometry(values)
    return _checked({part: values[part] for part in PARTS if part in values})


def _entry(text: str) -> Entry:
    spaced = re.sub(r"[^0-9A-Z]+", " ", text.upper())
    for name, entry in BEARINGS.items():
        # A maker may stand before it and a seal or clearance after it: SKF 6205-2RS, ER-16K.
        pieces = " ?".join(re.findall(r"[0-9]+|[A-Z]+", name))
        if re.search(rf"(^| ){pieces}(2RS|2Z|\D|$)", spaced):
            return entry
    # No near miss is offered: the next designation is another bearing.
    raise InputError(f"the bearing '{text}' is not in the table ({listing(BEARINGS)}). {_WAYS}")


def _values(text: str) -> dict[str, float]:
    values: dict[str, float] = {}
    for item in re.split(r"[,;\s]+", re.sub(r"\s*=\s*", "=", text).strip(",; \t\n")):
        name, equals, number = item.lower().partition("=")
        if not equals:
            raise InputError(f"the bearing's '{item}' is not of the form name=number. {_WAYS}")
        if name not in (*PARTS, *_GEOMETRY):
            raise unknown("bearing value", name, (*PARTS, *_GEOMETRY))
        if name in values:
            raise InputError(f"the bearing's {name} is given twice.")
        try:
            values[name] = float(number)
        except ValueError:
            raise InputError(f"the bearing's {name} must be a number, not '{number}'.") from None
        if name != "angle" and not 0 < values[name] < math.inf:
            raise InputError(f"the bearing's {name} must be a number above 0, not {number}.")
    return values


def _from_geometry(values: dict[str, float]) -> dict[str, float]:
    if values.keys() - set(_GEOMETRY):
        raise InputError(f"the bearing mixes a geometry with orders. {_WAYS}")
    if missing := [name for name in _GEOMETRY[:3] if name not in values]:
        raise InputError(f"the bearing's geometry lacks {listing(missing)}. {_WAYS}")
    balls, ball, pitch, angle = (values.get(name, 0.0) for name in _GEOMETRY)
    if balls < 3 or not balls.is_integer():
        raise InputError(f"the bearing's balls must be a whole number from 3 up, not {balls:g}.")
    if not 0 <= angle <= 90:
        raise InputError(f"the bearing's contact angle must be 0 to 90 degrees, not {angle:g}.")
    # Needle rollers may touch, so rounded dimensions get a little room.
    if ball > 1.02 * pitch * math.sin(math.pi / balls):
        raise InputError(
            f"{balls:g} balls of diameter {ball:g} do not fit on a pitch diameter of {pitch:g}. "
            "Give both diameters in one unit, and count the balls of one row."
        )
    ratio = ball / pitch * math.cos(math.radians(angle))
    inner, cage = balls * (1 + ratio) / 2, (1 - ratio) / 2
    spin = pitch / ball * (1 - ratio**2)
    return _checked({"inner": inner, "outer": balls * cage, "ball": spin, "cage": cage})


def _checked(orders: dict[str, float]) -> dict[str, float]:
    if max(orders.values()) > _HIGHEST_ORDER:
        raise InputError(
            f"no bearing has an order of {max(orders.values()):g}. An order is a fault frequency "
            "divided by the shaft's frequency."
        )
    rising = [part for part in ("cage", "outer", "inner") if part in orders]
    for lower, higher in pairwise(rising):
        if orders[lower] > orders[higher]:
            raise InputError(
                f"a bearing's {lower} order cannot exceed its {higher} order, but they are "
                f"{orders[lower]:g} and {orders[higher]:g}. Are they swapped?"
            )
    return orders
