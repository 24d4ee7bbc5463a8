import logging
from collections.abc import Iterator
from typing import Any

import click

import ddirel
from ddirel.cli import _shared
from ddirel.document import Document
from ddirel.settings import Hardware
from ontoembed.support.errors import InputError
from ontoembed.support.options import SettingsCommand
from ontoembed.support.progress import track

log = logging.getLogger(__name__)
SOME_LEFT_OUT = 3


@click.command(cls=SettingsCommand, settings=lambda: _shared.reader_settings() | {"any model": Hardware})
@_shared.model
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("--format", help="jsonl, tsv, summary, html, semeval, pubtator, brat... [default: by suffix, else jsonl]")
@_shared.output
@_shared.min_probability
@_shared.type_map
@_shared.find_mentions
@_shared.part
def command(
    model: str, inputs: tuple[str, ...], format: str | None, output: str | None, part: str | None, **options: Any
) -> None:
    """Find the relations in texts.

    Mentions that the input has are used; others are found. A faulty document is reported and left out, and the exit
    status is then 3.
    """
    _shared.check_apart(inputs, output)
    faults, relations = _shared.Faults(), 0
    choices = {name: options.pop(name) for name in ("min_probability", "type_map", "find_mentions")}

    def predictions() -> Iterator[Document]:  # lazy, so that a wrong output is refused before the model is loaded
        nonlocal relations
        extractor = ddirel.load(model, **_shared.take_hardware(options))
        documents = ddirel.read_corpus(inputs, part or "all", faults, **options)
        for document in track(extractor.stream(documents, on_error=faults, **choices), "Predicting", None):
            relations += len(document.relations or ())
            yield document
        given, tagged = extractor.counts["given"], extractor.counts["tagged"]
        if not given + tagged:
            raise InputError(f"No document could be read from {', '.join(inputs)}.")
        log.info(
            f"Found {relations:,} relations. Mentions were given in {given:,} documents, and tagged in {tagged:,}."
        )

    ddirel.write_corpus(predictions(), output, format)
    if faults.count:
        log.warning(f"{faults.count:,} faulty documents or files were left out.")
        raise SystemExit(SOME_LEFT_OUT)
