import logging

import click

import ontoembed
from ontoembed.embedding.folder import FORMAT
from ontoembed.io.atomic import check_writable

log = logging.getLogger(__name__)


@click.command()
@click.argument("source")
@click.argument("target")
@click.option("--min-confidence", default=0.8, show_default=True, help="Lower it to get more mappings to review.")
@click.option("-o", "--output", metavar="FILE.sssom.tsv", help="Write here, not to standard output.")
def command(source: str, target: str, min_confidence: float, output: str | None) -> None:
    """Find the equivalent concepts of two ontologies or saved models, and write them as SSSOM."""
    from ontoembed.curation.alignment.aligning import align
    from ontoembed.curation.alignment.sssom import check_name

    check_name(output)
    if output:
        check_writable(output)
    subjects, objects = (
        ontoembed.load(path).ontology if FORMAT.holds(path) else ontoembed.load_ontology(path)
        for path in (source, target)
    )
    alignment = align(subjects, objects, min_confidence=min_confidence)
    alignment.save(output)
    log.info(f"Mapped {len(alignment.mappings):,} of {len(subjects):,} concepts to those of {target}.")
