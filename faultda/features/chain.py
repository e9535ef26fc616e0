"""A chain of steps: its extractors side by side, then its transformers in turn."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from faultda.core.context import Context
from faultda.core.errors import InputError
from faultda.core.memo import Memo
from faultda.core.numerics import Array
from faultda.core.pair import DomainPair
from faultda.features.base import Extractor, Step, Windows

if TYPE_CHECKING:
    from faultda.features.transformer import Transformer


def split_chain(steps: Sequence[Step]) -> tuple[list[Extractor], list[Any]]:
    extractors = [step for step in steps if isinstance(step, Extractor)]
    if extractors != list(steps[: len(extractors)]):
        raise InputError("steps that read windows must come before those that rescale or select.")
    return extractors, list(steps[len(extractors) :])


def chain_width(steps: Sequence[Step], length: int, memo: Memo) -> int:
    """Features for each channel that the chain's extractors give."""
    extractors = split_chain(steps)[0]
    return sum(memo.get((_key(s), length), partial(s.width, length)) for s in extractors) or length


def extract(
    extractors: Sequence[Extractor], windows: Windows, memo: Memo
) -> tuple[Array, Array, tuple[type, ...]]:
    """The features side by side, the block of each column, and the step that made each block."""
    parts = [memo.get((windows, _key(s)), partial(s.extract_blocks, windows)) for s in extractors]
    blocks = [block for part in parts for block in part]
    if not extractors:
        blocks = [windows.samples.reshape(len(windows), -1)]
    elif not blocks:
        raise InputError(
            "the preprocessing gives no features: its steps need the rpm, and evidence the "
            "bearing's fault orders too."
        )
    numbers = np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks])
    makers = tuple(type(s) for s, part in zip(extractors, parts, strict=True) for _ in part)
    X = np.hstack(blocks) if len(blocks) > 1 else blocks[0]
    return X.astype(np.float64, copy=False), numbers, makers


def raw_pair(windows: Windows, y_source: Array, context: Context | None = None) -> DomainPair:
    """The windows as they are, in a context that tells what is known of them."""
    known = replace(
        context or Context(),
        rate_hz=windows.rate_hz,
        rpm=windows.rpm,
        fault_orders=windows.fault_orders,
    )
    return DomainPair(windows.channels(), y_source, known)


def preprocess(
    steps: Sequence[Step],
    windows: Windows,
    y_source: Array,
    memo: Memo | None = None,
    context: Context | None = None,
) -> tuple[DomainPair, list["Transformer"]]:
    """Features of `windows` (source first), and the fitted transformers.

    Chains that begin alike share that beginning through `memo`.
    """
    extractors, transformers = split_chain(steps)
    shared = memo or Memo()

    def extracted() -> DomainPair:
        X, blocks, makers = extract(extractors, windows, shared)
        known = replace(
            raw_pair(windows, y_source, context).context, blocks=blocks, block_steps=makers
        )
        return DomainPair(X, y_source, known, shared)

    pair = shared.get((windows, y_source, *map(_key, extractors)), extracted)
    fitted = []
    for step in transformers:
        pair, step = pair.shared(_key(step), partial(_apply, step, pair))
        fitted.append(step)
    return pair, fitted


def _key(step: Step) -> tuple[type, dict[str, Any]]:
    return type(step), step.settings()


def _apply(step: "Transformer", pair: DomainPair) -> tuple[DomainPair, "Transformer"]:
    fitted = copy.copy(step).fit_pair(pair)
    context = replace(pair.context, blocks=pair.column_blocks[fitted.kept_columns()])
    return DomainPair(fitted.transform(pair.X), pair.y_source, context, pair.memo), fitted
