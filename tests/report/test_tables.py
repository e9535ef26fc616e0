import csv
import io
import json
import re
import shutil
import sqlite3
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rigs import run
from scipy import stats

from faultda.report.significance import critical_difference, holm, wilcoxon

AWKWARD = ["=1+1", "<b>x</b> | *y*", "[a] 50% $x^$ & _λ_ \\input{z}", "a, b"]


def frame(cli, *options):
    return pd.read_csv(
        io.StringIO(cli("table", "results", "--format", "csv", *options).stdout),
        keep_default_na=False,
        na_values=[""],
    )


@pytest.fixture
def six_tasks(rig):
    rig["domains"]["C"], rig["sampling"]["C"] = {"load": 2}, 8
    rig["methods"]["KNN"] = {"method": "none", "classifier": "knn"}
    return run(rig)


@pytest.fixture
def awkward(rig):
    rig["methods"] = {name: {"method": "tca", "components": n} for n, name in enumerate(AWKWARD, 1)}
    run(rig)


@pytest.mark.parametrize("metric", ["accuracy", "balanced_accuracy", "macro_f1"])
@pytest.mark.parametrize("form", ["text", "markdown", "latex", "csv", "json"])
def test_every_format_shows_the_mean_of_every_metric(rig, cli, form, metric):
    trials = run(rig).query("method == 'TCA' and source == 'B'")[metric]
    text = cli("table", "results", "--format", form, "--metric", metric).stdout
    numbers = np.array(re.findall(r"\d+\.\d+", text), dtype=float)
    for expected in (trials.mean(), trials.std()):
        assert np.abs(numbers - expected).min() <= 0.0051


def test_per_trial_csv_has_the_fixed_columns(rig, cli):
    run(rig)
    run(rig, name="second")
    table = frame(cli, "--per-trial")
    fixed = "experiment,method,source,target,trial,accuracy,balanced_accuracy,macro_f1,seconds"
    assert list(table.columns[:9]) == fixed.split(",")
    assert table.groupby("experiment").size().to_dict() == {"experiment": 8, "second": 8}


def exact_p(gaps):
    return stats.wilcoxon(gaps, method=stats.PermutationMethod(n_resamples=np.inf)).pvalue


@given(st.lists(st.integers(-3, 4), min_size=6, max_size=8).filter(any))
@settings(max_examples=15)
def test_wilcoxon_is_exact_with_ties(gaps):
    assert wilcoxon(np.array(gaps)) == pytest.approx(exact_p(gaps))


def test_four_wins_and_ten_ties_are_not_significant():
    assert wilcoxon(np.r_[np.ones(4), np.zeros(10)]) == 0.125


def test_a_test_that_cannot_succeed_is_said(six_tasks, rig, cli):
    assert (
        "no result can"
        not in cli("table", "results", "--baseline", "None", "--methods", "None,TCA").stdout
    )
    shown = " ".join(cli("table", "results", "--baseline", "None").stdout.split())
    assert "6 tasks and 2 comparisons no result can reach 0.05: that needs 7 tasks" in shown


@pytest.mark.parametrize("metric", ["accuracy", "balanced_accuracy", "macro_f1", "false_alarms"])
def test_an_oracle_bounds_its_grid_in_the_metric_shown(rig, cli, metric):
    search = {"method": "tca", "grid": {"components": [1, 2, 3, 6]}}
    rig["methods"] = {name: search | {"select": name} for name in ("all", "oracle")}
    run(rig | {"trials": 4})
    table = frame(cli, "--per-trial", "--metric", metric).set_index(["source", "trial"])
    points = table.query("selection == 'sweep'").groupby(["source", "trial"])[metric]
    best = points.min() if metric == "false_alarms" else points.max()
    assert table.query("selection == 'oracle'")[metric].equals(best)


