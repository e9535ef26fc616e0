from pathlib import Path

import numpy as np
import pytest
from rigs import run, scores

from faultda.core.pair import DomainPair
from faultda.experiment import search
from faultda.experiment.search import cluster_agreement
from faultda.experiment.store import Store


def test_raw_windows_are_clustered_whatever_their_phase():
    labels = np.arange(120) % 3
    phases = np.random.default_rng(0).uniform(0, 2 * np.pi, (120, 1))
    tones = np.cos(2 * np.pi * (5 + labels[:, None]) * np.arange(64) / 64 + phases)
    pair = DomainPair(tones[:, None].astype(np.float32), labels[:60])
    assert cluster_agreement(pair, labels[60:]) > 0.99


GRID = [1, 2, 3, 5, 8, 12]


def searched(rig, name, components=GRID, select="label-free", **options):
    row = {"method": "tca", "grid": {"components": components}, "select": select}
    return run(rig | {"methods": {select: row}, "trials": 3, "window": 256}, name=name, **options)


def stored(name):
    return Store(Path("results", name)).read().trials


@pytest.fixture
def reversals(monkeypatch):
    calls, validate = [], search.reverse_validation
    monkeypatch.setattr(search, "reverse_validation", lambda *a: calls.append(1) or validate(*a))
    return calls


def test_a_search_skips_reversals_and_still_chooses_as_full_scores_do(rig, reversals):
    chosen = searched(rig, "pruned")
    assert 6 <= len(reversals) < 6 * len(GRID)
    for components in GRID:  # a point that is alone is scored in full
        searched(rig, "full", [components])
    assert scores(searched(rig, "full")) == scores(chosen)
    full = stored("full")
    assert not any(trial.score_is_ceiling for trial in full.values())
    for key, trial in stored("pruned").items():
        assert trial.label_free_score >= full[key].label_free_score
        assert trial.score_is_ceiling or trial.label_free_score == full[key].label_free_score


def test_points_that_were_ruled_out_are_scored_once_their_better_leaves_the_grid(rig, reversals):
    searched(rig, "shrinking")
    for size in (4, 3, 2):
        fresh = searched(rig, f"fresh {size}", GRID[:size])
        assert scores(searched(rig, "shrinking", GRID[:size])) == scores(fresh)
    reversals.clear()
    searched(rig, "shrinking")
    assert not reversals


def test_running_shared_fits_again_leaves_a_search_decided(rig, reversals):
    chosen = searched(rig, "shared")
    searched(rig, "shared", GRID[2:], select="oracle", rerun=["oracle"])
    reversals.clear()
    assert scores(searched(rig, "shared")) == scores(chosen)
    assert not reversals


def test_a_search_says_when_a_target_lacks_classes(rig, caplog):
    searched(rig | {"sampling": {"A": 10, "B": [10, 10, 0]}}, "partial", GRID[:2])
    assert "target B lacks some classes" in caplog.text
    assert "target A lacks" not in caplog.text
