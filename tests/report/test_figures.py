import base64
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from rigs import run, tone

from faultda.report.figures.scores import average_figure, confusion_figure
from faultda.report.results import load_results

HOSTILE = "_<script>alert(1)</script> $x^$"


def texts(svg):
    return [
        node.text for node in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    ]


def test_plot_draws_every_kind(rig, cli):
    sweep = {
        "preprocess": ["fft", "minmax", "psffc"],
        "grid": {"features": [5, 20]},
        "select": "all",
    }
    rig["methods"]["PSFFC"] = {"method": "none", **sweep}
    run(rig)
    paths = [Path(line) for line in cli("plot", "results", "--format", "svg").stdout.splitlines()]
    kinds = "averages tasks curves-features confusion tsne heatmap psffc waveforms nodes"
    assert [path.stem for path in paths] == kinds.split()
    assert {"healthy", "True class"} <= set(texts(paths[3].read_text()))
    assert {"Time (ms)", "Frequency (Hz)"} <= set(texts(paths[7].read_text()))


@pytest.mark.parametrize(("form", "magic"), [("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_formats(rig, cli, form, magic):
    run(rig)
    cli("plot", "results", "--kind", "averages", "--format", form, "--out", "out")
    assert Path(f"out/averages.{form}").read_bytes().startswith(magic)


def test_figures_show_the_stored_numbers(rig):
    averages = run(rig).groupby("method", sort=False)["accuracy"].mean()
    [results] = load_results("results")
    bars = average_figure(results, "accuracy").axes[0].patches
    assert [bar.get_width() for bar in bars] == pytest.approx(list(averages))
    trial = results.trials.iloc[:1]
    shares = confusion_figure(results, trial, "").axes[0].images[0].get_array()
    assert np.diag(shares).mean() == pytest.approx(trial["balanced_accuracy"].iloc[0])


def test_the_varied_value_is_an_axis(rig, cli):
    run(rig | {"vary": {"domains.B.snr_db": [-4, 0, 10]}})
    cli("plot", "results", "--kind", "curves", "--format", "svg", "--out", ".")
    assert "domains.B.snr_db: SNR (dB)" in texts(Path("curves.svg").read_text())


def test_the_report_is_self_contained_and_names_stay_text(rig, cli):
    rig["methods"][HOSTILE] = {"method": "none", "classifier": "knn"}
    best = run(rig).groupby("method")["accuracy"].mean().max()
    page = Path(cli("report", "results").stdout.strip()).read_text()
    assert page.index(f"with {best:.2f}% accuracy") < page.index("<table>")
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    assert str(Path.cwd()) not in page
    sources = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert len(sources) == 4
    assert HOSTILE in texts(base64.b64decode(sources[0].removeprefix("data:image/svg+xml;base64,")))


def test_a_changed_recording_is_not_drawn_as_the_stored_trial(rig, cli):
    run(rig)
    np.save("inner_0.npy", tone("inner", 7))
    assert "has changed" in cli("plot", "results", "--kind", "tsne", status=2).stderr
    assert "has changed" in cli("report", "results").stderr
