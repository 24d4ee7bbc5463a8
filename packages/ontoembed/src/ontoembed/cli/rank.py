import os
import re
from typing import TYPE_CHECKING, Any

import click

import ontoembed
from ontoembed.core.settings import build_settings
from ontoembed.entities.settings import AnnotationColumns
from ontoembed.io.atomic import check_writable
from ontoembed.io.options import SettingsCommand

if TYPE_CHECKING:
    from ontoembed import Embedding


@click.command(cls=SettingsCommand, settings=lambda: {"tables": AnnotationColumns})
@click.argument("entities")
@click.argument("queries", metavar="QUERY...", nargs=-1, required=True)
@click.option("--excluded", multiple=True, metavar="TERM", help="A term that is absent, for a query of terms.")
@click.option("-k", "--count", default=10, show_default=True, help="How many hits for each query.")
@click.option(
    "--measure",
    type=click.Choice(["likelihood", "resnik", "lin"]),
    default="likelihood",
    show_default=True,
    help="How entities are scored.",
)
@click.option("--explain/--no-explain", default=True, help="Say which terms matched, and what speaks against a hit.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines, a query a line.")
@click.option("-o", "--output", metavar="FILE", help="A .jsonl, .tsv or .txt file.")
def command(
    entities: str,
    queries: tuple[str, ...],
    excluded: tuple[str, ...],
    count: int,
    measure: str,
    explain: bool,
    as_json: bool,
    output: str | None,
    **options: Any,
) -> None:
    """Rank diseases for a patient, or any entities for a set of terms. For research, not for clinical decisions.

    ENTITIES is a model made by `entities`. A QUERY is a phenopacket, a folder of them, or a table of queries and
    terms. Term ids and names that are given in place of files make one query together.
    """
    from ontoembed.entities.ranking_files import choose_writer, write_rankings

    writer = choose_writer(output, as_json)
    if output:
        check_writable(output)
    model = ontoembed.load(entities)
    columns = build_settings(AnnotationColumns, options, "rank")
    paths: list[str] = []
    terms: list[str] = []
    for query in queries:
        (paths if os.path.exists(query) else terms).append(query)  # noqa: PTH110 (a term may be too long for a path)
    if excluded and not terms:
        raise click.UsageError("--excluded belongs to terms that are given here. Files mark their own.")
    asked = [query for path in paths for query in ontoembed.read_queries(path, columns)]
    if terms:
        asked.append(ontoembed.Query(_term_ids(model, terms), _term_ids(model, list(excluded))))
    write_rankings(ontoembed.rank(model, asked, count, measure, explain), output, writer)


def _term_ids(model: "Embedding", arguments: list[str]) -> list[str]:
    from ontoembed.entities.reference import Reference
    from ontoembed.ontology.lookup import find_concepts

    names: list[str] = []
    for argument in arguments:
        if re.search(r"(?i)\.(jsonl?|[ct]sv|txt|zip|gz)$|[/\\]$", argument):
            raise ontoembed.InputError(f"{argument} does not exist. Check the path.")
        parts = re.findall(r"[^\s,;]+", argument)
        names += parts if all(":" in part for part in parts) else [argument]
    ontology = Reference.unpack(model).terms.ontology
    return [ontology.ids[row] for row in find_concepts(ontology, names)]
