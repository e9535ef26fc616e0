import numpy as np

from faultda.core.pair import DomainPair
from faultda.experiment.search import cluster_agreement


def test_raw_windows_are_clustered_whatever_their_phase():
    labels = np.arange(120) % 3
    phases = np.random.default_rng(0).uniform(0, 2 * np.pi, (120, 1))
    tones = np.cos(2 * np.pi * (5 + labels[:, None]) * np.arange(64) / 64 + phases)
    pair = DomainPair(tones[:, None].astype(np.float32), labels[:60])
    assert cluster_agreement(pair, labels[60:]) > 0.99
