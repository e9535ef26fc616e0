from pathlib import Path

import pytest

from faultda import InputError
from faultda.config import load_config
from faultda.config.experiment import shipped_names
from faultda.experiment.scope import check_feasible

CLEAN = """\
dataset: simulated
window: 256
classes: [normal, ball]
domains:
  A: {load: 0}
  B: {load: 1}
sampling:
  A: [20, 10]
  B: 10
methods:
  M: {method: mrmi, ridge: 0.001}
tasks: [A->B]
"""


def load(text):
    Path("c.yaml").write_bytes(text.encode())
    return load_config("c.yaml")


def meaning(text):
    [experiment] = load(text).experiments
    fits = [fit.estimator.get_params() for row in experiment.rows for fit in row.fits]
    return experiment.domains, experiment.tasks, experiment.window, fits


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("A->B", "A → B"),
        ("A->B", "a -> b"),
        ("[A->B]", "A->B"),
        ("0.001", "1e-3"),
        ("load: 1", "load: 1.0"),
        ("load: 1", 'Load: "1"'),
        ("load: 1", "load: [1]"),
        ("\n  ", "\n\t"),
        ("window: ", "window:\t"),
        ("\n", "\r\n"),
        ("dataset", "\ufeff---\ndataset"),
        ("[20, 10]", "{ball: 10, Normal: 20}"),
        ("[20, 10]", "{normal: 20, others: 10}"),
        ("simulated", "{name: simulated}"),
        ("{method: mrmi, ", "{<<: {method: MRMI, ridge: 5}, "),
    ],
)
def test_hand_typed_forms_mean_the_same(clean, typed):
    assert meaning(CLEAN.replace(clean, typed)) == meaning(CLEAN)


def test_labels_stay_text():
    Path("m.csv").write_text("file,label,rate_hz\n" + "a,007,1\nb,no,1\nc,1.10,1\nd,7,1\ne,1.1,1\n")
    text = "dataset: {manifest: m.csv}\nwindow: 64\nclasses: [007, no, 1.10]\ndomains: {on: {}}\n"
    [experiment] = load(text + "sampling: 5\nmethods: [none]\ntasks: on->on").experiments
    recordings = experiment.domains["on"].available
    assert {name: r.name for name, [r] in recordings.items()} == {
        "007": "a",
        "no": "b",
        "1.10": "c",
    }


@pytest.mark.parametrize(
    ("clean", "wrong", "message"),
    [
        (CLEAN, "", "the file is empty"),
        (CLEAN, "- a list", "should be a mapping"),
        ("window", "windw", "unknown key 'windw'. Did you mean 'window'.*Valid choices: dataset"),
        ("window: 256\n", "", "the key 'window' is missing"),
        ("window: 256", "window: 256\nwindow: 512", "line 3: duplicate key 'window'"),
        ("256", "long", "window: should be a valid integer"),
        ("256", "25.5", "window: should be a valid integer"),
        ("simulated", "cwu", "dataset: unknown dataset 'cwu'. Did you mean 'cwru'"),
        ("simulated", "{name: cwru, channel: XX}", "Valid choices"),
        ("simulated", "{manifest: absent.csv}", "absent.csv: cannot read"),
        ("ball]", "bal]", "classes: unknown label 'bal'. Did you mean 'ball'"),
        ("ball]", "normal]", "listed twice"),
        ("load: 1", "laod: 1", "domains: B: unknown column 'laod'. Did you mean 'load'"),
        ("load: 1", "load: [1, 9]", "unknown load '9'.*0, 1, 2, 3"),
        ("load: 1", "load: 1, rpm: 1800", "no recording .* has all of"),
        ("[20, 10]", "[20]", "sampling: A: 1 counts for 2 classes"),
        ("[20, 10]", "[20, -1]", "greater than or equal to 0"),
        ("  B: 10\n", "", "no window counts for the domain B"),
        ("mrmi", "mrni", "methods: M: unknown method 'mrni'. Did you mean 'mrmi'"),
        ("ridge", "rigde", "methods: M: unknown key 'rigde'. Did you mean 'ridge'"),
        ("0.001", "0", "ridge: should be greater than 0"),
        ("0.001", "inf", "ridge: should be a finite number"),
        ("ridge: 0.001", "classifier: svn", "Did you mean 'svm'.*softmax, svm, knn"),
        ("ridge: 0.001", "preprocess: [ftt]", "unknown step 'ftt'. Did you mean 'fft'"),
        ("ridge: 0.001", "preprocess: [l2norm, fft]", "must come before"),
        ("ridge: 0.001", "preprocess: [{modwpt: {wavelet: bior2.2}}]", "orthogonal wavelet"),
        ("ridge: 0.001", "grid: {component: [1]}", "grid: unknown setting 'component'"),
        ("ridge: 0.001", "grid: {ridge: 1}", "should be a list"),
        ("ridge: 0.001", "select: oracle", "needs a grid"),
        ("load: 1", "load:1", "needs a space after its colon"),
        ("ridge: 0.001}", "grid: {ridge: [1]}}\nvary: {methods.M.ridge: [2]}", "sets 'ridge' too"),
        ("A->B", "A->Z", "tasks: unknown domain 'Z'"),
        ("A->B", "A to B", "not a task"),
        ("[A->B]", "[A->B", "line 1., column .*not valid YAML"),
        ("\n  B: 10", "\n\tB: 10", "line 9 is indented with a tab"),
        ("256", "!!python/object/apply:os.getcwd []", "not allowed"),
        ("256", "[" * 5000, "deeper than the limit"),
        ("256", "&loop [*loop]", "deeper than the limit"),
        ("tasks:", "vary: {domains.Z.snr_db: [0]}\ntasks:", "vary: .*unknown key 'Z'"),
        ("tasks:", "vary: {windw: [64]}\ntasks:", "Did you mean 'window'"),
    ],
    ids=lambda value: value[:24],
)
def test_mistakes_name_the_file_the_key_and_the_choices(clean, wrong, message):
    with pytest.raises(InputError, match=rf"c\.yaml: .*{message}"):
        load(CLEAN.replace(clean, wrong))


