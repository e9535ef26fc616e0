"""The classifiers that follow an embedding. Each takes (n, k) features and class codes."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import minimize

from faultda.core.numerics import Array, one_hot

WEIGHT_DECAY = 1e-4


@dataclass(frozen=True)
class Softmax:
    coef_: Array  #: (classes, k)

    def predict(self, X: Array) -> Array:
        return (X @ self.coef_.T).argmax(axis=1)


def fit_softmax(X: Array, codes: Array, tolerance: float = 1e-4) -> Softmax:
    """MRMI's equations 2 and 3. An intercept would learn the source's imbalance.

    It takes the same steps as scikit-learn's logistic regression, whose checks cost as much again.
    """
    # With a row for each class, the sums over classes run along whole rows.
    truth = one_hot(codes, codes.max() + 1).T.astype(X.dtype, order="C")

    def cost_and_gradient(flat: Array) -> tuple[float, Array]:
        scores = flat.reshape(len(truth), -1).astype(X.dtype) @ X.T
        scores -= scores.max(axis=0)
        shares = np.exp(scores)
        totals = shares.sum(axis=0)
        cost = float(np.log(totals).sum() - np.vdot(scores, truth)) / len(X)
        gradient = ((shares / totals - truth) / len(X) @ X).ravel()
        return cost + WEIGHT_DECAY / 2 * (flat @ flat), gradient + WEIGHT_DECAY * flat

    start = np.zeros(len(truth) * X.shape[1])
    options = {"gtol": tolerance, "ftol": 64 * np.finfo(float).eps, "maxiter": 1000, "maxls": 50}
    best = minimize(cost_and_gradient, start, method="L-BFGS-B", jac=True, options=options)
    if best.status == 1:
        warnings.warn("the softmax did not converge; scale the features.", stacklevel=2)
    return Softmax(best.x.reshape(len(truth), -1))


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
