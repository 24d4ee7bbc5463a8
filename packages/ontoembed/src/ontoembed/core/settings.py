"""Settings dataclasses: each default, limit and help text is written once, for Python, the shell and saved models."""

import dataclasses
import math
import numbers
import os
import types
import typing
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from ontoembed.core.errors import SettingError

T = TypeVar("T")


def setting(
    default: Any,
    help: str,
    *,
    minimum: float | None = None,
    maximum: float | None = None,
    choices: Sequence[str] | None = None,
) -> Any:
    """A dataclass field of type bool, int, float, str or tuple[X, ...], optionally `| None`."""
    return dataclasses.field(
        default=default, metadata={"help": help, "minimum": minimum, "maximum": maximum, "choices": choices}
    )


@dataclasses.dataclass(frozen=True)
class NoSettings:
    """For plugins that have nothing to set."""


def names_of(settings: type) -> list[str]:
    return [field.name for field in dataclasses.fields(settings)]


def take_options(options: dict[str, Any], settings: type) -> dict[str, Any]:
    """Remove those of `options` that are fields of `settings`, and return them. A missing one is None."""
    return {name: options.pop(name, None) for name in names_of(settings)}


def kind_of(settings: type, name: str) -> tuple[type, bool]:
    """A field's item type, and whether it takes many items."""
    hint = typing.get_type_hints(settings)[name]
    if typing.get_origin(hint) in (types.UnionType, typing.Union):
        hint = next(option for option in typing.get_args(hint) if option is not type(None))
    many = typing.get_origin(hint) is tuple
    return (typing.get_args(hint)[0] if many else hint), many


def build_settings(settings: type[T], values: Mapping[str, Any], owner: str) -> T:
    """Check `values` and fill in the defaults. None stands for the default; `owner` is named in messages."""
    fields = {field.name: field for field in dataclasses.fields(settings)}  # type: ignore[arg-type]
    checked = {}
    for name, value in values.items():
        if value is None:
            continue
        if name not in fields:
            raise SettingError(f"{owner} has no setting '{name}'. It has: {', '.join(fields) or 'none'}.")
        kind, many = kind_of(settings, name)
        if many:
            items = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
            checked[name] = tuple(_checked(fields[name], kind, item) for item in items)
        else:
            checked[name] = _checked(fields[name], kind, value)
    return settings(**checked)


def _checked(field: dataclasses.Field[Any], kind: type, value: Any) -> Any:
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    accepted: type = {int: numbers.Integral, float: numbers.Real}.get(kind, kind)
    if not isinstance(value, accepted) or (kind is float and not math.isfinite(value)):  # type: ignore[arg-type]
        raise SettingError(f"{field.name} must be of type {kind.__name__}, not {value!r}.")
    value = kind(value)
    minimum, maximum, choices = (field.metadata.get(key) for key in ("minimum", "maximum", "choices"))
    if minimum is not None and value < minimum:
        raise SettingError(f"{field.name} must be at least {minimum}, not {value}.")
    if maximum is not None and value > maximum:
        raise SettingError(f"{field.name} must be at most {maximum}, not {value}.")
    if choices and value not in choices:
        raise SettingError(f"{field.name} must be one of {', '.join(choices)}, not {value!r}.")
    return value
