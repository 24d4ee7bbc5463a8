"""Command-line options made from settings dataclasses."""

import dataclasses
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click

from ontoembed.core.settings import ENCODING_HELP, kind_of
from ontoembed.io.decoding import codec_name
from ontoembed.io.protection import note_input


def _check_encoding(_context: click.Context, _option: click.Parameter, encoding: str | None) -> str | None:
    codec_name(encoding)
    return encoding


encoding_option = click.option("--encoding", metavar="NAME", callback=_check_encoding, help=ENCODING_HELP)
"""Gives a command the argument `encoding: str | None`, to pass to `InputFile`."""


class SettingsCommand(click.Command):
    """A command with one more option for each field of some settings classes, which plugins may supply.

    `settings` returns the classes by their owner's name. An option that is not given arrives as None.
    Use it as `@click.command(cls=SettingsCommand, settings=...)`, with `**options` in the function.
    """

    def __init__(self, *args: Any, settings: Callable[[], Mapping[str, type]], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._settings: Callable[[], Mapping[str, type]] | None = settings

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        if self._settings:  # only now, so that listing the commands loads no plugin
            taken = {parameter.name for parameter in self.params}
            self.params += [option for option in _options(self._settings()) if option.name not in taken]
            self._settings = None
        return super().get_params(ctx)


def _options(classes: Mapping[str, type]) -> list[click.Option]:
    owners: dict[str, dict[str, dataclasses.Field[Any]]] = {}
    for owner, settings in classes.items():
        for field in dataclasses.fields(settings):
            owners.setdefault(field.name, {})[owner] = field
    return [_option(name, fields, *kind_of(classes[next(iter(fields))], name)) for name, fields in owners.items()]


def _option(name: str, fields: Mapping[str, dataclasses.Field[Any]], kind: type, many: bool) -> click.Option:
    flag = name.replace("_", "-")
    choices = dict.fromkeys(choice for field in fields.values() for choice in field.metadata.get("choices") or ())
    is_path = any(field.metadata.get("path") for field in fields.values())

    def receive(_context: click.Context, _option: click.Parameter, value: Any) -> Any:
        if value in (None, ()):
            return None
        if is_path:
            for path in value if many else [value]:
                if Path(path).is_file():
                    note_input(path)
        return value

    return click.Option(
        [f"--{flag}/--no-{flag}" if kind is bool else f"--{flag}", name],
        type=kind,
        default=None,
        multiple=many,
        metavar=f"[{'|'.join(choices)}]" if choices else "PATH" if is_path else None,
        callback=receive,
        help=_help(fields),
    )


def _help(fields: Mapping[str, dataclasses.Field[Any]]) -> str:
    """Each distinct text, followed by the owners that give it, with their defaults."""
    texts: dict[str, dict[str, list[str]]] = {}
    for owner, field in fields.items():
        default = "" if field.default in (None, ()) else f": {field.default}"
        texts.setdefault(field.metadata.get("help", ""), {}).setdefault(default, []).append(owner)
    return " ".join(
        f"{text} [{'; '.join(', '.join(owners) + default for default, owners in defaults.items())}]"
        for text, defaults in texts.items()
    )