def test_the_summary_ranks_methods_over_experiments(rig, cli):
    rig["methods"]["KNN"] = {"method": "none", "classifier": "knn"}
    tables = [run(rig | {"seed": seed}, name=f"seed{seed}") for seed in range(3)]
    means = pd.concat(tables).pivot_table("accuracy", "method", "experiment", sort=False).round(9)
    shown = frame(cli, "--summary").set_index("method")
    assert shown[means.columns].to_numpy() == pytest.approx(means.to_numpy())
    assert list(shown["mean_rank"]) == pytest.approx(stats.rankdata(-means, axis=0).mean(axis=1))
    assert shown["friedman_p"].iloc[0] == pytest.approx(
        stats.friedmanchisquare(*means.values).pvalue
    )
    assert (
        "Friedman test of 3 methods over 3 experiments"
        in cli("table", "results", "--summary").stdout
    )
    assert cli("plot", "results", "--kind", "ranks").stdout.count("ranks.png") == 1


def test_the_critical_difference_is_demsars():
    assert critical_difference(14, 4) == pytest.approx(2.569 * np.sqrt(20 / 84), abs=1e-3)


def test_a_metric_that_does_not_apply_is_empty_and_passes_no_gate(rig, cli):
    run(rig)
    assert frame(cli, "--per-trial")["h_score"].isna().all()
    call = "table", "results", "--metric", "h_score"
    assert "applies only" in cli(*call).stdout
    assert "has no h_score" in cli(*call, "--fail-under", 50, status=1).stderr


def test_where_less_is_better_the_least_wins_and_the_gate_is_a_ceiling(rig, cli):
    averages = run(rig).groupby("method")["missed_faults"].mean()
    call = "table", "results", "--metric", "missed_faults"
    assert f"**{averages.min():.2f}**" in cli(*call, "--format", "markdown").stdout
    cli(*call, "--fail-over", averages.max())
    cli(*call, "--fail-over", averages.max() - 0.01, status=1)
    assert "--fail-over" in cli(*call, "--fail-under", 5, status=2).stderr


def test_the_statistics_agree_with_scipy(six_tasks, cli):
    means = six_tasks.groupby(["method", "source", "target"])["accuracy"].mean().round(9)
    shown = frame(cli, "--baseline", "None").groupby("method").first()
    ranks = stats.rankdata(-means.unstack("method"), axis=1).mean(axis=0)
    assert list(shown["mean_rank"]) == pytest.approx(ranks)
    p_values = {}
    for method in ("TCA", "KNN"):
        interval = stats.ttest_rel(means[method], means["None"]).confidence_interval()
        p_values[method] = exact_p((means[method] - means["None"]).round(9).to_numpy())
        expected = [(means[method] - means["None"]).mean(), *interval, p_values[method]]
        assert list(
            shown.loc[method, ["difference", "ci_low", "ci_high", "p_value"]]
        ) == pytest.approx(expected)
    smallest = min(p_values, key=p_values.get)
    assert shown.loc[smallest, "p_holm"] == pytest.approx(min(2 * p_values[smallest], 1))


def test_holm_steps_down():
    assert holm(np.array([0.04, 0.01, 0.03, 0.9])) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_too_few_tasks_are_said(rig, cli):
    run(rig)
    assert "Too few tasks" in cli("table", "results", "--baseline", "None").stdout
    assert frame(cli, "--baseline", "None")["p_holm"].isna().all()


def test_class_recalls_average_to_the_balanced_accuracy(six_tasks, cli):
    recalls = frame(cli, "--per-class").groupby("method")["recall"].mean()
    assert dict(recalls) == pytest.approx(
        dict(six_tasks.groupby("method")["balanced_accuracy"].mean())
    )
    assert "healthy" in cli("table", "results", "--per-class").stdout


