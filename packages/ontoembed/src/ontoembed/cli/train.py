import logging
import re
import time
from pathlib import PurePath
from typing import Any

import click

import ontoembed
from ontoembed.cli import _shared
from ontoembed.embedding.folder import FORMAT
from ontoembed.io.options import SettingsCommand
from ontoembed.methods.builtin import DEFAULT_METHOD

log = logging.getLogger(__name__)


@click.command(cls=SettingsCommand, settings=lambda: _shared.reader_settings() | _shared.method_settings())
@_shared.ontologies
@click.option("--method", default=DEFAULT_METHOD, show_default=True, help="`ontoembed plugins` lists them.")
@click.option("-o", "--output", metavar="MODEL", help="The model folder. [default: NAME.model]")
def command(ontologies: tuple[str, ...], method: str, output: str | None, **options: Any) -> None:
    """Embed an ontology and save the model."""
    start = time.monotonic()
    output = output or _default_name(ontologies[0])
    FORMAT.check_target(output)
    embedding = ontoembed.train(ontologies, method, **options)
    embedding.save(output)
    seconds = time.monotonic() - start
    log.info(f"Saved {len(embedding):,} vectors of {embedding.dim:,} dimensions to {output} in {seconds:.1f} s.")


def _default_name(ontology: str) -> str:
    """Only the format's suffixes go, so that go.basic.obo and go.plus.obo do not replace each other's model."""
    name = re.sub(r"(\.[a-z]+)?(\.(gz|bz2|xz|zip))?$", "", PurePath(ontology).name, count=1, flags=re.IGNORECASE)
    return f"{name.strip('.') or 'ontology'}.model"
