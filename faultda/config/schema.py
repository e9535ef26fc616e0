"""The keys of a config and the types of their values."""

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from faultda.core.errors import InputError, unknown
from faultda.core.names import find_name
from faultda.core.scalars import as_number
from faultda.core.settings import complaint
from faultda.protocols.metrics import METRICS
from faultda.protocols.protocol import TARGETS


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


def _such_as(example: str) -> BeforeValidator:
    return BeforeValidator(lambda value: mapping(value, example))


def _one_of(choices: Iterable[str]) -> BeforeValidator:
    return BeforeValidator(lambda value: find_name("value", value, choices))


def _read_by(parse: Callable[[Any], Any]) -> BeforeValidator:
    return BeforeValidator(lambda value: None if value is None else parse(value))


_NUMBER = BeforeValidator(as_number)
Count = Annotated[int, Field(ge=0, le=10**9)]
Trials = Annotated[int, Field(ge=1), _NUMBER]
Positive = Annotated[float, Field(gt=0)]
Texts = Annotated[list[str], BeforeValidator(texts)]


class Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)

    @classmethod
    def parse(cls, raw: Any) -> Self:
        """The model, or an InputError that names the first wrong key."""
        try:
            return cls.model_validate(raw)
        except ValidationError as error:
            # A misspelt key is also a missing one, and the better of the two to report.
            fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
            if fault["type"] == "extra_forbidden":
                raise unknown("key", fault["loc"][-1], cls.model_fields) from None
            if fault["type"] == "missing":
                raise InputError(f"the key '{fault['loc'][-1]}' is missing.") from None
            raise InputError(": ".join([*map(str, fault["loc"]), complaint(fault)])) from None


class DatasetKeys(Keys):
    name: str | None = None
    manifest: str | None = None
    library: str | None = None
    label: str | None = None
    channel: Texts | None = None
    fault_orders: Annotated[dict[str, Positive], _such_as("{inner: 5.415}")] | None = None

    @classmethod
    def parse(cls, raw: Any) -> Self:
        keys = {"name": raw} if isinstance(raw, str) else mapping(raw, "{manifest: rig.csv}")
        return super().parse(keys)


Dataset = Annotated[DatasetKeys | None, _read_by(DatasetKeys.parse)]


class DomainKeys(Keys):
    """Every other key is a column of the catalog, with the values that the domain selects."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Texts] = Field(init=False)

    dataset: Dataset = None
    snr_db: Annotated[float | None, Field(ge=-100, le=300)] = None


class FoldKeys(Keys):
    folds: Annotated[int, Field(ge=2, le=1000)]
    by: str = "group"


class TopKeys(Keys):
    """Keys typed Any refer to names that the data or the methods give, and are resolved later."""

    dataset: Dataset = None
    window: Annotated[int, Field(ge=16, le=2**22), _NUMBER]
    rate_hz: Positive | None = None
    classes: Any = None
    healthy: Texts | None = None
    domains: Annotated[
        dict[str, Annotated[DomainKeys, _such_as("{load: 0}")]],
        _such_as("{A: {load: 0}, B: {load: 1}}"),
    ]
    sampling: Any
    target: Annotated[str, _one_of(TARGETS)] = "adapted"
    shots: Any = 0
    preprocess: Any = ["fft", "l2norm"]
    methods: Any = None
    tasks: Any = "all"
    trials: Trials = 15
    seed: Annotated[int, Field(ge=0), _NUMBER] = 0
    metric: Annotated[str, _one_of(METRICS)] = "accuracy"
    vary: Any = None
