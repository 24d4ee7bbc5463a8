import logging
from collections.abc import Iterable, Iterator
from typing import Any

import click

import ddirel
from ddirel.cli import _shared
from ontoembed.io.options import SettingsCommand, encoding_option

log = logging.getLogger(__name__)


@click.command(cls=SettingsCommand, settings=_shared.reader_settings)
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True)
@click.option("--format", help="documents, brat, bioc, ddi, pubtator, tsv, summary, html... [default: by suffix]")
@_shared.output
@_shared.part
@_shared.input_format
@encoding_option
def command(
    corpora: tuple[str, ...],
    format: str | None,
    output: str | None,
    part: str | None,
    input_format: str | None,
    encoding: str | None,
    **options: Any,
) -> None:
    """Write a corpus, or predictions that were saved as documents or shards, in another format."""
    from ddirel.corpus.writing import output_format

    writer = output_format(output, format)
    if format is None and writer == output_format(None, None):  # .jsonl may mean documents as well as relations
        raise click.UsageError("Name the format with --format, such as documents, or jsonl for a relation a line.")
    documents = ddirel.read_corpus(
        corpora, part or "all", related=writer.relations_only, input_format=input_format, encoding=encoding, **options
    )
    ddirel.write_corpus(_warn_if_none(documents, writer), output, writer.name)


def _warn_if_none(documents: Iterable["ddirel.Document"], writer: "ddirel.Format") -> Iterator["ddirel.Document"]:
    document = None
    for document in documents:
        yield document
    if document is None and writer.relations_only:
        log.warning(f"The input has no relations, which are all that {writer.name} holds. `ddirel predict` finds them.")
    elif document is None:
        log.warning("The input has no documents.")
