"""Settings dataclasses: each default, limit and help text is written once, for Python, the shell and saved models."""

import dataclasses
import functools
import math
import numbers
import os
import types
import typing
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from ontoembed.core.errors import SettingError

T = TypeVar("T")
ENCODING_HELP = "Of text files that are not UTF-8, such as cp1252 (Excel's CSV on Windows) or utf-16."
"""For a settings class that has `encoding: str | None = setting(None, ENCODING_HELP)`."""
_BOOLEANS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


def setting(
    default: Any,
    help: str,
    *,
    minimum: float | None = None,
    maximum: float | None = None,
    choices: Sequence[str] | None = None,
    path: bool = False,
) -> Any:
    """A dataclass field of type bool, int, float, str or tuple[X, ...], optionally `| None`.

    Args:
        default: Its value if none is given.
        help: One sentence, for `--help`.
        minimum: The least number allowed.
        maximum: The greatest number allowed.
        choices: The texts allowed.
        path: Whether the text names a file or folder. In an experiment's file, it then counts from that file.
    """
    metadata = {"help": help, "minimum": minimum, "maximum": maximum, "choices": choices, "path": path}
    return dataclasses.field(default=default, metadata=metadata)


@dataclasses.dataclass(frozen=True)
class NoSettings:
    """For plugins that have nothing to set."""


def names_of(settings: type) -> list[str]:
    """The names of a settings class's fields."""
    return [field.name for field in dataclasses.fields(settings)]


def path_names_of(settings: type) -> list[str]:
    """The names of the fields that are declared with `path=True`."""
    return [field.name for field in dataclasses.fields(settings) if field.metadata.get("path")]


def merge_options(settings: object, options: Mapping[str, Any]) -> dict[str, Any]:
    """One dict of keywords, for a function that takes both settings objects and keywords.

    Args:
        settings: A settings object, a list of them, or None. Fields that have their default are left out.
        options: Keywords, which win over the objects. Those that are None are left out.
    """
    merged = {}
    for given in settings if isinstance(settings, list | tuple) else [] if settings is None else [settings]:
        if not dataclasses.is_dataclass(given) or isinstance(given, type):
            raise SettingError(f"settings must be an instance of a settings dataclass, not {given!r}.")
        for field in dataclasses.fields(given):
            value = getattr(given, field.name)
            if value != field.default or type(value) is not type(field.default):
                merged[field.name] = value
    return merged | {name: value for name, value in options.items() if value is not None}


def take_options(options: dict[str, Any], settings: type) -> dict[str, Any]:
    """Remove those of `options` that are fields of `settings`, and return them. A missing one is None."""
    return {name: options.pop(name, None) for name in names_of(settings)}


def kind_of(settings: type, name: str) -> tuple[type, bool]:
    """A field's item type, and whether it takes many items."""
    hint = _type_hints(settings)[name]
    if typing.get_origin(hint) in (types.UnionType, typing.Union):
        hint = next(option for option in typing.get_args(hint) if option is not type(None))
    many = typing.get_origin(hint) is tuple
    return (typing.get_args(hint)[0] if many else hint), many


_type_hints = functools.cache(typing.get_type_hints)


def field_kinds(settings: object) -> dict[str, tuple[type, bool]]:
    """`kind_of` for each field. Raises `TypeError` unless this is a dataclass whose fields can all be options."""
    if not (isinstance(settings, type) and dataclasses.is_dataclass(settings)):
        raise TypeError(f"settings must be a dataclass, not {settings!r}")
    kinds = {name: kind_of(settings, name) for name in names_of(settings)}
    for field in dataclasses.fields(settings):
        if kinds[field.name][0] not in (bool, int, float, str) or field.default is dataclasses.MISSING:
            raise TypeError(f"the setting {field.name} must be a bool, int, float, str or tuple, with a default")
    return kinds


def build_settings(settings: type[T], values: Mapping[str, Any] | T, owner: str) -> T:
    """Check values, and fill in the defaults.

    Args:
        settings: The dataclass.
        values: By name, where None stands for the default; or an instance of the dataclass.
        owner: Whose settings these are, for messages.
    """
    if not isinstance(values, Mapping):
        if not isinstance(values, settings):
            raise SettingError(f"{owner} takes {settings.__name__}, not {type(values).__name__}.")
        values = merge_options(values, {})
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
            checked[name] = tuple(_check_value(fields[name], kind, item) for item in items)
        else:
            checked[name] = _check_value(fields[name], kind, value)
    return settings(**checked)


def parse_settings(settings: type[T], texts: Mapping[str, str | Sequence[str]], owner: str) -> T:
    """Like `build_settings`, for values that are still text, as from `name=value` on a command line.

    Args:
        settings: The dataclass.
        texts: By name, in which `-` stands for `_`: a text, or a list with one for each time that it was given.
        owner: Whose settings these are, for messages.
    """
    values: dict[str, Any] = {}
    for spelling, given in texts.items():
        name = spelling.replace("-", "_")
        kind, many = kind_of(settings, name) if name in names_of(settings) else (str, True)
        items = [_parse(kind, text) for text in ([given] if isinstance(given, str) else given)]
        if not many and len(items) != 1:
            raise SettingError(f"{owner} takes one value for {name}, not {len(items)}.")
        values[name] = items if many else items[0]
    return build_settings(settings, values, owner)


def _parse(kind: type, text: str) -> Any:
    """Text that is not of this kind stays text, for `build_settings` to refuse."""
    try:
        return _BOOLEANS[text.lower()] if kind is bool else kind(text)
    except (KeyError, ValueError):
        return text


def _check_value(field: dataclasses.Field[Any], kind: type, value: Any) -> Any:
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    accepted: type = {int: numbers.Integral, float: numbers.Real}.get(kind, kind)
    fits = isinstance(value, accepted) and (kind is bool or not isinstance(value, bool))
    if not fits or (kind is float and not math.isfinite(value)):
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
