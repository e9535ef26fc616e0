"""Tests of whether methods differ, as functions of their scores on the same tasks."""

import numpy as np
import pandas as pd

from faultda.core.numerics import Array

LEVEL = 0.05


def wilcoxon(gaps: Array) -> float:
    """The exact two-sided p of the signed-rank test, with tied ranks too. Zeros are left out."""
    gaps = gaps[gaps != 0]
    # Doubled, so that the mean rank of a tie is whole.
    ranks = (2 * pd.Series(np.abs(gaps)).rank()).to_numpy(dtype=int)
    smaller = min(ranks[gaps > 0].sum(), ranks[gaps < 0].sum())
    chances = np.r_[1.0, np.zeros(smaller)]  # of each sum up to that, as signs are tossed
    for rank in ranks:
        chances[rank:] += chances[:-rank].copy()
        chances /= 2
    return min(1.0, 2 * float(chances.sum()))


def holm(p_values: Array) -> Array:
    order = np.argsort(p_values)
    adjusted = np.empty_like(p_values)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def fewest_tasks(comparisons: int = 1) -> int:
    """With fewer, even a win on every task does not reach the level after Holm's correction."""
    return int(np.log2(2 * max(comparisons, 1) / LEVEL)) + 1


def margin(gaps: Array) -> float:
    """Half the width of the t interval of their mean."""
    from scipy.special import stdtrit

    if len(gaps) < 2:
        return np.nan
    return float(stdtrit(len(gaps) - 1, 1 - LEVEL / 2) * gaps.std(ddof=1) / np.sqrt(len(gaps)))


def friedman(ranks: Array) -> tuple[float, float]:
    """χ², corrected for ties, and its p, from ranks of shape (experiments, methods)."""
    from scipy.special import chdtrc

    methods = ranks.shape[1]
    centred = ranks - (methods + 1) / 2
    statistic = (methods - 1) * np.sum(centred.sum(axis=0) ** 2) / (np.sum(centred**2) or 1)
    return float(statistic), float(chdtrc(methods - 1, statistic))


def critical_difference(experiments: int, methods: int) -> float:
    """Nemenyi's: two mean ranks that are nearer than this do not differ at the level."""
    from scipy.stats import studentized_range

    spread = np.sqrt(methods * (methods + 1) / (12 * experiments))
    return float(studentized_range.ppf(1 - LEVEL, methods, np.inf) * spread)
