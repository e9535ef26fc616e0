"""The classifiers that follow an embedding. Each takes (n, k) features and class codes."""

from collections.abc import Callable
from typing import Any

from faultda.core.numerics import Array

WEIGHT_DECAY = 1e-4


def fit_softmax(X: Array, codes: Array, tolerance: float = 1e-4) -> Any:
    """MRMI's equations 2 and 3. An intercept would learn the source's imbalance."""
    from sklearn.linear_model import LogisticRegression

    # For two classes scikit-learn fits one weight vector, the difference of softmax's two.
    vectors_merged = 2 if codes.max() == 1 else 1
    penalty = WEIGHT_DECAY * len(X) / vectors_merged
    model = LogisticRegression(fit_intercept=False, solver="lbfgs", tol=tolerance, max_iter=1000)
    # scikit-learn 1.10 replaces C by its inverse, alpha.
    strength = {"alpha": penalty} if hasattr(model, "alpha") else {"C": 1 / penalty}
    return model.set_params(**strength).fit(X, codes)


def fit_svm(X: Array, codes: Array) -> Any:
    from sklearn.svm import SVC

    return SVC(C=10, gamma="scale").fit(X, codes)


def fit_knn(X: Array, codes: Array) -> Any:
    from sklearn.neighbors import KNeighborsClassifier

    return KNeighborsClassifier(n_neighbors=1).fit(X, codes)


CLASSIFIERS: dict[str, Callable[[Array, Array], Any]] = {
    "softmax": fit_softmax,
    "svm": fit_svm,
    "knn": fit_knn,
}
