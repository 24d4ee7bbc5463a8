"""What several commands declare or do alike."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ddirel import hooks
from ddirel.formats.parts import PARTS
from ddirel.settings import Hardware
from ontoembed.support.errors import InputError, OutputError
from ontoembed.support.settings import names_of

log = logging.getLogger(__name__)


def _type_map(_context: click.Context, _option: click.Parameter, values: Sequence[str]) -> dict[str, str]:
    if not all("=" in value for value in values):
        raise click.BadParameter("write it as THEIRS=OURS, for example Chemical=drug.")
    return dict(value.rsplit("=", 1) for value in values)


model = click.argument("model", metavar="MODEL")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
part = click.option("--part", type=click.Choice(PARTS), help="Read only this part of a corpus that has parts.")
output = click.option("-o", "--output", metavar="OUT", help="A file, a folder or a zip. [default: standard output]")
min_probability = click.option(
    "--min-probability", type=click.FloatRange(0, 1), help="Higher gives fewer, surer relations. [default: the model's]"
)
type_map = click.option(
    "--map-type",
    "type_map",
    multiple=True,
    callback=_type_map,
    metavar="THEIRS=OURS",
    help="Read an entity type as one of the model's; THEIRS=- leaves its mentions out.",
)
find_mentions = click.option("--find-mentions", is_flag=True, help="Ignore the input's mentions and find them anew.")


def reader_settings() -> dict[str, type]:
    return {name: format.settings for name, format in hooks.formats().items()}


def take_hardware(options: dict[str, Any]) -> dict[str, Any]:
    return {name: options.pop(name) for name in names_of(Hardware)}


def check_apart(inputs: Sequence[str], output: str | None) -> None:
    if output and any(Path(output).resolve() == Path(name).resolve() for name in inputs):
        raise OutputError(f"{output} is also an input, and would be overwritten. Choose another name.")


class Faults:
    """Reports faulty documents as they come, so that the rest can go on."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, error: InputError) -> None:
        self.count += 1
        log.warning(str(error))
