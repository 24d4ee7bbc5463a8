import logging
import time
from pathlib import PurePath
from typing import Any

import click

import ontoembed
from ontoembed.cli import _shared
from ontoembed.embedding.folder import FORMAT
from ontoembed.methods.builtin import DEFAULT_METHOD
from ontoembed.support.options import SettingsCommand

log = logging.getLogger(__name__)


@click.command(cls=SettingsCommand, settings=lambda: _shared.reader_settings() | _shared.method_settings())
@_shared.ontologies
@click.option("--method", default=DEFAULT_METHOD, show_default=True, help="`ontoembed plugins` lists them.")
@click.option("-o", "--output", metavar="MODEL", help="The model folder. [default: NAME.model]")
def command(ontologies: tuple[str, ...], method: str, output: str | None, **options: Any) -> None:
    """Embed an ontology and save the model."""
    start = time.monotonic()
    output = output or f"{PurePath(ontologies[0]).name.partition('.')[0] or 'ontology'}.model"
    FORMAT.check_target(output)
    embedding = ontoembed.train(ontologies, method, **options)
    embedding.save(output)
    seconds = time.monotonic() - start
    log.info(f"Saved {len(embedding):,} vectors of {embedding.dim:,} dimensions to {output} in {seconds:.1f} s.")
