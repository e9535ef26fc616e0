import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from rigs import COMMAND, ROOT, run, save, scores

import faultda
from faultda.experiment import fingerprint
from faultda.experiment.fingerprint import Fingerprints
from faultda.methods import TCA

SOURCE = """\
import numpy as np
from helpers.choice import PLACE

class Constant:
    def fit(self, X_source, y_source, X_target):
        with open("fits.log", "a") as log:
            log.write("x")
        self.label_ = np.unique(y_source)[PLACE]
        return self

    def predict(self, X):
        return np.full(len(X), self.label_)
"""


def test_an_estimator_from_python_gets_the_same_draws_and_workers(rig):
    class Wrapper:
        def fit(self, X_source, y_source, X_target):
            self.inner_ = TCA(components=4).fit(X_source, y_source, X_target)
            X_source[:] = X_target[:] = 0
            return self

        def predict(self, X):
            return self.inner_.predict(X)

    table = run(rig, methods={"Mine": Wrapper(), "Again": Wrapper()}, jobs=2)
    by_method = table.groupby("method")["accuracy"].apply(list)
    assert by_method["Mine"] == by_method["Again"] == by_method["TCA"]


@pytest.mark.parametrize("where", ["module", "script"])
def test_editing_a_method_or_its_helper_makes_its_trials_stale(rig, where):
    call = (
        f"import faultda\nfaultda.run({save(rig)!r}, {{'Mine': Constant()}}, jobs=1, only=['Mine'])"
    )

    def fits_after(source, place):
        Path("helpers").mkdir(exist_ok=True)
        Path("helpers/choice.py").write_text(f"PLACE = {place}")
        Path("mine.py").write_text(source)
        Path("main.py").write_text((source if where == "script" else "from mine import *\n") + call)
        subprocess.run([sys.executable, "-B", "main.py"], check=True, capture_output=True)
        return len(Path("fits.log").read_text())

    edited = SOURCE.replace("np.unique", "np.sort")
    counts = [
        fits_after(SOURCE, 0),
        fits_after(SOURCE, 0),
        fits_after(edited, 0),
        fits_after(edited, 1),
    ]
    assert counts == [4, 4, 8, 12]


def test_a_class_redefined_in_a_notebook_is_stale(rig):
    def define(place):
        cell = {"__name__": "notebook"}
        exec(SOURCE.replace("from helpers.choice import PLACE", f"PLACE = {place}"), cell)
        run(rig, methods={"Mine": cell["Constant"]()}, only=["Mine"])
        return len(Path("fits.log").read_text())

    assert [define(0), define(0), define(1)] == [4, 4, 8]


@pytest.mark.parametrize(
    "definition",
    [
        "HELD = [{}]",
        "from sklearn.svm import SVC; HELD = SVC(C={})",
        "import functools; HELD = functools.partial(max, {})",
        "import functools; HELD = functools.lru_cache(lambda: {})",
        "class Kernel:\n  def __call__(self): return {}\nHELD = Kernel()",
        "class HELD: weights = [{}]",
        "def outer(values): return lambda: values\nHELD = outer([{}])",
    ],
)
def test_whatever_a_notebook_method_refers_to_counts(definition):
    def digest(value):
        cell = {"__name__": "notebook"}
        exec(definition.format(value) + "\nclass Mine:\n  def fit(self): return HELD", cell)
        return Fingerprints().describe(cell["Mine"]())

    assert digest(1) == digest(1) != digest(2)


def test_a_methods_own_counters_and_logs_do_not_make_it_stale(rig):
    cell = {"__name__": "notebook"}
    counting = SOURCE.replace("from helpers.choice import PLACE", "PLACE, LOG = 0, []").replace(
        "        self.label_ =", "        LOG.append(1); Constant.calls += 1\n        self.label_ ="
    )
    exec(counting + "    calls = 0", cell)
    for _ in range(3):
        run(rig, methods={"Mine": cell["Constant"]()}, only=["Mine"])
    assert (len(cell["LOG"]), cell["Constant"].calls) == (4, 4)
    cell["PLACE"] = 1
    table = run(rig, methods={"Mine": cell["Constant"]()}, only=["Mine"])
    assert len(cell["LOG"]) == 8 == 2 * len(table)
    assert set(faultda.read_results("results", predictions=True)["predicted"][0]) == {"inner"}


