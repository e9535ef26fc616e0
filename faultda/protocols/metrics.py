"""The scores of a trial, in percent. Each is a function of its confusion counts."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from faultda.core.numerics import Array


def tally(truth: Iterable[int], predicted: Iterable[int]) -> list[tuple[int, int, int]]:
    """Each true class, answer and number of windows that occurs: all that a metric needs."""
    return sorted(
        (*pair, count) for pair, count in Counter(zip(truth, predicted, strict=True)).items()
    )


def counted(tallies: Sequence[str], classes: int) -> Array:
    """The tallies of several trials, each as JSON text, as `Confusion.counts`."""
    numbers = ",".join(tallies).translate(str.maketrans("", "", "[]"))
    truth, answers, windows = np.fromstring(numbers, dtype=int, sep=",").reshape(-1, 3).T
    trials = np.repeat(np.arange(len(tallies)), [text.count("[") - 1 for text in tallies])
    counts = np.zeros((len(tallies), classes, classes + 1))
    counts[trials, truth, answers] = windows
    return counts


@dataclass(frozen=True)
class Confusion:
    #: (trials, true classes, answers). The last answer is unknown, so that −1 indexes it.
    counts: Array
    known: Array  #: for each class, whether the method had labelled windows of it
    healthy: Array

    @cached_property
    def actual(self) -> Array:
        return self.counts.sum(axis=2)

    @cached_property
    def right(self) -> Array:
        """Unknown is the right answer for a class that the source lacks."""
        return np.where(self.known, self.counts.diagonal(axis1=1, axis2=2), self.counts[..., -1])

    @cached_property
    def recalls(self) -> Array:
        return _share(self.right, self.actual)

    @cached_property
    def called_healthy(self) -> Array:
        return self.counts[..., :-1] @ self.healthy

    def mean(self, by_class: Array, among: Array | bool = True) -> Array:
        """Over the classes that are present in the target."""
        present = (self.actual > 0) & among
        return _share(np.where(present, by_class, 0).sum(axis=1), present.sum(axis=1))

    def pooled(self, by_class: Array, among: Array) -> Array:
        """As a share of all the windows of these classes."""
        return _share(by_class @ among, self.actual @ among)


def _share(part: Array, whole: Array) -> Array:
    """NaN where there is no whole: the metric does not apply."""
    return part / np.where(whole > 0, whole, np.nan)


def accuracy(c: Confusion) -> Array:
    return c.pooled(c.right, np.ones_like(c.known))


def balanced_accuracy(c: Confusion) -> Array:
    return c.mean(c.recalls)


def macro_f1(c: Confusion) -> Array:
    wrongly_unknown = (c.counts[..., -1] @ c.known)[:, None]
    called = np.where(c.known, c.counts[..., :-1].sum(axis=1), c.right + wrongly_unknown)
    return c.mean(_share(2 * c.right, c.actual + called))


def h_score(c: Confusion) -> Array:
    named, rejected = c.mean(c.recalls, c.known), c.pooled(c.right, ~c.known)
    return 2 * named * rejected / np.maximum(named + rejected, 1e-12)


def false_alarms(c: Confusion) -> Array:
    return c.pooled(c.actual - c.called_healthy, c.healthy)


def missed_faults(c: Confusion) -> Array:
    return c.pooled(c.called_healthy, ~c.healthy & c.healthy.any())


@dataclass(frozen=True)
class Metric:
    title: str
    share: Callable[[Confusion], Array]
    sign: int = 1  #: −1 where lower is better
    needs: str = ""  #: what a task must have for it to apply

    @property
    def name(self) -> str:
        """As it stands inside a sentence."""
        return self.title if self.title.startswith("H-") else self.title[0].lower() + self.title[1:]

    def __call__(self, confusion: Confusion) -> Array:
        return 100 * self.share(confusion)


METRICS = {
    "accuracy": Metric("Accuracy", accuracy),
    "balanced_accuracy": Metric("Balanced accuracy", balanced_accuracy),
    "macro_f1": Metric("Macro-F1", macro_f1),
    "h_score": Metric("H-score", h_score, 1, "both classes that the source has and that it lacks"),
    "false_alarms": Metric("False alarms", false_alarms, -1, "windows of a healthy class"),
    "missed_faults": Metric("Missed faults", missed_faults, -1, "a healthy class, and faults"),
}
