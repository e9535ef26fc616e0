"""Settings of steps and methods: declared once as dataclass fields, checked from that."""

import dataclasses
import inspect
import textwrap
from collections.abc import Mapping
from functools import cache
from typing import Any, Literal, get_args, get_origin, get_type_hints

from pydantic import ConfigDict, TypeAdapter, ValidationError

from faultda.core.errors import InputError, located, unknown
from faultda.core.scalars import as_number, as_plain_value


@dataclasses.dataclass(kw_only=True, eq=False)
class Configurable:
    """Has settings: the fields of a dataclass, with their types and meanings."""

    def settings(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def check_settings(self) -> None:
        """Refuse a value that is not allowed, and give each of the others its declared type."""
        owner: type = type(self)
        for name, declared in declarations(owner).items():
            with located(name):
                setattr(self, name, checked(declared, getattr(self, name)))


@cache
def declarations(owner: type) -> dict[str, Any]:
    """Each setting of a Configurable class, with its annotated type; none for any other class."""
    if not issubclass(owner, Configurable):
        return {}
    hints = get_type_hints(owner, include_extras=True)
    return {field.name: hints[field.name] for field in dataclasses.fields(owner) if field.init}


@cache
def _validator(declared: Any) -> TypeAdapter[Any]:
    return TypeAdapter(
        declared, config=ConfigDict(allow_inf_nan=False, arbitrary_types_allowed=True)
    )


def choices(declared: Any) -> tuple[Any, ...]:
    """The values that a declared setting is limited to, if it is."""
    bare = getattr(declared, "__origin__", None)
    return get_args(bare) if get_origin(bare) is Literal else ()


def checked(declared: Any, value: Any) -> Any:
    """`value` as the declared type, or an InputError that says what is allowed."""
    if choices(declared) and value not in choices(declared):
        raise unknown("value", value, choices(declared))
    try:
        return _validator(declared).validate_python(as_number(value))
    except ValidationError as error:
        raise InputError(complaint(error.errors()[0])) from None


def complaint(fault: Mapping[str, Any]) -> str:
    """One of pydantic's errors, as the rest of a sentence that begins with the key."""
    if isinstance(cause := fault.get("ctx", {}).get("error"), InputError):
        return str(cause)
    reason = fault["msg"].removeprefix("Value error, ").split(", unable")[0]
    return f"{reason.removeprefix('Input ')}, not {as_number(fault['input'])!r}."


def setting_names(owner: type) -> list[str]:
    parameters = inspect.signature(owner).parameters.values()
    return [p.name for p in parameters if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]


def checked_settings(owner: type, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Check settings against a class: by its declarations, else by its constructor's names."""
    names, declared = setting_names(owner), declarations(owner)
    result = {}
    for name, value in settings.items():
        if name not in names:
            raise unknown("setting", name, names)
        with located(name):
            result[name] = (
                checked(declared[name], value) if name in declared else as_plain_value(value)
            )
    return result


def settings_help(owner: type) -> str:
    """The opening of a class's docstring, and a line for each setting."""
    summary = " ".join((inspect.getdoc(owner) or "").partition("\n\n")[0].split())
    lines = textwrap.wrap(summary, 98)
    declared = declarations(owner)
    for name in setting_names(owner):
        default = inspect.signature(owner).parameters[name].default
        notes = getattr(declared.get(name), "__metadata__", ())
        text = " ".join(note.description for note in notes if getattr(note, "description", None))
        options = f" ({', '.join(values)})" if (values := choices(declared.get(name))) else ""
        setting = f"{name}: {'null' if default is None else default}"
        lines += textwrap.wrap(f"  {setting:24}{text}{options}", 98, subsequent_indent=" " * 26)
    return "\n".join(f"  {line}" for line in lines)
