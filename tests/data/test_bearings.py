import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rigs import ROOT

from faultda.core.errors import InputError
from faultda.data.bearings import BEARINGS, PARTS, bearing_orders

SKF_6205 = {"inner": 5.415, "outer": 3.585, "ball": 4.713, "cage": 0.398}


@pytest.mark.parametrize(
    "text",
    [
        "6205",
        "skf 6205-2RS JEM",
        "6205ZZ",
        "62052RS",
        "balls=9,ball=7.94,pitch=39.04,angle=0",
        "Balls = 9; ball = 0.3126; pitch = 1.537",
        "cage=0.398 ball=4.713 outer=3.585 inner=5.415",
    ],
)
def test_every_way_of_naming_one_bearing_gives_its_published_orders(text):
    assert bearing_orders(text) == pytest.approx(SKF_6205, abs=1e-3)
    assert tuple(bearing_orders(text)) == PARTS


def test_the_contact_angle_counts():
    published = {"inner": 8.908, "outer": 7.092, "ball": 8.394, "cage": 0.443}
    assert bearing_orders("Rexnord ZA-2115") == pytest.approx(published, abs=2e-3)


def test_some_orders_are_enough():
    assert bearing_orders("outer=3.1") == {"outer": 3.1}


@pytest.mark.parametrize("name", BEARINGS)
def test_each_entry_is_a_possible_bearing(name):
    orders = bearing_orders(name)
    balls = orders["inner"] + orders["outer"]
    assert balls == pytest.approx(round(balls), abs=2e-3)
    assert orders["outer"] == pytest.approx(balls * orders["cage"], rel=0.01)
    ratio = 1 - 2 * orders["cage"]
    assert orders["ball"] == pytest.approx((1 - ratio**2) / ratio, rel=0.04)


@pytest.mark.parametrize("name", BEARINGS)
def test_the_manual_lists_each_entry(name):
    orders, entry = [f"{order:.3f}" for order in bearing_orders(name).values()], BEARINGS[name]
    row = " | ".join([f"`{name}`", entry.make, *orders, entry.source])
    assert row in (ROOT / "docs/bearings.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not in the table"),
        ("16205", "not in the table"),
        ("62050", "not in the table"),
        ("inner=-5", "above 0"),
        ("inner=nan", "above 0"),
        ("outer=inf", "above 0"),
        ("outer=3,585", "name=number"),
        ("outer=x", "must be a number"),
        ("outter=3", "Did you mean 'outer'"),
        ("outer=3,outer=4", "twice"),
        ("inner=3.585,outer=5.415", "swapped"),
        ("inner=9000", "no bearing"),
        ("balls=9,ball=7.94", "lacks pitch"),
        ("balls=9,inner=5", "mixes"),
        ("balls=8.5,ball=7,pitch=39", "whole number"),
        ("balls=9,ball=7.94,pitch=1.537", "do not fit"),
        ("balls=9,ball=7,pitch=39,angle=nan", "0 to 90"),
        ("balls=9,ball=7,pitch=39,angle=-1", "0 to 90"),
    ],
)
def test_impossible_bearings_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        bearing_orders(text)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.dictionaries(
        st.sampled_from([*PARTS, "balls", "pitch", "angle"]), st.floats() | st.integers(0, 40)
    )
)
def test_any_values_give_positive_orders_or_a_refusal(values):
    try:
        orders = bearing_orders(",".join(f"{name}={value}" for name, value in values.items()))
    except InputError:
        return
    assert all(0 < order <= 1000 for order in orders.values())
