"""A store of each released format version, on simulated data. They must open in every later
release, so they are never regenerated."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from rigs import ROOT, scores

import faultda
from faultda.experiment.store import FORMAT_VERSION, Store


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def released(request):
    name = f"format_{request.param}"
    return Path(shutil.copytree(ROOT / "tests/fixtures" / name, Path("results", name)))


def test_it_opens_whole(released):
    found = faultda.read_results(released, predictions=True)
    expected = pd.read_csv(
        released / "trials.csv", keep_default_na=False, na_values={"h_score": ""}
    )
    pd.testing.assert_frame_equal(found[expected.columns], expected, check_dtype=False)
    for trial in found.itertuples():
        if "unknown" not in trial.predicted:
            right = np.array(trial.truth) == np.array(trial.predicted)
            assert 100 * right.mean() == pytest.approx(trial.accuracy)


def test_it_gives_a_report(released, cli):
    assert "Best (oracle)" in Path(cli("report", released).stdout.strip()).read_text()


def test_a_new_run_into_it_destroys_nothing(released):
    before = Store(released).read()
    shown = faultda.read_results(released, predictions=True)
    faultda.run(before.plan().config | {"seed": 1}, name=released.name, jobs=1)
    assert before.trials.items() < Store(released).read().trials.items()
    earlier = faultda.read_results(released, predictions=True, run=before.runs[-1].number)
    pd.testing.assert_frame_equal(earlier, shown)


def test_reading_it_changes_nothing(released, cli):
    before = {path: path.read_bytes() for path in released.iterdir()}
    for command in (["table"], ["table", "--run", 1], ["table", "--summary"], ["runs"]):
        assert released.name in cli(*command, released).stdout
    assert {path: path.read_bytes() for path in released.iterdir()} == before


def test_a_stored_embedding_still_gives_its_figure():
    store = Store(Path(shutil.copytree(ROOT / "tests/fixtures/format_2", "kept")))
    assert faultda.plot("kept", "heatmap", focus="From Python")[0].exists()
    store.begin_run(store.read().plan(), {})  # which converts it
    assert faultda.plot("kept", "heatmap", focus="From Python")[0].exists()


def test_a_partial_run_into_it_hides_none_of_its_other_rows(released, cli):
    config, before = Store(released).read().plan().config, faultda.read_results(released, True)
    faultda.run(config, name=released.name, only=["None"], tasks=["A->B"], trials=1, jobs=1)
    after = faultda.read_results(released, True)
    assert scores(after.query("method != 'None'")) == scores(before.query("method != 'None'"))
    assert after["truth"][0] == before["truth"][0]
    assert "before the latest change" in cli("table", released).stdout
