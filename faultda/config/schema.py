"""The keys of a config and the types of their values."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field

from faultda.core.errors import InputError, located, unknown
from faultda.core.settings import checked

Count = Annotated[int, Field(ge=0, le=10**9)]
Positive = Annotated[float, Field(gt=0)]
Decibels = Annotated[float | None, Field(ge=-100, le=300)]


def texts(value: Any) -> list[str]:
    """One value or a list of them, as a list of text."""
    values = value if isinstance(value, list | tuple) else [value]
    if not values or not all(isinstance(item, str | int | float) for item in values):
        raise InputError(f"should be a value or a list of values, not {value!r}.")
    return [str(item) for item in values]


def mapping(value: Any, example: str) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"should be a mapping such as {example}, not {value!r}.")
    return {str(key): item for key, item in value.items()}


class DatasetKeys(BaseModel):
    name: Any = None
    manifest: Any = None
    channel: Any = None
    fault_orders: Any = None


class TopKeys(BaseModel):
    """Keys typed Any have several forms, and are checked where they are resolved."""

    dataset: Any = None
    window: Annotated[int, Field(ge=16, le=2**22)]
    rate_hz: Positive | None = None
    classes: Any = None
    domains: Any
    sampling: Any
    preprocess: Any = ["fft", "l2norm"]
    methods: Any = None
    tasks: Any = "all"
    trials: Annotated[int, Field(ge=1)] = 15
    seed: Annotated[int, Field(ge=0)] = 0
    vary: Any = None


Keys = TypeVar("Keys", bound=BaseModel)


def checked_keys(model: type[Keys], raw: Mapping[str, Any]) -> Keys:
    fields = model.model_fields
    for key in raw:
        if key not in fields:
            raise unknown("key", key, fields)
    values = {}
    for key, field in fields.items():
        if key not in raw and field.is_required():
            raise InputError(f"the key '{key}' is missing.")
        if key in raw:
            with located(key):
                free = field.annotation is Any
                values[key] = raw[key] if free else checked(field.rebuild_annotation(), raw[key])
    return model.model_construct(**values)
