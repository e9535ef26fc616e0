import re
from datetime import UTC, datetime, timedelta
from html.parser import HTMLParser
from types import SimpleNamespace

import numpy as np
import pytest
from machines import ORDERS, machine

from faultda.features.bearing import find_evidence, healthy_reference
from faultda.report.evidence import evidence_page
from faultda.report.evidence_charts import HEIGHT, WIDTH, spectrum_chart, trend_chart

START = datetime(2026, 3, 1)


@pytest.fixture(scope="module")
def inner():
    healthy = healthy_reference([(machine(seed=1), 12_000, 1800)])
    return find_evidence(machine("inner", size=2), 12_000, 1800, ORDERS, healthy)


def verdict(file, condition="faulty", **fields):
    unknown = dict.fromkeys(
        ["part", "confidence", "severity_db", "rms", "unit", "time", "evidence"]
    )
    known = {"file": file, "condition": condition, "status": "ok", "label": "unknown", "reason": ""}
    return SimpleNamespace(**unknown | known | fields)


def tags(page):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(page)
    return found


def test_the_worst_files_come_first():
    page = evidence_page(
        [
            verdict("e.csv", "healthy", severity_db=50.0),
            verdict("c.csv", severity_db=float("nan")),
            verdict("d.csv", "undecided", status="unreadable"),
            verdict("b.csv", severity_db=8.0),
            verdict("a.csv", severity_db=30.0),
        ]
    )
    assert re.findall(r"(\w)\.csv", page) == list("abcde")
    assert "nan" not in page
    assert "Severity over time" not in page


def test_the_marks_stand_on_the_lines_that_are_drawn(inner):
    chart = spectrum_chart(inner.spectrum, inner.rpm)
    start, steps = re.fullmatch(rf"M1 {HEIGHT}v(-?\d+)l(.*)V{HEIGHT}", chart.line).groups()
    across, down = np.array(re.findall(r"[-+]?\d+", steps), int).reshape(-1, 2).T
    x, height = 1 + np.cumsum(across), -int(start) - np.cumsum(down)
    assert len(chart.harmonics) == 4
    assert len(chart.sidebands) == 8
    for at in [mark.at for mark in chart.harmonics] + chart.sidebands:
        assert height[abs(x - at) <= 2].max() > 2 * np.median(height)
    hz = np.interp(chart.harmonics[0].at, *np.array(chart.hz, float).T)
    assert hz == pytest.approx(5.415 * 30, rel=0.01)


def test_the_band_and_the_healthy_reference_are_shown(inner):
    page = evidence_page([verdict("a", evidence=inner)])
    assert f"{inner.band_hz[0]:,.0f}–{inner.band_hz[1]:,.0f} Hz" in page
    assert ("path", "usual") in [(tag, found.get("class")) for tag, found in tags(page)]


def test_the_trend_is_spaced_by_time():
    chart = trend_chart([START + timedelta(days) for days in (0, 1, 4)], [0, 10, 20])
    assert [x for x, _ in chart.points] == [0, WIDTH / 4, WIDTH]
    assert chart.points[1][1] == {text: at for at, text in chart.levels}["10 dB"]


def test_users_text_stays_text_and_nothing_is_fetched(inner):
    text = '"><script src=x>&'
    fields = dict.fromkeys(["label", "reason", "unit", "part"], text)
    times = START, datetime(2026, 4, 1, tzinfo=UTC)
    verdicts = [
        verdict(text, time=time, severity_db=9.0, rms=1.0, evidence=inner, **fields)
        for time in times
    ]
    found = tags(evidence_page(verdicts, note=text))
    assert not {"script", "img", "link"} & {tag for tag, _ in found}
    links = [attributes["href"] for tag, attributes in found if tag == "a"]
    assert len(links) == 2
    assert {link[1:] for link in links} <= {attributes.get("id") for _, attributes in found}


def test_a_thousand_files_stay_small_and_folded(inner):
    verdicts = [verdict(f"{n}.csv", evidence=inner, severity_db=1.0 * n) for n in range(1000)]
    page = evidence_page(verdicts)
    assert len(page) < 8e6
    assert page.count(" open>") == 3


def test_no_files_still_make_a_page():
    assert "0 recordings" in evidence_page([])
