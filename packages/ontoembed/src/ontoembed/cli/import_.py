import logging
from pathlib import PurePath
from typing import Any

import click

import ontoembed
from ontoembed.cli import _shared
from ontoembed.embedding.folder import FORMAT
from ontoembed.io.options import SettingsCommand

log = logging.getLogger(__name__)


@click.command("import", cls=SettingsCommand, settings=_shared.reader_settings)
@click.argument("vectors")
@click.option("--ontology", "ontologies", multiple=True, help="Gives labels; only its concepts are kept.")
@click.option("--metric", help="cosine, euclidean or poincare. [default: what an .npz names, else cosine]")
@click.option("-o", "--output", metavar="MODEL", help="The model folder. [default: NAME.model]")
def command(vectors: str, ontologies: tuple[str, ...], metric: str | None, output: str | None, **options: Any) -> None:
    """Save another tool's vectors (.npz or word2vec) as a model."""
    output = output or f"{PurePath(vectors).stem}.model"
    FORMAT.check_target(output)
    ontology = ontoembed.load_ontology(*ontologies, **options) if ontologies else None
    embedding = ontoembed.import_vectors(vectors, ontology, metric)
    embedding.save(output)
    log.info(f"Saved {len(embedding):,} vectors of {embedding.dim:,} dimensions to {output}.")
