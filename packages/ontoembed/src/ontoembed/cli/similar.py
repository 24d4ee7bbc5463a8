import json

import click

import ontoembed
from ontoembed.cli import _shared
from ontoembed.io.shell import print_table


@click.command()
@click.argument("model")
@click.argument("query", required=False)
@click.option("--new", is_flag=True, help="Encode QUERY as free text or a new concept's label; do not look it up.")
@click.option("--parent", "parents", multiple=True, help="A parent of the new concept; implies --new.")
@click.option("-k", "--count", default=10, show_default=True, help="How many neighbours.")
@_shared.as_json
def command(model: str, query: str | None, new: bool, parents: tuple[str, ...], count: int, as_json: bool) -> None:
    """Show the nearest concepts to an id, old id, label or synonym."""
    if not query and not parents:
        raise click.UsageError("Give a QUERY: an id, a label or a synonym.")
    embedding = ontoembed.load(model)
    query = query or ""
    found = embedding.similar(
        embedding.encode(ontoembed.NewConcept(query, parents)) if new or parents else query, count
    )
    if as_json:
        click.echo(json.dumps([neighbour._asdict() for neighbour in found], ensure_ascii=False))
    else:
        print_table((f"{neighbour.score:.3f}", neighbour.id, neighbour.label) for neighbour in found)
