"""Dense, literal versions of the product's numerics: slow, and written straight from the maths."""

import numpy as np
import pywt
from scipy import linalg, signal, stats
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from faultda.methods.classifiers import fit_softmax


def kernel_matrix(X, kernel="linear"):
    if kernel == "linear":
        return X @ X.T
    distances = cdist(X, X, "sqeuclidean")
    return np.exp(-distances / distances.mean())


def domain_signs(n_source, n):
    return np.r_[np.full(n_source, 1 / n_source), np.full(n - n_source, -1 / (n - n_source))]


def laplacian(X, neighbours=5):
    unit = X / np.linalg.norm(X, axis=1, keepdims=True)
    cosines = unit @ unit.T
    np.fill_diagonal(cosines, -np.inf)
    near = np.zeros(cosines.shape, bool)
    np.put_along_axis(near, np.argsort(-cosines, axis=1)[:, :neighbours], True, axis=1)
    W = np.where(near | near.T, np.maximum(cosines, 0), 0)
    scale = W.sum(axis=1) ** -0.5
    return np.eye(len(X)) - scale[:, None] * W * scale


def square_root(K):
    values, vectors = linalg.eigh(K)
    return vectors * np.sqrt(np.maximum(values, 0))


def mrmi(
    Xs, Xt, components, ridge=1, manifold=10, variance=3, rounds=5, kernel="linear", unit="always"
):
    """The embedding KA of all windows. TJM and TCA are the same without some terms.

    A's columns have unit length "always", "never", or as in TJM only "at the end".
    """
    X, ns = np.vstack([Xs, Xt]), len(Xs)
    n, K = len(X), kernel_matrix(X, kernel)
    e = domain_signs(ns, n)
    M, H = np.outer(e, e) / (e @ e), np.eye(n) - 1 / n
    left, right = K @ M @ K, K @ H @ K
    if manifold:
        left += manifold * K @ laplacian(X) @ K
    if variance:
        Y = X if kernel == "linear" else square_root(K)
        values, vectors = linalg.eigh(np.cov(Y[:ns].T, bias=True) - np.cov(Y[ns:].T, bias=True))
        left += variance * n * Y @ (vectors * np.abs(values)) @ vectors.T @ Y.T
    G = np.ones(n)
    for _ in range(rounds):
        wanted = (n - components, n - 1)
        values, A = linalg.eigh(right, left + ridge * np.diag(G), subset_by_index=wanted)
        A = (A / (np.linalg.norm(A, axis=0) if unit == "always" else np.sqrt(values)))[:, ::-1]
        G[:ns] = 1 / np.maximum(2 * np.linalg.norm(A[:ns], axis=1), 1e-300)
    return K @ (A if unit == "never" else A / np.linalg.norm(A, axis=0))


def scaled_domain(Z, each_window=True):
    """Equation 21 with one deviation for the whole domain, and then one for each window."""
    Z = (Z - Z.mean(axis=0)) / np.std(Z - Z.mean(axis=0))
    return Z / np.sqrt(np.mean(Z**2, axis=1, keepdims=True)) if each_window else Z


class DenseTwin:
    """A TCA, TJM or MRMI of the same settings, solved densely. It names only its own target."""

    def __init__(self, method):
        self.method = method

    def fit(self, X_source, y_source, X_target):
        settings = {"manifold": 0, "variance": 0, "rounds": 1} | self.method.get_params()
        names = "components", "ridge", "manifold", "variance", "rounds"
        X, ns = np.vstack([X_source, X_target]), len(X_source)
        # A rotation into the windows' span, to spare a covariance of thousands of features.
        X = linalg.qr(X.T, mode="economic")[1].T if X.shape[1] > len(X) else X
        unit = "always" if hasattr(self.method, "manifold") else "at the end"
        Z = mrmi(X[:ns], X[ns:], *(settings[name] for name in names), unit=unit)
        softmax = fit_softmax(scaled_domain(Z[:ns]), y_source, tolerance=1e-7)
        self.predicted_ = softmax.predict(scaled_domain(Z[ns:]))
        return self

    def predict(self, X):
        return self.predicted_


def mrmi_as_printed(Xs, Xt, components, ridge, manifold):
    X, ns = np.vstack([Xs, Xt]), len(Xs)
    n, K, K1 = len(X), kernel_matrix(X), kernel_matrix(X**2)
    e = domain_signs(ns, n)
    M = np.outer(e, e)
    left = K1 @ M @ K1 - (K @ M @ K) * (K @ np.abs(M) @ K) + manifold * K @ laplacian(X) @ K
    right = K @ (np.eye(n) - 1 / n) @ K
    inverses, A = (part.real for part in linalg.eig(right, left + ridge * np.eye(n)))
    finite = np.flatnonzero(np.abs(inverses) > 1e-9 * np.abs(inverses).max())
    A = A[:, finite[np.argsort(1 / inverses[finite])[:components]]]
    return K @ A / np.linalg.norm(A, axis=0)


def pair_scatter(X, weights):
    differences = X[:, None] - X[None]
    return np.einsum("ij,ijk,ijl->kl", weights, differences, differences) / 2


def local_affinity(X):
    distances = cdist(X, X)
    scale = np.sort(distances, axis=1)[:, min(7, len(X) - 1)]
    return np.exp(-(distances**2) / np.outer(scale, scale)), distances <= scale[:, None]


