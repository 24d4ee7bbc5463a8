"""`ddirel papers`: thin shells around the functions in `papers.tables`."""

import json
from typing import Any

import click

import ddirel
from ddirel.cli import _shared
from ontoembed.io.shell import print_table


@click.group()
def command() -> None:
    """The published measurements that are not experiments."""


@command.command()
@click.argument("corpus")
@click.argument("ontology")
@click.option("--method", "methods", multiple=True, help="A method or classic; may be repeated. [default: all]")
@click.option("--text", multiple=True, metavar="FILE", help="For the methods that learn from text; may be repeated.")
@click.option("--seed", default=0, show_default=True, help="Of the split, the embeddings and the training.")
@click.option("--epochs", default=10, show_default=True, help="Of the dense layer.")
@_shared.as_json
def embeddings(as_json: bool, **options: Any) -> None:
    """Compare embedding methods: detecting relations from two concepts' vectors alone, and keeping distances."""
    from ddirel.papers.tables.detection import embedding_test

    table = embedding_test(**options)
    if as_json:
        click.echo(json.dumps(table, indent=1))
    else:
        keys = ("detection_f1", "average_precision", "distance_error")
        rows = [[name, *(f"{row[key]:.3f}" if key in row else "-" for key in keys)] for name, row in table.items()]
        print_table([["method", "detection F1", "average precision", "distance error"], *rows])


@command.command()
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True)
@click.option("-o", "--output", metavar="OUT.jsonl", required=True)
def mention_pairs(corpora: tuple[str, ...], output: str) -> None:
    """Rewrite relations between concepts, as in CDR, as relations between their mentions."""
    from ddirel.corpus.split import annotated
    from ddirel.papers.tables.mention_pairs import per_mention_pair

    ddirel.write_corpus(per_mention_pair(annotated(corpora, "all")), output, "documents")
