"""What reaches `fit` under each protocol."""

from pathlib import Path
from typing import ClassVar

import numpy as np
import pytest
from rigs import TONES_HZ, run, samples_used, tone

import faultda
from faultda import InputError
from faultda.config import load_config

PROTOCOLS = {
    "adapted": {},
    "separate": {"target": "separate"},
    "unseen": {"target": "unseen"},
    "shots": {"shots": 3},
    "healthy shots, unseen": {"shots": {"healthy": 4}, "target": "unseen"},
    "leave-one-out": {"tasks": "leave-one-out"},
}


class Spy:
    takes = "windows"
    calls: ClassVar[list] = []

    def fit(self, X_source, y_source, X_target, context):
        self.calls.append({"source": X_source, "y": y_source, "target": X_target, **vars(context)})
        return self

    def predict(self, X):
        self.calls[-1]["scored"] = X
        return np.zeros(len(X), dtype=int)


def seen(config, name="spy"):
    Spy.calls.clear()
    config = {"tasks": ["A->B"]} | config | {"methods": None, "trials": 1}
    run(config, methods={"Spy": Spy()}, name=name)
    return Spy.calls[-1]


def used(windows):
    return {(label, at) for label in TONES_HZ for at in samples_used(windows, tone(label, 1))}


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_no_scored_sample_is_labelled_and_only_adapted_lets_one_reach_fit(rig, protocol):
    call = seen(rig | PROTOCOLS[protocol])
    assert len(used(call["scored"])) == 36 * 128
    assert not used(call["source"]) & used(call["scored"])
    if "target" in PROTOCOLS[protocol]:
        assert len(call["target"]) == (36 if protocol == "separate" else 0)
        assert not used(call["target"]) & used(call["scored"])
    else:
        assert np.array_equal(call["target"], call["scored"])


@pytest.mark.parametrize("protocol", [name for name in PROTOCOLS if name != "shots"])
def test_swapping_the_scored_labels_changes_nothing_that_a_method_sees(rig, protocol):
    before = seen(rig | PROTOCOLS[protocol])
    manifest = Path("rig.csv").read_text().replace("inner_1.npy,inner", "inner_1.npy,outer")
    Path("rig.csv").write_text(manifest.replace("outer_1.npy,outer", "outer_1.npy,inner"))
    np.testing.assert_equal(seen(rig | PROTOCOLS[protocol], "swapped"), before)


def test_shots_join_the_source_and_the_context_marks_them(rig):
    call = seen(rig | {"shots": {"healthy": 4, "outer": 1}})
    assert list(call["y"][call["shots"]]).count(0) == 4
    assert np.bincount(call["domains"]).tolist() == [35, 5]
    assert {label for label, _ in used(call["source"][call["shots"]])} == {"healthy", "outer"}
    assert (call["healthy"], call["rate_hz"]) == ((0,), 8000)


def test_one_shot_beside_a_crowded_target_still_gets_its_window(rig):
    assert seen(rig | {"shots": 1, "sampling": {"A": 5, "B": 300}})["shots"].sum() == 3


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"method": "tca", "preprocess": ["fft"]}, "the method"),
        ({"method": "none"}, "the step l2norm"),
        ({"method": "none", "preprocess": ["fft"], "scaling": "domain"}, "the method"),
        ({"method": "lfda", "preprocess": ["fft"], "grid": {"components": [1, 2]}}, "a label-free"),
    ],
)
def test_what_needs_a_target_is_refused_with_the_way_out(rig, row, cause):
    with pytest.raises(InputError, match=f"M: {cause}.* needs target windows.*target: separate"):
        run(rig | {"target": "unseen", "methods": {"M": row}})


@pytest.mark.parametrize("target", ["separate", "unseen"])
def test_a_built_in_method_learns_under_each_protocol(rig, cli, target):
    rig |= {"target": target, "preprocess": ["fft", "standardise"], "sampling": 30}
    assert run(rig | {"methods": ["none"]})["accuracy"].mean() > 55
    assert "Methods " in cli("table", "results").stdout


def test_leave_one_out(rig):
    rig["domains"]["C"], rig["sampling"]["C"] = {"load": 2}, 3
    [experiment] = load_config(rig | {"tasks": "leave-one-out"}).experiments
    assert list(map(str, experiment.tasks)) == ["B+C->A", "A+C->B", "A+B->C"]


@pytest.fixture
def folded(rig):
    rows = [f"{k}_{n}.npy,{k},8000,{k}{n}" for k in TONES_HZ for n in range(3)]
    Path("rig.csv").write_text("\n".join(["file,label,rate_hz,group", *rows]))
    return rig | {"domains": {"all": {}}, "sampling": 12, "tasks": {"folds": 3, "by": "group"}}


def test_folds_are_stratified_and_share_no_part(folded):
    [experiment] = load_config(folded).experiments
    scored = []
    for task in experiment.tasks:
        source, target = ({r.group for r in p.all_recordings()} for p in experiment.parts(task))
        assert not source & target
        assert sorted(group[:-1] for group in target) == list(TONES_HZ)
        scored += target
    assert len(set(scored)) == 9
    call = seen(folded)
    assert not used(call["source"]) or not used(call["scored"])
    assert faultda.plot("results", "signals")


def test_a_class_of_one_part_is_never_scored(folded):
    Path("rig.csv").write_text(
        Path("rig.csv").read_text().replace("healthy1", "healthy0").replace("healthy2", "healthy0")
    )
    config = load_config(folded)
    assert "healthy has only one group" in config.notices[0]
    [experiment] = config.experiments
    assert ["healthy" in d.counts for d in experiment.domains.values()] == [True, False] * 3


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"tasks": {"folds": 30}}, "30 folds need"),
        ({"tasks": {"folds": 3, "by": "grup"}}, "Did you mean 'group'"),
        ({"target": "unsen"}, "Did you mean 'unseen'"),
        ({"shots": {"helthy": 2}}, "shots: unknown class"),
        ({"healthy": "fine"}, "healthy: unknown class"),
    ],
)
def test_mistakes_are_named(folded, keys, message):
    with pytest.raises(InputError, match=message):
        load_config(folded | keys)


def test_reject_finds_a_class_that_the_source_lacks(rig):
    for label in TONES_HZ:
        np.save(f"{label}_0.npy", tone(label, 0, noise=0.3))
    rig["methods"] = {name: {"method": "none", "reject": name} for name in ("true", "false")}
    rig |= {"domains": {"A": {"load": 0}, "B": {"load": 0}}, "sampling": {"A": [20, 9, 0], "B": 9}}
    scores = run(rig | {"tasks": "A->B", "preprocess": ["fft"]}).groupby("method")["h_score"].mean()
    assert scores["false"] == 0 < 95 < scores["true"]
    assert "unknown" in faultda.read_results("results", predictions=True)["predicted"][0]
