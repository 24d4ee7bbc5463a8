from typing import Any

import click

import ddirel
from ddirel.cli import _shared
from ddirel.formats.builtin import OF_RELATIONS
from ontoembed.io.options import SettingsCommand


@click.command(cls=SettingsCommand, settings=_shared.reader_settings)
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True)
@click.option(
    "--format", required=True, help="documents (JSON Lines), brat, bioc, ddi, pubtator, tsv, summary, html..."
)
@_shared.output
@_shared.part
def command(corpora: tuple[str, ...], format: str, output: str | None, part: str | None, **options: Any) -> None:
    """Write a corpus, or predictions that were saved as documents or shards, in another format."""
    ddirel.write_corpus(
        ddirel.read_corpus(corpora, part or "all", related=format in OF_RELATIONS, **options), output, format
    )
