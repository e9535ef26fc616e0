import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score, recall_score

from faultda.protocols.metrics import METRICS, Confusion, counted, tally

CLASSES = np.arange(6)


def scores(truth, predicted, known=CLASSES, healthy=()):
    masks = (np.isin(CLASSES, chosen) for chosen in (known, healthy))
    confusion = Confusion(
        counted([json.dumps(tally(map(int, truth), map(int, predicted)))], len(CLASSES)), *masks
    )
    return {name: metric(confusion)[0] for name, metric in METRICS.items()}


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(-1, 5)), min_size=1))
def test_metrics_cover_the_classes_present_in_the_target(pairs):
    truth, predicted = np.array(pairs).T
    over_present = {"labels": np.unique(truth), "average": "macro"}
    expected = {
        "accuracy": 100 * np.mean(truth == predicted),
        "balanced_accuracy": 100 * recall_score(truth, predicted, **over_present),
        "macro_f1": 100 * f1_score(truth, predicted, **over_present),
    }
    inapplicable = dict.fromkeys(["h_score", "false_alarms", "missed_faults"], np.nan)
    assert scores(truth, predicted) == pytest.approx(expected | inapplicable, nan_ok=True)


def test_the_open_world_metrics_by_hand():
    truth = [0, 0, 0, 0, 1, 1, 2, 2, 2, 3]
    predicted = [0, 0, -1, 1, 1, 1, -1, -1, 0, -1]
    found = scores(truth, predicted, known=[0, 1], healthy=[0])
    assert found["accuracy"] == pytest.approx(70)
    assert found["h_score"] == pytest.approx(75)
    assert found["false_alarms"] == pytest.approx(50)
    assert found["missed_faults"] == pytest.approx(100 / 6)
