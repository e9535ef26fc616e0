from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from faultda.core.context import UNKNOWN
from faultda.core.numerics import Array, nonzero, one_hot, renumbered
from faultda.core.pair import DomainPair
from faultda.features.bands import Bands
from faultda.features.orders import Orders
from faultda.methods.auto.alignment import follow_shots, resonance_stretches, stretched
from faultda.methods.auto.classifiers import ByGroups, ByWindows, Evidence
from faultda.methods.auto.mixture import Scene
from faultda.methods.auto.prototypes import Prototypes, group_means
from faultda.methods.auto.speeds import BySpeeds, PooledEvidence, speed_numbers
from faultda.methods.auto.unknown import kinds
from faultda.methods.base import Domain, Method
from faultda.methods.reach import Rejection


@dataclass(kw_only=True, eq=False)
class Auto(Method):
    """Groups the target's windows, then names the groups together by how they differ.

    It brings its own features, and does not assume that the target holds every class. Without
    target windows it names each window by itself.
    """

    preprocess = ("bands", "envelope", "orders")

    adapt: Annotated[
        bool, Field(description="false names each window by itself, on the same features.")
    ] = True

    @property
    def needs_target(self) -> bool:
        return False

    def _learn(self, pair: DomainPair) -> None:
        self.unit_ = float(nonzero(np.maximum(pair.source.max(), -pair.source.min())))
        codes, blocks = pair.codes, renumbered(pair.column_blocks)
        shots = _or_zeros(pair.context.shots, codes).astype(bool)
        X = pair.shared("auto's precision", lambda: self._single(pair.X))
        source, target = X[: pair.n_source].copy(), X[pair.n_source :]
        target = np.vstack([target, source[shots]])

        stretches = {}
        if self.adapt and len(target) and not shots.all():
            bands = np.unique(blocks[_made_by(Bands, pair)])
            stretches = resonance_stretches(source[~shots], codes[~shots], target, blocks, bands)
        for block, factor in stretches.items():
            part = np.ix_(~shots, blocks == block)
            source[part] = stretched(source[part], factor)
        if shots.any():
            source = follow_shots(source, codes, shots)

        adapts, parts = self.adapt and len(pair.target) > 0, codes
        if adapts and self.reject:
            domains = np.where(shots, -1, _or_zeros(pair.context.domains, codes)) + 1
            parts = kinds(source, codes, domains, blocks)
        #: Of shape (parts, classes): the class that each part of the source belongs to.
        self.owners_ = np.minimum(
            one_hot(parts, parts.max() + 1).T @ one_hot(codes, codes.max() + 1), 1
        )

        # A tone's height depends on the resonance that it falls on, and so on the speed. Tones at
        # shaft orders therefore count only where that drops out: in differences within the target.
        tones = _made_by(Orders, pair)
        self.prototypes_ = pair.shared(
            (Prototypes, stretches, parts),
            lambda: Prototypes(source, parts, blocks, tones if tones.all() else ~tones),
        )
        self.classifier_: ByGroups | BySpeeds | ByWindows
        if adapts:
            given = np.concatenate([np.full(len(pair.target), UNKNOWN), parts[shots]])
            means = group_means(source, parts)
            healthy = np.isin(self.classes_, pair.context.healthy)[self.owners_.argmax(axis=1)]
            taught = means, source - means[parts], blocks, healthy
            scenes = [Scene(target[rows], given[rows], *taught) for rows in _speeds(pair, shots)]
            speeds = [ByGroups(scene, self.prototypes_, self.reject) for scene in scenes]
            self.classifier_ = BySpeeds(speeds) if len(speeds) > 1 else speeds[0]
        else:
            self.classifier_ = ByWindows(source, self.prototypes_, self.reject)

    def _rejection(self, pair: DomainPair) -> Rejection:
        return self.classifier_

    def predict_proba(self, X: ArrayLike) -> Array:
        """Shape (n, classes), in the order of `classes_`, supposing that no window is unknown."""
        return self._evidence(self._features(X)).probabilities @ self.owners_

    def _evidence(self, X: Array) -> Evidence | PooledEvidence:
        return self.classifier_.evidence(self._single(X))

    def _classify(self, evidence: Evidence | PooledEvidence) -> Array:
        return np.argmax(evidence.probabilities @ self.owners_, axis=1)

    def _embed(self, X: Array, domain: Domain) -> Array:
        """Along the differences between classes, with the target's common shift taken off."""
        means, white = self.prototypes_.means, self.prototypes_.whiten(self._single(X))
        axes = np.linalg.svd(means - means.mean(axis=0), full_matrices=False)[2][: len(means) - 1]
        shift = self.classifier_.shift if domain == "target" else 0
        return ((white - shift) @ axes.T).astype(np.float64)

    def _single(self, X: Array) -> Array:
        """In single precision, at a scale whose squares it can hold."""
        return np.divide(X, self.unit_, out=np.empty(X.shape, np.float32), casting="same_kind")


def _speeds(pair: DomainPair, shots: Array) -> list[Array | slice]:
    """For each speed of the target, its rows among the target's windows and then the shots."""
    if (rpm := pair.context.rpm) is None:
        return [slice(None)]
    numbers = speed_numbers(np.append(rpm[pair.n_source :], rpm[: pair.n_source][shots]))
    return [numbers == number for number in np.unique(numbers[: len(pair.target)])]


def _or_zeros(values: Array | None, codes: Array) -> Array:
    return np.zeros_like(codes) if values is None else np.asarray(values)


def _made_by(step: type, pair: DomainPair) -> Array:
    """True for each column that this step gave."""
    made = [number for number, maker in enumerate(pair.context.block_steps) if maker is step]
    return np.isin(pair.column_blocks, made)
