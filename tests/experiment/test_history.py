"""Stored results stay in view, and those of several stores merge."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from rigs import run, save, scores, tone

import faultda
from faultda.core.errors import MissingExtra
from faultda.methods import METHODS, TCA


def shown(*paths, **options):
    return scores(faultda.read_results(paths or "results", **options))


def test_a_partial_run_hides_nothing(rig, cli):
    whole = scores(run(save(rig)))
    for extra in ((), ("--rerun", "TCA")):
        cli("run", "rig.yaml", "--trials", 1, "--methods", "TCA", "--tasks", "A->B", *extra)
        assert shown() == whole


def test_a_method_from_python_stays_in_view(rig, cli):
    with_mine = scores(run(save(rig), methods={"Mine": TCA(components=2)}))
    cli("run", "rig.yaml")
    cli("run", "rig.yaml", "--rerun", "None")
    assert shown() == with_mine


def test_a_method_from_python_cannot_take_a_config_rows_name(rig):
    with pytest.raises(faultda.InputError, match="TCA: the config has a row of this name"):
        run(rig, methods={"TCA": TCA(components=2)})


def test_a_gate_sees_every_runs_tasks(rig, cli):
    means = run(save(rig), out="apart").groupby(["method", "source"])["accuracy"].mean()["None"]
    for source in means.sort_values().index:
        cli("run", "rig.yaml", "--tasks", {"A": "A->B", "B": "B->A"}[source], "--methods", "None")
    cli("table", "results", "--fail-under", means.max(), status=1)
    cli(
        "table",
        "results",
        "--fail-under",
        means.max(),
        "--tasks",
        f"{source}->{'AB'.replace(source, '')}",
    )


def test_two_configs_in_one_folder_add_up(rig):
    for name, task in (("one", "A->B"), ("two", "B->A")):
        run(save(rig | {"tasks": task}, f"{name}.yaml"), name="both")
    assert sorted(map(str, shown())) == sorted(map(str, scores(run(rig, out="whole"))))


def test_what_is_deleted_from_the_config_file_leaves_with_a_notice(rig, cli):
    whole = scores(run(save(rig)))
    del rig["methods"]["TCA"]
    assert "--run 1" in cli("run", save(rig | {"tasks": "A->B"})).stderr
    assert shown() == whole[:2]
    assert shown(run=1) == whole


def test_a_renamed_row_shows_once(rig):
    run(rig)
    rig["methods"]["Renamed"] = rig["methods"].pop("TCA")
    assert scores(run(rig)) == shown()


def test_a_row_from_before_an_edit_is_marked(rig, cli):
    run(rig)
    rig["methods"]["TCA"]["components"] = 2
    run(rig, only=["None"])
    assert "latest change of settings or code: TCA" in cli("table", "results").stdout


def test_other_draws_are_never_mixed_in(rig):
    first = scores(run(rig))
    second = scores(run(rig | {"seed": 1}, tasks=["A->B"], only=["TCA"]))
    assert shown() == second
    assert shown(run=1) == first


def test_runs_are_listed_and_each_is_shown_as_it_stood(rig, cli):
    first = run(rig, trials=1, only=["TCA"])
    run(rig, rerun=["TCA"])
    listed = pd.read_csv(io.StringIO(cli("runs", "results", "--format", "csv").stdout))
    assert listed[["run", "methods", "stored_fits"]].values.tolist() == [
        [1, "TCA", 2],
        [2, "None, TCA", 8],
    ]
    assert faultda.read_results("results", run=1).equals(first)
    assert "None" not in cli("table", "results", "--run", 1).stdout
    assert "no run 3" in cli("table", "results", "--run", 3, status=2).stderr


@pytest.mark.parametrize("where", ["out", "name"])
@pytest.mark.parametrize("split", [{"only": ["None", "TCA"]}, {"tasks": ["A->B", "B->A"]}])
def test_stores_that_split_the_work_merge(rig, cli, split, where):
    [(key, shares)] = split.items()
    for place, share in zip("ab", shares, strict=True):
        run(rig, **{key: [share], where: place})
    paths = ("a", "b") if where == "out" else ("results/a", "results/b")
    assert shown(*paths) == scores(run(rig, out="whole"))
    assert cli("table", *paths, "--baseline", "None").stdout.count("Average over 2 tasks") == 1


def test_stores_of_other_draws_stay_apart(rig):
    run(rig, out="a")
    run(rig | {"seed": 1}, out="b")
    assert set(faultda.read_results(["a", "b"])["experiment"]) == {"a/experiment", "b/experiment"}


def test_two_authors_rows_of_one_name_are_both_shown(rig):
    run(rig, out="a")
    rig["methods"]["TCA"]["components"] = 2
    run(rig, out="b")
    assert set(faultda.read_results(["a", "b"])["method"]) == {"None", "TCA", "TCA (b)"}


def test_a_suite_ends_in_one_summary_and_goes_on_without_an_absent_extra(rig, cli, monkeypatch):
    class Absent(TCA):
        def check_settings(self):
            raise MissingExtra("it needs the extra deep.")

    monkeypatch.setitem(METHODS, "absent", Absent)
    Path("suite").mkdir()
    rig["dataset"]["manifest"] = "../rig.csv"
    save(rig | {"metric": "macro_f1"}, "suite/one.yaml")
    rig["methods"] |= {"Deep": "absent", "Slow": {"method": "gfk", "trials": 1}}
    save(rig, "suite/two.yaml")
    result = cli("run", "suite")
    assert "Left out Deep: it needs the extra deep" in result.stderr
    assert "macro-F1; accuracy for two" in result.stdout
    assert result.stdout == cli("table", "results/suite", "--summary").stdout
    assert len(faultda.read_results("results").query("method == 'Slow'")) == 2
    assert "needs the extra" in cli("run", "suite/two.yaml", status=2).stderr


def test_more_trials_of_one_task_cost_no_average(rig, cli):
    run(rig)
    run(rig, trials=4, only=["TCA"], tasks=["A->B"])
    assert len(shown()) == 10
    assert "of 2 to 4 trials" in cli("table", "results", "--fail-under", 2).stdout


def test_results_on_a_changed_file_leave_though_their_task_is_not_run(rig):
    rig["domains"]["C"], rig["sampling"]["C"], rig["tasks"] = {"load": 2}, 5, ["A->B", "A->C"]
    run(rig)
    np.save("inner_2.npy", tone("inner", 7))
    assert scores(run(rig, tasks=["A->B"])) == shown()


def test_grid_points_that_are_written_alike_each_get_a_line(rig, cli):
    rig["methods"] = {"T (components=1)": "none"}
    rig["methods"]["T"] = {"method": "tca", "grid": {"components": [1]}, "select": "all"}
    assert "T (components=1) #2" in cli("run", save(rig)).stdout


def test_one_config_of_a_shipped_suite_shares_the_suites_folder(cli):
    plan = cli("run", "open_world/speeds_simulated", "--dry-run", "--trials", 1).stdout
    assert str(Path("results/open_world/speeds_simulated")) in plan
