"""Fit the weights in faultda/diagnosis/references.py. `hit-rig` and the helical gears take no part.

Each recording is matched with those of another working condition: with all labels and with two or
three, with its own label among them and without.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from diagnose_common import HEALTHY, Sample, samples_of, splits
from scipy.optimize import minimize
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression

from faultda.data.catalog import Recording
from faultda.data.signals import Signal
from faultda.diagnosis.likeness import Comparison, Distances, compare
from faultda.diagnosis.machine import model_at
from faultda.diagnosis.profiles import profile_of, stacked, step_of
from faultda.diagnosis.references import Signs, matched
from faultda.diagnosis.views import Views
from faultda.features.profile import Spectra

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from diagnosis import machines


def machine(number, speeds):
    return [
        Sample(
            Recording(label, Path(), label, machines.RATE_HZ, rpm),
            Signal(machines.record(label, rpm, machine=number)[None], machines.RATE_HZ),
            (rpm,),
        )
        for label in machines.LABELS
        for rpm in speeds
    ]


def sets():
    """Each with its weight. Variants and simulations count less than whole, real recordings."""
    for rig, weight in {"cwru": 1, "sqi-mfs": 1, "spur": 2, "simulated": 1}.items():
        yield weight, samples_of(rig)
        yield 0.3 * weight, [sample.without_rpm() for sample in samples_of(rig)]
        if rig != "simulated":
            yield 0.4 * weight, [sample.first(2) for sample in samples_of(rig)]
    yield 0.7, [replace(s, signal=s.signal.at_rate(12_800)) for s in samples_of("sqi-mfs")]
    yield 0.5, samples_of("spur", "output")
    for number, speeds in enumerate([(1200, 1500, 1800), (1750, 1770, 1790), (900, 1500, 2400)]):
        yield 0.4, machine(number, speeds)


def trials(samples, rng):
    """Each is a comparison, and the place of the right label in it, or -1."""
    model = model_at(samples[0].signal.rate_hz, 1.0, Spectra.burst_hz, None)
    grid = step_of(model).grid
    profiles = {s: profile_of(model, [s.signal.samples], s.recording.rpm) for s in samples}
    for training, others in splits(samples):
        known = Views(stacked([profiles[sample] for sample in training]), grid)
        places = {sample.label: at for at, sample in enumerate(training)}
        [healthy] = (places[label] for label in HEALTHY if label in places)
        for new in others:
            distances, *rest, _ = compare(Views(profiles[new], grid), known)
            own = places[new.label]
            rivals = [at for at, old in enumerate(training) if old.location != new.location]
            faults = rng.permutation([at for at in rivals if at != healthy])
            few = [healthy, *faults[: rng.integers(1, 3)]]
            choices = [range(len(training)), few]
            if own != healthy:
                choices += [rivals, [own, *few[:-1]]]
            for kept in map(list, choices):
                part = Comparison(
                    Distances(*np.array(distances)[:, kept]), *np.array(rest)[:, kept]
                )
                yield part, kept.index(own) if own in kept else -1


def view_costs(comparisons, truths, weights):
    """Those under which the right label is likeliest, where it is among the known ones."""
    gaps = np.full((len(truths), len(Distances._fields), 10), 1e3)
    for gap, comparison, truth in zip(gaps, comparisons, truths, strict=True):
        distances = np.array(comparison.distances)
        gap[:, : distances.shape[1]] = distances - distances[:, [truth]]
    gaps, weights = gaps[truths >= 0], weights[truths >= 0]

    def loss(costs):
        return weights @ logsumexp(-costs @ gaps, axis=1) + 1e-4 * costs @ costs

    return minimize(loss, np.ones(gaps.shape[1]), bounds=[(0, None)] * gaps.shape[1]).x.round(1)


def main():
    rng, rows = np.random.default_rng(0), []
    for weight, samples in sets():
        found = list(trials(samples, rng))
        rows += [(*trial, weight / len(found)) for trial in found]
    comparisons, truths, weights = zip(*rows, strict=True)
    truths, weights = np.array(truths), np.array(weights) / sum(weights)
    costs = view_costs(comparisons, truths, weights)
    matches = [matched(one, np.arange(len(one.shift)), costs) for one in comparisons]
    right = [match.nearest[0] for match in matches] == truths
    fit = LogisticRegression(C=2e4, fit_intercept=False, max_iter=1000)
    fit.fit([match.signs for match in matches], right, weights)
    print(Distances(*costs.tolist()), Signs(*fit.coef_[0].round(1).tolist()), sep="\n")


if __name__ == "__main__":
    main()
