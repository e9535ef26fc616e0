import numpy as np
import pytest
from sklearn.base import clone

from faultda import InputError
from faultda.conformance import CHECKS, check_method
from faultda.methods import METHODS, MRMI, TCA, NoAdaptation

#: Those that take raw windows have checks in their own tests.
ON_FEATURES = {name: method for name, method in METHODS.items() if method.takes == "features"}
VARIANTS = {name: method() for name, method in ON_FEATURES.items()} | {
    "rbf": TCA(kernel="rbf"),
    "knn": NoAdaptation(classifier="knn"),
    "svm": NoAdaptation(classifier="svm", scaling="source"),
}
X = np.random.default_rng(0).random((20, 4))
LABELS = np.array(["inner", "outer"] * 10)


@pytest.mark.filterwarnings("ignore:components")
@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("name", VARIANTS)
def test_every_method_conforms(name, check):
    check(VARIANTS[name])


def test_the_suite_catches_a_method_that_misbehaves():
    class Careless:
        def fit(self, X_source, y_source, X_target):
            X_target -= 1
            self.labels = y_source

        def predict(self, X):
            return np.random.default_rng().choice(self.labels, len(X))

    with pytest.raises(AssertionError) as caught:
        check_method(Careless())
    for word in ("return self", "underscore", "arguments", "90%", "seed"):
        assert word in str(caught.value)


@pytest.mark.filterwarnings("ignore:components")
@pytest.mark.parametrize("name", ON_FEATURES)
def test_methods_clone_and_keep_text_labels(name):
    assert set(clone(METHODS[name]()).fit(X, LABELS, X).predict(X)) <= set(LABELS)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: MRMI().predict(X), "not fitted"),
        (lambda: MRMI(ridge=-1).fit(X, LABELS, X), "ridge: should be greater than 0"),
        (lambda: MRMI().fit(X, LABELS, X[:, :3]), "3 features"),
        (lambda: MRMI().fit(X * np.nan, LABELS, X), "NaN"),
        (lambda: MRMI().fit(X, LABELS[:5], X), "one label for each"),
        (lambda: MRMI().fit(X, np.zeros(20), X), "one class"),
        (lambda: MRMI().fit(X * 0 + 0.3, LABELS, X * 0 + 0.3), "same features"),
    ],
)
def test_bad_calls_say_why(call, message):
    with pytest.raises(InputError, match=message):
        call()
