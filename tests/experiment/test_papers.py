"""A few trials of the papers' experiments on the real recordings."""

import numpy as np
import pytest
import reference
from rigs import run

from faultda import read_results
from faultda.methods import MRMI, TCA, TJM


def test_mrmi_and_its_ablation_on_cwru(real_data, caplog):
    rows = ["MRMI", "Without MR", "Without MR and MVD", "Z-score only", "No adaptation"]
    table = run("cwru_ablation", only=rows, trials=1)
    mrmi, no_manifold, tjm, scaled, plain = table.groupby("method")["accuracy"].mean()[rows]
    assert mrmi > 99.4
    assert mrmi > max(no_manifold, tjm) and min(no_manifold, tjm) > 96
    assert plain < 93 < scaled < 98.5
    assert "Case Western Reserve" in caplog.text


def test_tjm_stays_a_strong_baseline_on_cwru(real_data):
    table = run("cwru_imbalanced", only=["TJM"], trials=1)
    assert table["accuracy"].mean() > 99


def test_mrmi_beats_the_z_score_across_speeds(real_data):
    table = run("gear_full", only=["Z-score only", "MRMI"], tasks=["A->B", "B->A"], trials=2)
    scaled, mrmi = table.groupby("method", sort=False)["balanced_accuracy"].mean()
    assert mrmi > scaled + 2


@pytest.mark.parametrize("config", ["cwru_imbalanced", "gear_full"])
def test_the_fast_solver_predicts_as_the_dense_one_does(real_data, config):
    fast = {f"fast {method.__name__}": method() for method in (MRMI, TJM, TCA)}
    dense = {f"dense {name}": reference.DenseTwin(method) for name, method in fast.items()}
    tasks = ["A->B", "A->C", "B->C"]
    run(config, methods=fast | dense, only=[*fast, *dense], tasks=tasks, trials=1)
    predicted = read_results("results", predictions=True).groupby("method")["predicted"].sum()
    for name, twin in zip(fast, dense, strict=True):
        assert np.mean(np.equal(predicted[name], predicted[twin])) >= 0.999


def test_adaptation_plainly_helps_in_the_demo():
    table = run("demo", only=["No adaptation", "TJM"], trials=2)
    scores = table.groupby(["method", "source"])["accuracy"].mean()
    assert (scores["TJM"] > scores["No adaptation"] + 15).all()


def test_tcaplms_on_cwru(real_data):
    rows = ["RFS-TCAPLMS-SVM", "RFS-PSFFC-TCAPLMS-SVM"]
    table = run("cwru_tcaplms", only=rows, tasks=["Train->3hp"], trials=3)
    assert table.groupby("method")["accuracy"].mean().min() >= 99


def test_tcaplms_gains_across_speeds(real_data, caplog):
    table = run(
        "sqi_mfs_tcaplms", only=["RFS-SVM", "RFS-TCAPLMS-SVM"], tasks=["Train->900rpm"], trials=3
    )
    plain, adapted = table.groupby("method", sort=False)["accuracy"].mean()
    assert adapted > plain + 10
    assert "Harbin" in caplog.text
