from typing import Any

import click

import ddirel
from ddirel.cli import _shared
from ddirel.jobs.settings import WorkerSettings
from ddirel.settings import Hardware
from ontoembed.io.options import SettingsCommand, encoding_option

SOME_LEFT_OUT = 3


@click.command(
    cls=SettingsCommand, settings=lambda: _shared.reader_settings() | {"any model": Hardware, "any job": WorkerSettings}
)
@_shared.model
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("--format", help="jsonl, tsv, summary, html, documents, brat... [default: by suffix, else jsonl]")
@_shared.output
@click.option("--shards", metavar="FOLDER", help="Keep the predictions here file by file, so that the job can resume.")
@_shared.min_probability
@_shared.type_map
@_shared.find_mentions
@click.option("--negated", is_flag=True, help="Also give the statements that two things are not related.")
@click.option(
    "--names", metavar="FILE", help="Names that are always mentions, one a line; after a tab, a type or - for never."
)
@_shared.part
@_shared.input_format
@encoding_option
def command(
    model: str,
    inputs: tuple[str, ...],
    format: str | None,
    output: str | None,
    shards: str | None,
    part: str | None,
    **options: Any,
) -> None:
    """Find the relations in texts.

    Mentions that the input has are used; others are found. A faulty document is reported and left out, and the exit
    status is then 3. With --shards, a single result is also written only if -o or --format is given.
    """
    counts = ddirel.predict(model, inputs, output, format, shards, part or "all", **options)
    if counts["faults"]:
        raise SystemExit(SOME_LEFT_OUT)
