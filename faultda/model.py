"""The one thing that a trial, a figure and a diagnosis all fit and apply."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from faultda.core.context import Context
from faultda.core.errors import InputError
from faultda.core.estimators import embed, fit_estimator, predict_codes, takes_windows
from faultda.core.memo import Memo
from faultda.core.numerics import Array
from faultda.features.base import Step, Windows
from faultda.features.chain import extract, preprocess, raw_pair, split_chain


@dataclass(eq=False)
class Model:
    """Windows of `window` samples at `rate_hz` pass through `steps` into `estimator`."""

    rate_hz: float
    window: int
    steps: Sequence[Step]
    estimator: Any
    #: The steps that learn, once they have.
    fitted_steps: Sequence[Any] = field(default=(), init=False)

    def fit(
        self,
        windows: Windows,
        y_source: Array,
        context: Context | None = None,
        memo: Memo | None = None,
    ) -> Self:
        """The first windows are the source, one for each label; the others are the target.

        Models that are given the same `memo` and windows share the work that they have in common.
        """
        self._check(windows)
        if takes_windows(self.estimator):
            self.pair_ = raw_pair(windows, y_source, context)
        else:
            self.pair_, self.fitted_steps = preprocess(self.steps, windows, y_source, memo, context)
        fit_estimator(self.estimator, self.pair_)
        return self

    def features(self, windows: Windows | None = None, memo: Memo | None = None) -> Array:
        """What the estimator sees of these windows; by default, of the target given to `fit`."""
        if windows is None:
            return self.pair_.target
        self._check(windows)
        if takes_windows(self.estimator):
            return windows.channels()
        X = extract(split_chain(self.steps)[0], windows, memo or Memo())[0]
        for step in self.fitted_steps:
            X = step.transform(X)
        return X

    def predict(self, windows: Windows | None = None, memo: Memo | None = None) -> Array:
        """For each window a label of the source, or −1 for unknown."""
        return predict_codes(self.estimator, self.features(windows, memo), self.pair_.classes)

    def embeddings(self, windows: Windows | None = None) -> tuple[Array, Array]:
        """The source and these target windows in the estimator's own space."""
        source, target = self.pair_.source, self.features(windows)
        return embed(self.estimator, source, "source"), embed(self.estimator, target, "target")

    def _check(self, windows: Windows) -> None:
        if (windows.samples.shape[-1], windows.rate_hz) != (self.window, self.rate_hz):
            raise InputError(
                f"the model takes windows of {self.window} samples at {self.rate_hz:g} Hz, not of "
                f"{windows.samples.shape[-1]} at {windows.rate_hz:g} Hz."
            )
