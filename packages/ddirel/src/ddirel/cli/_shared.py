"""What several commands declare or do alike."""

from collections.abc import Sequence

import click

from ddirel import hooks
from ddirel.corpus.parts import PARTS


def _parse_type_map(_context: click.Context, _option: click.Parameter, values: Sequence[str]) -> dict[str, str]:
    if not all("=" in value for value in values):
        raise click.BadParameter("write it as THEIRS=OURS, for example Chemical=drug.")
    return dict(value.rsplit("=", 1) for value in values)


model = click.argument("model", metavar="MODEL")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
input_format = click.option(
    "--input-format", metavar="NAME", help="The reader; `ddirel plugins` lists them. [default: by each file's content]"
)
part = click.option("--part", type=click.Choice(PARTS), help="Read only this part of a corpus that has parts.")
output = click.option("-o", "--output", metavar="OUT", help="A file, a folder or a zip. [default: standard output]")
min_probability = click.option(
    "--min-probability", type=click.FloatRange(0, 1), help="Higher gives fewer, surer relations. [default: the model's]"
)
type_map = click.option(
    "--map-type",
    "type_map",
    multiple=True,
    callback=_parse_type_map,
    metavar="THEIRS=OURS",
    help="Read an entity type as one of the model's; THEIRS=- leaves its mentions out.",
)
find_mentions = click.option("--find-mentions", is_flag=True, help="Ignore the input's mentions and find them anew.")


def reader_settings() -> dict[str, type]:
    return {name: format.settings for name, format in hooks.formats().items()}
