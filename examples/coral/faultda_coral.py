import numpy as np
from sklearn.base import BaseEstimator
from sklearn.neighbors import KNeighborsClassifier


class Coral(BaseEstimator):
    """Correlation alignment: give the source the target's mean and covariance, then classify."""

    def __init__(self, ridge: float = 1.0) -> None:
        self.ridge = ridge

    def fit(self, X_source: np.ndarray, y_source: np.ndarray, X_target: np.ndarray) -> "Coral":
        recolour = self._covariance_power(X_source, -0.5) @ self._covariance_power(X_target, 0.5)
        aligned = (X_source - X_source.mean(axis=0)) @ recolour + X_target.mean(axis=0)
        self.classifier_ = KNeighborsClassifier(n_neighbors=1).fit(aligned, y_source)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classifier_.predict(X)

    def _covariance_power(self, X: np.ndarray, power: float) -> np.ndarray:
        values, vectors = np.linalg.eigh(np.cov(X, rowvar=False))
        return vectors * (values + self.ridge * values.max()) ** power @ vectors.T
