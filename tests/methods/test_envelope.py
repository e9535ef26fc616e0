import numpy as np
import pytest
from machines import ORDERS, machine

from faultda.core.context import Context
from faultda.features.base import Windows
from faultda.features.bearing import find_evidence
from faultda.features.evidence import BearingEvidence
from faultda.methods.envelope import EnvelopeAnalysis

OTHER = {"inner": 8.908, "outer": 7.092, "ball": 8.394, "cage": 0.443}


def windows(parts, rpm=1800, orders=ORDERS):
    samples = [machine(part, seed, 1, rpm, orders=orders) for seed, part in enumerate(parts)]
    each = {part: np.full(len(parts), order) for part, order in orders.items()}
    return Windows(np.array(samples), 12_000, np.full(len(parts), rpm), each)


def test_the_step_is_positive_just_where_the_evidence_names_the_part():
    batch = windows([None, "inner", "outer", "ball"])
    for samples, row in zip(batch.samples, BearingEvidence().extract(batch), strict=True):
        named = find_evidence(samples, 12_000, 1800, ORDERS).part
        assert list(row > 0) == [part == named for part in ORDERS]


@pytest.mark.parametrize(
    ("reject", "expected"), [(False, [7, 3, 5]), (True, [-1, 3, 5, -1])], ids=["answers", "rejects"]
)
def test_the_method_carries_labels_to_another_bearing_without_a_target(reject, expected):
    source = BearingEvidence().extract(windows([None, "inner", "outer"] * 2))
    method = EnvelopeAnalysis(reject=reject)
    method.fit(source, [7, 3, 5] * 2, source[:0], context=Context(healthy=(7,)))
    target = BearingEvidence().extract(windows([None, "inner", "outer", "ball"], 1500, OTHER))
    predicted = list(method.predict(target))
    assert predicted[: len(expected)] == expected
    assert predicted[3] != 7  # a fault that the source lacks is still not healthy
