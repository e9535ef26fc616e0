from contextlib import chdir

import numpy as np
import pytest
from diagnosis.machines import LABELS, RATE_HZ, write_manifest

import faultda


def _trained(folders, labels):
    with chdir(folders.mktemp("training")):
        return faultda.train(write_manifest(labels))


@pytest.fixture(scope="session")
def labelled(tmp_path_factory):
    return _trained(tmp_path_factory, LABELS)


@pytest.fixture(scope="session")
def healthy_only(tmp_path_factory):
    return _trained(tmp_path_factory, ["normal"])


@pytest.fixture
def verdict():
    """The row for some samples, by a model or by none."""

    def judge(model, samples, /, **options):
        np.save("new.npy", samples)
        options = {"rate_hz": RATE_HZ, "rpm": 1500} | options
        return faultda.diagnose(model, "new.npy", **options).iloc[0]

    return judge
