import hashlib
import sqlite3
from pathlib import Path

import numpy as np
import pytest
from rigs import run, save, scores, tone

import faultda
from faultda import model
from faultda.core import memo


@pytest.fixture
def fitted(monkeypatch):
    """The name of each estimator that is fitted, in order."""
    names, fit = [], model.fit_estimator

    def spy(estimator, pair):
        names.append(type(estimator).__name__)
        return fit(estimator, pair)

    monkeypatch.setattr(model, "fit_estimator", spy)
    return names


def test_a_rerun_computes_only_what_is_missing(rig, fitted):
    first = run(rig)
    assert run(rig).equals(first)
    assert len(fitted) == 8
    run(rig, trials=3)
    assert len(fitted) == 12
    run(rig, rerun=["TCA"])
    assert fitted[12:] == ["TCA"] * 4


def test_a_trial_does_not_depend_on_what_else_runs(rig):
    whole = run(rig).query("method == 'TCA' and source == 'B'")
    assert scores(run(rig, only=["TCA"], tasks=["B->A"], name="part")) == scores(whole)


def test_separate_calls_add_up_to_one_table(rig):
    run(rig, only=["TCA"])
    assert set(faultda.read_results("results")["method"]) == {"TCA"}
    run(rig, only=["None"])
    assert scores(faultda.read_results("results")) == scores(run(rig, out="other"))


def test_changed_settings_are_neither_mixed_in_nor_destroyed(rig, fitted, caplog):
    first = run(rig)
    rig["methods"]["TCA"]["components"] = 1
    changed = run(rig)
    assert fitted[8:] == ["TCA"] * 4
    assert "4 stored fits belong to other settings" in caplog.text
    assert scores(faultda.read_results("results")) == scores(changed) != scores(first)
    rig["methods"]["TCA"]["components"] = 4
    assert run(rig).equals(first)


def test_a_changed_file_makes_its_trials_stale(rig, fitted):
    run(rig)
    np.save("inner_2.npy", tone("inner", 5))
    run(rig)
    assert len(fitted) == 8
    np.save("inner_1.npy", tone("inner", 5))
    run(rig)
    assert len(fitted) == 16


def test_the_three_uses_of_a_grid_share_their_fits(rig, fitted):
    search = {"method": "tca", "grid": {"components": [1, 2, 8]}}
    rig["methods"] = {name: search | {"select": name} for name in ("all", "label-free")}
    rig["methods"]["Best"] = search | {"select": "oracle"}
    table = run(rig).set_index(["source", "trial"])
    assert len(fitted) == 3 * 4

    sweep, chosen = table[table["selection"] == "sweep"], table[table["selection"] == "label-free"]
    best = sweep.groupby(["source", "trial"])["accuracy"].max()
    assert table[table["method"] == "Best (oracle)"]["accuracy"].equals(best)
    for site, row in chosen.iterrows():
        points = sweep.loc[[site]].set_index("settings")["accuracy"]
        assert row["accuracy"] == points[row["settings"]]
    assert chosen["accuracy"].mean() > sweep["accuracy"].mean()


def test_the_store_holds_the_provenance_and_no_pickles(rig):
    run(rig)
    with sqlite3.connect("results/experiment/results.sqlite") as db:
        [(plan,)] = db.execute("SELECT plan FROM runs")
        assert db.execute("PRAGMA user_version").fetchone() == (3,)
        assert bytes not in map(type, db.execute("SELECT * FROM trials").fetchone())
    for expected in (
        np.__version__,
        '"ridge":1.0',
        hashlib.sha256(Path("inner_0.npy").read_bytes()).hexdigest(),
    ):
        assert expected in plan


def test_a_dry_run_checks_the_files_and_writes_nothing(rig, cli):
    assert "Still to compute: 8 fits" in cli("run", save(rig), "--dry-run").stdout
    assert not Path("results").exists()
    Path("inner_0.npy").unlink()
    Path("outer_1.npy").unlink()
    message = cli("run", "rig.yaml", "--dry-run", status=2).stderr
    assert "inner_0.npy" in message
    assert "outer_1.npy" in message


@pytest.mark.parametrize(
    "arguments", [("--methods", "TAC"), ("--tasks", "A->Z"), ("--name", "../up"), ("--rerun", "X")]
)
def test_a_mistake_in_the_call_exits_2(rig, cli, arguments):
    assert cli("run", save(rig), *arguments, status=2).stderr.count("\n") == 1


def test_shared_work_counts_in_the_time_of_every_user(monkeypatch):
    clock, cache = [0], memo.Memo()
    monkeypatch.setattr(memo, "perf_counter", lambda: clock[0])

    def spend(seconds):
        clock[0] += seconds

    def method():
        cache.get("graph", lambda: (cache.get("features", lambda: spend(5)), spend(3)))
        cache.get("features", lambda: spend(5))
        spend(1)

    assert [cache.timed(method)[1] for _ in range(2)] == [9, 9]
    assert clock == [10]
