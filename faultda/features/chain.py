"""A chain of steps: its extractors side by side, then its transformers in turn."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from faultda.core.errors import InputError
from faultda.core.memo import Memo
from faultda.core.numerics import Array
from faultda.core.pair import DomainPair
from faultda.features.base import Extractor, Step, Transformer, Windows


def split_chain(steps: Sequence[Step]) -> tuple[list[Extractor], list[Transformer]]:
    extractors = [step for step in steps if isinstance(step, Extractor)]
    if extractors != list(steps[: len(extractors)]):
        raise InputError("steps that read windows must come before those that rescale or select.")
    return extractors, [step for step in steps if isinstance(step, Transformer)]


def chain_width(steps: Sequence[Step], length: int) -> int:
    """Features for each channel that the chain's extractors give."""
    return sum(_width(_key(step), length) for step in split_chain(steps)[0]) or length


@cache
def _width(key: tuple[Any, ...], length: int) -> int:
    return key[0](**dict(key[1:])).width(length)


def preprocess(
    steps: Sequence[Step], windows: Windows, y_source: Array, memo: Memo
) -> tuple[DomainPair, list[Transformer]]:
    """Features of `windows` (source first), and the fitted transformers.

    Chains that begin alike share that beginning through `memo`.
    """
    extractors, transformers = split_chain(steps)

    def extract() -> DomainPair:
        parts = [memo.get(_key(step), partial(step.extract_blocks, windows)) for step in extractors]
        blocks = [block for part in parts for block in part]
        if not extractors:
            blocks = [windows.samples.reshape(len(windows), -1).astype(np.float64)]
        elif not blocks:
            raise InputError(
                "the preprocessing gives no features; envelope and orders need the rpm."
            )
        X, numbers = side_by_side(blocks)
        return DomainPair(X, y_source, memo, numbers)

    pair = memo.get(("extracted", *map(_key, extractors)), extract)
    fitted = []
    for step in transformers:
        pair, step = pair.shared(_key(step), partial(_apply, step, pair))
        fitted.append(step)
    return pair, fitted


def side_by_side(blocks: Sequence[Array]) -> tuple[Array, Array]:
    """The blocks as one matrix, and the block that each of its columns came from."""
    numbers = np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks])
    return np.hstack(blocks) if len(blocks) > 1 else blocks[0], numbers


def _key(step: Step) -> tuple[Any, ...]:
    return (type(step), *step.get_params().items())


def _apply(step: Transformer, pair: DomainPair) -> tuple[DomainPair, Transformer]:
    fitted = type(step)(**step.get_params()).fit_pair(pair)
    blocks = pair.column_blocks[fitted.kept_columns()]
    return DomainPair(fitted.transform(pair.X), pair.y_source, pair.memo, blocks), fitted
