import dataclasses
import logging
from typing import Any

import click

import ontoembed
from ontoembed.cli import _shared
from ontoembed.core.settings import build_settings, take_options
from ontoembed.io.atomic import check_apart, check_writable
from ontoembed.io.options import SettingsCommand
from ontoembed.io.packing import check_format
from ontoembed.methods.builtin import IdentitySettings

log = logging.getLogger(__name__)


@click.command(cls=SettingsCommand, settings=lambda: {"identity": IdentitySettings} | _shared.reader_settings())
@_shared.ontologies
@click.option("-o", "--output", metavar="FILE.npz", required=True, help="For scipy.sparse.load_npz.")
def command(ontologies: tuple[str, ...], output: str, **options: Any) -> None:
    """Write the sparse identity matrix, with its row and column ids."""
    from ontoembed.identity import save_identity

    settings = build_settings(IdentitySettings, take_options(options, IdentitySettings), "identity")
    check_apart(output, ontologies)
    check_format(output, "a NumPy archive", ".npz")
    check_writable(output)
    ontology = ontoembed.load_ontology(*ontologies, **options)
    matrix = ontoembed.identity_matrix(ontology, **dataclasses.asdict(settings))
    save_identity(matrix, ontology, output)
    log.info(f"Saved {matrix.nnz:,} entries for {len(ontology):,} concepts to {output}.")