def local_scatters(X, y, rivals=False):
    n = len(X)
    within, between = np.zeros((n, n)), np.full((n, n), 1 / n)
    if rivals:
        affinity, near = local_affinity(X)
        between += affinity * (near | near.T) / n
    for label in set(y):
        block, size = np.ix_(y == label, y == label), np.sum(y == label)
        affinity, _ = local_affinity(X[y == label])
        within[block] = affinity / size
        between[block] = affinity * (1 / n - 1 / size)
    return pair_scatter(X, within), pair_scatter(X, between)


def lfda(Xs, ys, Xt, components, shrinkage):
    within, between = local_scatters(Xs, ys)
    size = len(within)
    _, W = linalg.eigh(between, within + shrinkage * np.trace(within) / size * np.eye(size))
    return np.vstack([Xs, Xt]) @ W[:, ::-1][:, :components]


def tcaplms(Xs, ys, Xt, components, ridge=0.3, locality=0.5, kernel="linear"):
    X, ns = np.vstack([Xs, Xt]), len(Xs)
    Y = X if kernel == "linear" else square_root(kernel_matrix(X, kernel))
    e = domain_signs(ns, len(X))
    within, between = local_scatters(Y[:ns], ys, rivals=True)
    minimised = Y.T @ np.outer(e, e) @ Y / (e @ e) + ridge * np.eye(Y.shape[1]) + locality * within
    maximised = (1 - locality) * Y.T @ (np.eye(len(X)) - 1 / len(X)) @ Y + locality * between
    return Y @ linalg.eigh(maximised, minimised)[1][:, ::-1][:, :components]


def artl(Xs, ys, Xt, matching, manifold, ridge, rounds, kernel="linear"):
    """Class scores Kα of all windows."""
    X, ns = np.vstack([Xs, Xt]), len(Xs)
    n, K = len(X), kernel_matrix(X, kernel)
    E = np.diag(np.arange(n) < ns).astype(float)
    Y = np.vstack([np.eye(ys.max() + 1)[ys], np.zeros((n - ns, ys.max() + 1))])
    guesses = np.full(n - ns, -1)
    for _ in range(rounds):
        M = np.outer(domain_signs(ns, n), domain_signs(ns, n))
        for label in set(guesses) - {-1}:
            e = np.r_[
                (ys == label) / np.sum(ys == label), (guesses == label) / -np.sum(guesses == label)
            ]
            M += np.outer(e, e)
        M /= np.linalg.norm(M)
        left = (E + matching * M + manifold * laplacian(X)) @ K + ridge * np.eye(n)
        scores = K @ np.linalg.solve(left, E @ Y)
        guesses = scores[ns:].argmax(axis=1)
    return scores


def geodesic_flow_kernel(Xs, Xt, components, points=400):
    """The midpoint rule along the Grassmann geodesic, found by the logarithm map."""
    start, end = (np.linalg.svd(X - X.mean(0))[2][:components].T for X in (Xs, Xt))
    tangent = (end - start @ start.T @ end) @ np.linalg.inv(start.T @ end)
    U, slopes, Vt = np.linalg.svd(tangent, full_matrices=False)
    angles = np.arctan(slopes)
    times = (np.arange(points) + 0.5) / points
    bases = [start @ Vt.T * np.cos(t * angles) + U * np.sin(t * angles) for t in times]
    return sum(basis @ basis.T for basis in bases) / points


def modwpt_reconstructions(X, wavelet, level):
    """The circular filter cascade in the time domain, down and back up; (n, nodes, length)."""
    filters = pywt.Wavelet(wavelet)
    low, high = np.array(filters.dec_lo) / np.sqrt(2), np.array(filters.dec_hi) / np.sqrt(2)

    def filtered(x, taps, stride):
        return sum(tap * np.roll(x, stride * lag, axis=1) for lag, tap in enumerate(taps))

    nodes = [(X, [])]
    for depth in range(level):
        nodes = [
            (filtered(x, taps, 2**depth), [(taps, 2**depth), *path])
            for index, (x, path) in enumerate(nodes)
            for taps in ((high, low) if index % 2 else (low, high))
        ]
    reconstructions = []
    for x, path in nodes:
        for taps, stride in path:
            x = filtered(x, taps, -stride)
        reconstructions.append(x)
    return np.stack(reconstructions, axis=1)


def node_features(reconstructions):
    def six(x):
        return np.stack(
            [
                np.ptp(x, axis=-1),
                x.mean(-1),
                x.std(-1),
                stats.kurtosis(x, axis=-1, fisher=False),
                (x**2).sum(-1),
                stats.entropy(x**2, axis=-1),
            ],
            axis=-1,
        )

    length = reconstructions.shape[-1]
    spectra = np.abs(np.fft.fft(np.abs(signal.hilbert(reconstructions))))[..., : length // 2]
    parts = np.concatenate([six(reconstructions), six(spectra / length)], axis=1)
    return parts.reshape(len(parts), -1)


def feature_ari(X, y):
    """scikit-learn's k-means from the class means, and its ARI, one feature at a time."""
    scores = []
    for column in X.T[:, :, None]:
        centres = np.array([column[y == label].mean(axis=0) for label in np.unique(y)])
        clusters = KMeans(len(centres), init=centres, n_init=1, tol=0).fit_predict(column)
        scores.append(adjusted_rand_score(y, clusters))
    return np.array(scores)