@pytest.mark.parametrize(
    "use", ["import knobs\ndef fit(): knobs.DEPTH", "def fit(): from knobs import DEPTH"]
)
def test_a_value_set_on_the_users_module_counts(monkeypatch, use):
    Path("knobs.py").write_text("DEPTH = 1")
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.delitem(sys.modules, "knobs", raising=False)
    exec(use, cell := {"__name__": "notebook"})
    before = Fingerprints().describe(cell["fit"])
    assert Fingerprints().describe(cell["fit"]) == before
    sys.modules["knobs"].DEPTH = 2
    assert Fingerprints().describe(cell["fit"]) != before


def test_a_class_attribute_counts_though_a_local_shares_its_name():
    def digest(layers):
        cell = {"__name__": "notebook"}
        body = "layers = []; layers.append(self.layers)"
        exec(f"class Mine:\n  layers = {layers}\n  def fit(self): {body}", cell)
        return Fingerprints().describe(cell["Mine"]())

    assert digest(0) == digest(0) != digest(3)


@pytest.mark.parametrize(
    ("old", "new", "stale"),
    [
        ("import", "# Why.\n\nimport", False),
        ("x):", 'x):\n    """Twice."""', False),
        ("2 * x", "(\n        2*x  # twice\n    )", False),
        ("2 * x", "3 * x", True),
        ("2 * x", "2.0 * x", True),
    ],
)
def test_only_an_edit_to_what_runs_changes_a_modules_fingerprint(old, new, stale):
    def digest(text):
        Path("mine.py").write_text(text)
        return Fingerprints().files(Path("mine.py").absolute())

    text = "import numpy\ndef double(x):\n    return 2 * x\n"
    assert (digest(text) != digest(text.replace(old, new))) == stale


@pytest.mark.parametrize(("numpy", "stale"), [("2.1.7", False), ("2.2.0", True)])
def test_a_patch_release_makes_nothing_stale(monkeypatch, numpy, stale):
    def described(version):
        monkeypatch.setattr(fingerprint, "library_versions", lambda: {"numpy": version})
        return Fingerprints().describe(TCA())

    assert (described("2.1.0") != described(numpy)) == stale


class Broken:
    def __init__(self, how):
        self.how = how

    def fit(self, X_source, y_source, X_target):
        if self.how == "raises" and len(y_source) == 35:
            raise RuntimeError("no convergence")
        return self

    def predict(self, X):
        return np.full(len(X), 7 if self.how == "invents a label" else 0)


@pytest.mark.parametrize(
    ("how", "message", "kept"),
    [("raises", "no convergence", 2), ("invents a label", "source's labels", 0)],
)
def test_a_failing_method_costs_no_other_trial(rig, cli, how, message, kept):
    with pytest.raises(faultda.TrialsFailed, match=f"Mine failed .*A->B trial 1: .*{message}"):
        run(rig, methods={"Mine": Broken(how)})
    assert len(faultda.read_results("results")) == 8 + kept
    assert "missing trials" in cli("table", "results", "--fail-under", 2, status=1).stderr


def test_a_method_that_kills_its_worker_costs_no_other_trial(rig):
    class Crashing:
        def fit(self, X_source, y_source, X_target):
            os._exit(1)

        def predict(self, X):
            return X

    with pytest.raises(faultda.TrialsFailed, match="worker died"):
        run(rig, methods={"Mine": Crashing()}, jobs=2, tasks=["A->B"])
    assert scores(faultda.read_results("results")) == scores(run(rig, out="o", tasks=["A->B"]))


def test_a_scikit_learn_classifier_is_refused_with_the_signature(rig):
    from sklearn.dummy import DummyClassifier

    with pytest.raises(faultda.InputError, match=r"needs fit\(X_source, y_source, X_target\)"):
        run(rig, methods={"Mine": DummyClassifier()})


def test_the_coral_example_installs_conforms_and_runs_on_two_workers(rig):
    install = ["install", "--no-deps", "--no-index", "--no-build-isolation", "--target", "site"]
    subprocess.run([sys.executable, "-m", "pip", *install, ROOT / "examples/coral"], check=True)
    environment = os.environ | {"PYTHONPATH": str(Path("site").absolute())}
    check = "import faultda.conformance as c, faultda_coral as m; c.check_method(m.Coral())"
    subprocess.run([sys.executable, "-c", check], check=True, env=environment)

    rig["methods"]["CORAL"] = {"method": "coral", "grid": {"ridge": ["1e-1", 1]}}
    subprocess.run([*COMMAND, "run", save(rig), "--jobs", "2"], check=True, env=environment)
    coral = faultda.read_results("results").query("method == 'CORAL'")
    assert len(coral) == 4
    assert coral["accuracy"].mean() > 45
