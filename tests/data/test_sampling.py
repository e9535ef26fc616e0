import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultda import InputError
from faultda.data.sampling import overlap, window_starts

WINDOW = 100
LENGTHS = st.lists(st.integers(WINDOW, 3000), min_size=1, max_size=4)


@given(LENGTHS, st.integers(1, 200), st.integers(0, 99))
def test_windows_fit_and_overlap_only_when_they_must(lengths, count, seed):
    placed = window_starts(lengths, count, WINDOW, np.random.default_rng(seed))
    assert sum(map(len, placed)) == count
    for length, starts in zip(lengths, placed, strict=True):
        assert all(0 <= start <= length - WINDOW for start in starts)
        if count <= sum(length // WINDOW for length in lengths):
            assert all(np.diff(starts) >= WINDOW)


def test_crowded_windows_are_even_and_still_random():
    first, second = (
        window_starts([3000], 100, WINDOW, np.random.default_rng(s))[0] for s in (0, 1)
    )
    assert overlap([3000], 100, WINDOW) == pytest.approx(1 - 29 / 99)
    assert np.diff(first).min() >= 20
    assert np.diff(first).max() <= 38
    assert np.mean(first != second) > 0.8


def test_past_the_limit_it_says_how_many_fit():
    assert overlap([1000], 91, WINDOW) == pytest.approx(0.9)
    with pytest.raises(InputError, match="at most 91 fit"):
        overlap([1000], 92, WINDOW)
