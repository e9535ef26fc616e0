"""All that a step or method may learn from. Target labels have no place in it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from faultda.core.context import UNKNOWN, Context
from faultda.core.memo import Memo
from faultda.core.numerics import Array

T = TypeVar("T")
_offered: ContextVar["DomainPair | None"] = ContextVar("offered", default=None)


@dataclass(eq=False)
class DomainPair:
    """Features (or raw windows) of both domains, source rows first, and the source's labels."""

    X: Array
    y_source: Array
    context: Context = field(default_factory=Context)
    memo: Memo = field(default_factory=Memo)
    #: The pair that this one is the reversal of, if it is.
    original: "DomainPair | None" = None
    #: Stands for the pair in the memo's keys, where the pair itself would make a cycle.
    _token: object = field(default_factory=object, init=False, repr=False)

    @classmethod
    def of(
        cls, source: Array, y_source: Array, target: Array, context: Context | None = None
    ) -> "DomainPair":
        """The pair that `fit` was handed as three arrays.

        In a trial it is the trial's own pair again, with its context and shared work. A subclass
        or wrapper that passes on only the arrays therefore loses nothing.
        """
        offered = _offered.get()
        if offered is None or context not in (None, offered.context):
            return cls(np.concatenate([source, target]), y_source, context or Context())
        same_rows = np.array_equal(y_source, offered.y_source) and len(target) == len(
            offered.target
        )
        if same_rows and all(
            map(np.array_equal, (source, target), (offered.source, offered.target))
        ):
            return offered
        context = offered.context if same_rows else offered.context.of_other_windows()
        if source.shape[1:] != offered.X.shape[1:]:
            context = replace(context, blocks=None, block_steps=())
        return cls(np.concatenate([source, target]), y_source, context)

    @contextmanager
    def offered(self) -> Iterator[None]:
        """Let `of` find this pair again."""
        token = _offered.set(self)
        try:
            yield
        finally:
            _offered.reset(token)

    @property
    def n_source(self) -> int:
        return len(self.y_source)

    @property
    def source(self) -> Array:
        return self.X[: self.n_source]

    @property
    def target(self) -> Array:
        return self.X[self.n_source :]

    @property
    def column_blocks(self) -> Array:
        blocks = self.context.blocks
        return np.zeros(self.X.shape[1], dtype=np.intp) if blocks is None else blocks

    @property
    def classes(self) -> Array:
        return np.unique(self.y_source)

    @property
    def codes(self) -> Array:
        """The source labels as positions in `classes`."""
        return np.searchsorted(self.classes, self.y_source)

    def shared(self, key: object, compute: Callable[[], T]) -> T:
        """Compute something of these features once, for every step or method that asks."""
        return self.memo.get((self._token, key), compute)

    def shared_unlabelled(
        self, key: object, compute: Callable[[], T], *, either_way: bool = False
    ) -> T:
        """As `shared`, for work that reads no label, so all reversals of a pair share it too.

        They share it with the pair itself if it treats both domains alike (`either_way`).
        """
        if self.original is None:
            return self.shared(key, compute)
        return self.original.shared(key if either_way else ("reversed", key), compute)

    def reversed(self, y_target: Array) -> "DomainPair":
        """The target as a source with these labels, less its unknown windows, and vice versa."""
        context, named = self.context.of_other_windows(), y_target != UNKNOWN
        if not named.all():
            X = np.concatenate([self.target[named], self.source])
            return DomainPair(X, y_target[named], context)
        X = self.shared("reversal", lambda: np.concatenate([self.target, self.source]))
        return DomainPair(X, y_target, context, original=self)
