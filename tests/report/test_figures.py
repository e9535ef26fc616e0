import base64
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from rigs import run, save, tone, write_rig

import faultda
from faultda.methods import TCA
from faultda.report.figures.scores import average_figure, confusion_figure
from faultda.report.loading import load_results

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
    kinds = "averages tasks curves-features ranks confusion tsne heatmap psffc waveforms nodes"
    assert [path.stem for path in paths] == kinds.split()
    assert {"healthy", "True class"} <= set(texts(paths[4].read_text()))
    assert {"Time (ms)", "Frequency (Hz)"} <= set(texts(paths[8].read_text()))


@pytest.mark.parametrize(("form", "magic"), [("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_formats(rig, cli, form, magic):
    run(rig)
    cli("plot", "results", "--kind", "averages", "--format", form, "--out", "out")
    assert Path(f"out/averages.{form}").read_bytes().startswith(magic)


def test_figures_show_the_stored_numbers(rig):
    averages = run(rig).groupby("method", sort=False)["accuracy"].mean()
    [results] = load_results("results")
    bars = average_figure(results).axes[0].patches
    assert [bar.get_width() for bar in bars] == pytest.approx(list(averages))
    trial = results.trials.iloc[:1]
    shares = confusion_figure(results, trial, "").axes[0].images[0].get_array()
    assert np.diag(shares.data).mean() == pytest.approx(trial["balanced_accuracy"].iloc[0])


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


def test_a_method_passed_in_python_gets_a_tsne_without_the_recordings(rig):
    run(rig, methods={"Mine": {"method": TCA(), "grid": {"components": [2, 3]}}}, only=["Mine"])
    for file in Path.cwd().glob("*.npy"):
        file.unlink()
    [path] = faultda.plot("results", "tsne", "svg", focus="Mine")
    assert "Mine: t-SNE" in " ".join(texts(path.read_text()))


@pytest.mark.parametrize("moved", ["project", "project/results"])
def test_figures_survive_a_move(cli, moved):
    Path("project").mkdir()
    run(save(write_rig(Path("project")), "project/rig.yaml"), out="project/results")
    Path("deeper").mkdir()
    Path(moved).rename("deeper/moved")
    assert (
        "heatmap" in cli("plot", next(Path("deeper").rglob("*.sqlite")), "--kind", "heatmap").stdout
    )


def test_the_default_confusion_matrix_has_errors_to_show(rig, cli):
    rig |= {"window": 1024, "sampling": 6, "preprocess": ["fft"], "tasks": ["A->A"]}
    rig["methods"] = {"Good": "none", "Poor": {"method": "none", "preprocess": []}}
    assert run(rig | {"sampling": 3}).query("method == 'Good'")["accuracy"].min() == 100
    for options, method in (((), "Poor"), (("--focus", "Good"), "Good")):
        path = cli("plot", "results", "--kind", "confusion", "--format", "svg", *options).stdout
        assert any(text.startswith(f"{method}:") for text in texts(Path(path.strip()).read_text()))
