"""Preferred feature selection by fault sensitivity and feature correlation (Yu et al. 2021)."""

import warnings
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from faultda.core.numerics import Array, class_means, nonzero, row_blocks, to_unit_range, unit_rows
from faultda.core.pair import DomainPair
from faultda.features.clustering import adjusted_rand, cluster_columns
from faultda.features.transformer import Transformer


@dataclass(kw_only=True, eq=False)
class PSFFC(Transformer):
    """Keeps the features that separate the classes and repeat the others least.

    `indices_` holds the paper's ARI, SMD, FSD, SPCC and FPSD, one value for each feature.
    """

    learns_from = "the labelled source"

    features: Annotated[int, Field(ge=1, description="Features kept (psfn).")] = 80
    balance: Annotated[
        float, Field(ge=0, le=1, description="Weight of sensitivity against correlation (β).")
    ] = 0.8

    def _fit(self, pair: DomainPair) -> None:
        indices = pair.shared("psffc", lambda: feature_indices(pair.source, pair.codes))
        sensitivity, redundancy = to_unit_range(indices["FSD"]), to_unit_range(indices["SPCC"])
        priority = self.balance * sensitivity + (1 - self.balance) * (1 - redundancy)
        self.indices_ = indices | {"FPSD": priority}
        self.selected_ = np.argsort(-priority, kind="stable")[: self.features]
        if self.features > len(priority):
            warnings.warn(
                f"features = {self.features} is more than there are; all {len(priority)} are kept.",
                stacklevel=4,
            )

    def kept_columns(self) -> Array:
        return self.selected_

    def _transform(self, X: Array) -> Array:
        return X[:, self.selected_]


def feature_indices(X: Array, codes: Array) -> dict[str, Array]:
    """ARI, SMD, FSD and SPCC for each column of (n, d) labelled features."""
    means = class_means(X, codes)
    agreement = adjusted_rand(cluster_columns(X, means), codes)
    deviation = class_means(np.abs(X - means[codes]), codes).sum(axis=0)
    # A floor far below any real spread keeps a feature that is exact within classes finite.
    floor = 1e-9 * nonzero(np.ptp(X, axis=0))

    columns = unit_rows((X - X.mean(axis=0)).T)
    blocks = row_blocks(len(columns), len(columns))
    correlation = np.concatenate([np.abs(columns[b] @ columns.T).sum(axis=1) for b in blocks])
    return {
        "ARI": agreement,
        "SMD": deviation,
        "FSD": agreement / np.maximum(deviation, floor),
        "SPCC": np.maximum(correlation - 1, 0),
    }
