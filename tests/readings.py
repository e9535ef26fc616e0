"""A small signal, and ways to write it and read it back."""

from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose

from faultda.data.catalog import Recording
from faultda.data.signals import load_signals

X, OTHER = np.random.default_rng(0).normal(size=(2, 600)).round(5)
TIME = np.arange(600) / 1000
G = 9.80665


def rows(*columns, sep=",", end="\n"):
    return "".join(sep.join(map(str, row)) + end for row in zip(*columns, strict=True))


def commas(text):
    return text.replace(".", ",")


def read(name, channel=None, rate_hz=0, notify=print, **stated):
    """The signal, by default at the rate that its file states."""
    channels = (channel,) if channel else ()
    recording = Recording(str(name), Path(name), "x", rate_hz, channels=channels, **stated)
    return load_signals([recording], notify)[recording]


def read_text(text, channel=None, name="x.csv", **options):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return read(name, channel, **options)


def assert_clean(signal, expected=X, rate_hz=1000, atol=1e-6):
    assert_allclose(signal.samples[0], expected - expected.mean(), atol=atol)
    assert signal.rate_hz == rate_hz
