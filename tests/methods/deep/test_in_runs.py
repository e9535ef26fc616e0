"""`cnn` inside experiments: on workers, in the store, and on real recordings."""

import runpy
from functools import partial
from pathlib import Path

import pytest
from rigs import ROOT, run, scores

import faultda
from faultda.methods import CNN

pytest.importorskip("torch")

ROW = {"method": "cnn", "adaptation": "cdan", "steps": 8, "batch": 8}
NOTEBOOK = """
import torch

class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Conv1d(1, 4, 9)

    def forward(self, windows):
        return self.layer(windows).{rectify}().mean(dim=2)
"""


def own_row(rectify="abs"):
    """A row with a module that is newly defined, and built with new random weights."""
    cell = {"__name__": "__main__"}
    exec(NOTEBOOK.format(rectify=rectify), cell)
    return {"Mine": CNN(backbone=cell["Net"](), steps=8)}


def predictions(name):
    return list(faultda.read_results(f"results/{name}", predictions=True)["predicted"])


def test_scores_do_not_depend_on_the_jobs(rig):
    config = rig | {"methods": {"CNN": ROW}}
    one, two = (run(config, methods=own_row(), name=f"jobs{n}", jobs=n) for n in (1, 2))
    assert scores(one) == scores(two)
    assert predictions("jobs1") == predictions("jobs2")


def test_the_targets_labels_change_no_prediction(rig):
    config = rig | {"methods": {"CNN": ROW}, "tasks": ["A->B"]}
    run(config, name="true")
    manifest = Path("rig.csv").read_text().replace("inner_1.npy,inner", "inner_1.npy,outer")
    Path("rig.csv").write_text(manifest.replace("outer_1.npy,outer", "outer_1.npy,inner"))
    run(config, name="swapped")
    assert predictions("true") == predictions("swapped")


def test_a_users_module_resumes_until_it_is_edited(rig):
    def stored_seconds(rectify):
        return list(run(rig, methods=own_row(rectify), only=["Mine"], trials=1)["seconds"])

    assert stored_seconds("abs") == stored_seconds("abs") != stored_seconds("relu")


def test_the_worked_example_runs(capsys, monkeypatch):
    monkeypatch.setattr(faultda, "run", partial(faultda.run, jobs=1))
    runpy.run_path(ROOT / "examples/own_network/own_network.py", run_name="__main__")
    lines = capsys.readouterr().out.splitlines()
    [mine] = [line for line in lines if line.startswith("Mine")]
    assert float(mine.split()[-1]) > 60  # chance is 17
    assert Path(lines[-1]).stat().st_size > 10_000


def test_adapting_carries_cwru_across_its_widest_change_of_load(real_data):
    trials = run("cwru_deep", only=["CNN", "DSAN"], tasks=["A->D"], trials=1, data_dir=real_data)
    accuracy = trials.set_index("method")["accuracy"]
    assert accuracy["CNN"] < 97 < accuracy["DSAN"]
