"""The key `preprocess`, resolved to steps."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from faultda.config.schema import mapping
from faultda.core.errors import InputError, located
from faultda.core.names import find_name
from faultda.core.settings import checked_settings
from faultda.features import STEPS, Extractor, Step, Transformer
from faultda.features.chain import split_chain


class Link(NamedTuple):
    """A step that is not built yet, so that a grid can still change its settings."""

    owner: type
    settings: dict[str, Any]


def step_name(owner: type) -> str:
    return next((name for name, step in STEPS.items() if step is owner), owner.__name__)


def read_chain(spec: Any) -> list[Link]:
    return [_link(entry) for entry in (spec if isinstance(spec, list | tuple) else [spec])]


def _link(entry: Any) -> Link:
    if isinstance(entry, Extractor | Transformer):
        return Link(type(entry), entry.settings())
    step = {entry: {}} if isinstance(entry, str) else mapping(entry, "{modwpt: {level: 4}}")
    if len(step) != 1:
        raise InputError("a step with settings is written {modwpt: {level: 4}}.")
    [(name, settings)] = step.items()
    name = find_name("step", name, STEPS)
    with located(name):
        return Link(STEPS[name], mapping(settings or {}, "{level: 4}"))


def build_chain(chain: Sequence[Link]) -> tuple[Step, ...]:
    steps = []
    for owner, settings in chain:
        with located(step_name(owner)):
            steps.append(owner(**checked_settings(owner, settings)))
    split_chain(steps)
    return tuple(steps)