def test_the_best_is_bold_and_an_oracle_is_marked_and_cannot_win(rig, cli):
    rig["methods"]["Peek"] = {
        "method": "tca",
        "grid": {"components": [4, 9, 20]},
        "select": "oracle",
    }
    averages = run(rig).groupby("method")["accuracy"].mean()
    best = averages.drop("Peek (oracle)").max()
    assert f"**{best:.2f}**" in cli("table", "results", "--format", "markdown").stdout
    assert rf"\textbf{{{best:.2f}}}" in cli("table", "results", "--format", "latex").stdout
    for form in ("text", "markdown", "latex", "csv", "json"):
        assert (
            "Peek (oracle)" in cli("table", "results", "--format", form, "--methods", "Peek").stdout
        )


def test_simulated_data_is_marked_in_every_format(rig, cli):
    run(rig | {"dataset": "simulated", "sampling": 5, "trials": 1})
    for form in ("text", "markdown", "latex", "csv", "json"):
        for view in ((), ("--per-trial",), ("--per-class",)):
            assert "simulated" in cli("table", "results", "--format", form, *view).stdout.lower()


def test_a_method_with_missing_trials_has_no_average_or_rank(rig, cli):
    run(rig)
    with sqlite3.connect("results/experiment/results.sqlite") as db:
        db.execute("DELETE FROM trials WHERE rowid = 2")
    records = json.loads(cli("table", "results", "--format", "json").stdout)
    assert {(r["average"], r["mean_rank"]) for r in records if r["method"] == "TCA"} == {
        (None, None)
    }
    assert "(1/2)" in cli("table", "results").stdout
    cli("table", "results", "--fail-under", 2, status=1)
    cli("table", "results", "--fail-under", 2, "--methods", "None")


def test_a_run_with_no_finished_trial_still_prints(rig, cli):
    run(rig)
    with sqlite3.connect("results/experiment/results.sqlite") as db:
        db.execute("DELETE FROM trials")
    assert "(0/2)" in cli("table", "results").stdout
    for view in (("--per-trial",), ("--per-class",), ("--baseline", "None")):
        for form in ("text", "markdown", "latex", "csv", "json"):
            cli("table", "results", "--format", form, *view)
    cli("report", "results")


def test_fail_under(rig, cli):
    lowest = run(rig).groupby("method")["accuracy"].mean().min()
    cli("table", "results", "--fail-under", lowest)
    cli("table", "results", "--fail-under", lowest + 0.01, status=1)
    assert "fraction" in cli("table", "results", "--fail-under", 0.95, status=2).stderr
    cli("table", "results", "--fail-under", "nan", status=2)


def test_the_varied_value_is_a_column(rig, cli):
    run(rig | {"vary": {"domains.B.snr_db": [-4, 10]}})
    assert set(frame(cli, "--per-trial")["domains.B.snr_db"]) == {-4, 10}
    assert "domains.B.snr_db" in cli("table", "results").stdout


def test_text_stays_within_100_columns(rig, cli):
    rig["domains"] = {f"condition {n}": {"load": n % 2} for n in range(9)}
    rig["methods"]["A long name " * 9] = {"method": "none"}
    run(rig | {"sampling": 5, "tasks": [f"condition 0->condition {n}" for n in range(1, 9)]})
    for view in ((), ("--per-trial",), ("--per-class",), ("--baseline", "None")):
        assert max(map(len, cli("table", "results", *view).stdout.splitlines())) <= 100


def test_names_stay_text(awkward, cli):
    cells = list(csv.DictReader(io.StringIO(cli("table", "results", "--format", "csv").stdout)))
    assert {row["method"] for row in cells} == {"'=1+1", *AWKWARD[1:]}
    assert r"\<b\>x\</b\> \| \*y\*" in cli("table", "results", "--format", "markdown").stdout
    assert set(frame(cli, "--methods", "a, b,=1+1")["method"]) == {"a, b", "'=1+1"}
    assert r"\input{" not in cli("table", "results", "--format", "latex").stdout


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles_with_booktabs(awkward, cli):
    body = cli("table", "results", "--format", "latex", "--baseline", "=1+1").stdout
    Path("t.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}"
    )
    subprocess.run(["pdflatex", "-halt-on-error", "-interaction=batchmode", "t.tex"], check=True)
    assert Path("t.pdf").stat().st_size > 1000
