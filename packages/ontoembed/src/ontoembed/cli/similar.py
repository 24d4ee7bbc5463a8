import json
import logging

import click

import ontoembed
from ontoembed.cli import _shared
from ontoembed.io.shell import print_table

log = logging.getLogger(__name__)


@click.command()
@click.argument("model")
@click.argument("query", default="")
@click.option("--new", is_flag=True, help="QUERY is free text or a new concept's label; do not look it up.")
@click.option("--parent", "parents", multiple=True, help="A parent of the new concept; implies --new.")
@click.option("--subtree", multiple=True, metavar="CONCEPT", help="Show only this concept and its descendants.")
@click.option("-k", "--count", default=10, show_default=True, help="How many neighbours.")
@_shared.as_json
def command(
    model: str, query: str, new: bool, parents: tuple[str, ...], subtree: tuple[str, ...], count: int, as_json: bool
) -> None:
    """Show the nearest concepts to an id, old id, label or synonym."""
    from ontoembed.ontology.lookup import find_concept

    if not query and not parents:
        raise click.UsageError("Give a QUERY: an id, a label or a synonym.")
    embedding = ontoembed.load(model)
    if parents:
        neighbours = embedding.similar(embedding.encode(ontoembed.NewConcept(query, parents)), count, subtree=subtree)
    elif new:
        neighbours = embedding.similar_to_text(query, count, subtree=subtree)
    else:
        (concept,) = embedding.ontology.concepts.take([find_concept(embedding.ontology, query)]).to_pylist()
        log.info(
            f"Nearest to {concept['label']} ({concept['id']})" if concept["label"] else f"Nearest to {concept['id']}"
        )
        neighbours = embedding.similar(concept["id"], count, subtree=subtree)
    if as_json:
        click.echo(json.dumps([neighbour._asdict() for neighbour in neighbours], ensure_ascii=False))
    else:
        print_table((f"{neighbour.score:.3f}", neighbour.id, neighbour.label) for neighbour in neighbours)