def test_an_alias_bomb_is_refused():
    levels = [f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]" for n in range(1, 12)]
    with pytest.raises(InputError, match="aliases expand past the limit"):
        load("\n".join(["k0: &k0 [x]", *levels]))


@pytest.mark.parametrize(
    ("clean", "huge", "message"),
    [
        ("tasks:", "trials: 1000000000\ntasks:", "past the limit of 2,000,000"),
        ("B: 10", "B: 900000000", "needs about"),
        (
            "ridge: 0.001",
            f"grid: {{ridge: {[*range(1, 200)]}, manifold: {[*range(200)]}}}",
            "10,000 points",
        ),
        ("[20, 10]", "[20, 0]", "source holds one class"),
    ],
    ids=["trials", "windows", "grid", "one class"],
)
def test_impossible_work_is_refused_before_it_starts(clean, huge, message):
    with pytest.raises(InputError, match=message):
        check_feasible(load(CLEAN.replace(clean, huge)).experiments)


def test_a_grid_reaches_preprocessing_settings():
    grid = "preprocess: [fft, psffc], grid: {psffc.features: [5, 9], components: [2]}"
    [row] = load(CLEAN.replace("ridge: 0.001", grid)).experiments[0].rows
    assert [(f.steps[1].features, f.estimator.components) for f in row.fits] == [(5, 2), (9, 2)]
    assert row.selection == "label-free"


def test_vary_reaches_any_key():
    vary = "preprocess: [fft]\nvary: {methods.M.ridge: [1, 2], preprocess.fft.taper: [hann]}"
    experiments = load(CLEAN + vary).experiments
    fits = [experiment.rows[0].fits[0] for experiment in experiments]
    assert [(f.estimator.ridge, f.steps[0].taper) for f in fits] == [(1, "hann"), (2, "hann")]
    assert experiments[1].varied == {"methods.M.ridge": 2, "preprocess.fft.taper": "hann"}


FEWER_TRIALS = {"demo": 10, "cwru_deep": 3, "cwru_deep_imbalanced": 1, "gear_deep": 2}


@pytest.mark.parametrize("name", shipped_names())
def test_shipped_configs_are_valid(name):
    experiments = load_config(name).experiments
    check_feasible(experiments)
    searches = any(row.selection != "fixed" for row in experiments[0].rows)
    assert searches or experiments[0].trials == FEWER_TRIALS.get(name, 15)


def test_every_baseline_gets_the_same_search_effort():
    assert len({len(row.fits) for row in load_config("cwru_search").experiments[0].rows}) == 1
