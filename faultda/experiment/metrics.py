"""Scores of a trial, in percent, over the classes present in its target."""

import numpy as np

from faultda.core.numerics import Array


def scores(truth: Array, predicted: Array) -> dict[str, float]:
    size = max(truth.max(), predicted.max()) + 1
    actual, called, right = (
        np.bincount(codes, minlength=size)
        for codes in (truth, predicted, truth[truth == predicted])
    )
    present = actual > 0
    return {
        "accuracy": float(100 * right.sum() / len(truth)),
        "balanced_accuracy": float(100 * np.mean(right[present] / actual[present])),
        "macro_f1": float(200 * np.mean(right[present] / (actual + called)[present])),
    }
