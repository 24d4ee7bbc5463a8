import logging
from pathlib import PurePath
from typing import Any

import click

import ontoembed
from ontoembed.cli import _shared
from ontoembed.embedding.folder import FORMAT
from ontoembed.io.options import SettingsCommand, encoding_option
from ontoembed.io.packing import unpacked_name

log = logging.getLogger(__name__)


@click.command("import", cls=SettingsCommand, settings=_shared.reader_settings)
@click.argument("vectors")
@click.option("--ontology", "ontologies", multiple=True, help="Gives labels; only its concepts are kept.")
@click.option("--metric", help="cosine, euclidean or poincare. [default: what `export` recorded, else cosine]")
@encoding_option
@click.option("-o", "--output", metavar="MODEL", help="The model folder. [default: NAME.model]")
def command(
    vectors: str,
    ontologies: tuple[str, ...],
    metric: str | None,
    encoding: str | None,
    output: str | None,
    **options: Any,
) -> None:
    """Save another tool's vectors (.npz, word2vec, GloVe, .tsv or .parquet) as a model."""
    if not ontologies and (given := [name for name, value in options.items() if value is not None]):
        raise click.UsageError(f"--{given[0].replace('_', '-')} is for reading an ontology. Add --ontology.")
    default_name = f"{PurePath(unpacked_name(PurePath(vectors).name)).stem}.model"
    output = FORMAT.choose_target(output, default_name, "import", [vectors, *ontologies])
    ontology = ontoembed.load_ontology(*ontologies, **options) if ontologies else None
    embedding = ontoembed.import_vectors(vectors, ontology, metric, encoding=encoding)
    embedding.save(output)
    log.info(f"Saved {len(embedding):,} vectors of {embedding.dim:,} dimensions ({embedding.metric}) to {output}.")
