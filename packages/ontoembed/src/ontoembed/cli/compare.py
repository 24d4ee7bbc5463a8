import click

import ontoembed
from ontoembed.io.atomic import check_writable
from ontoembed.io.options import encoding_option
from ontoembed.io.packing import format_suffix


@click.command()
@click.argument("model")
@click.argument("pairs")
@click.option(
    "--measure",
    type=click.Choice(["likelihood", "vectors", "resnik", "lin"]),
    help="How pairs are scored. [default: likelihood for entities, vectors for terms]",
)
@click.option("--first-column", metavar="NAME", help="In a table of more than two columns, that of the first ids.")
@click.option("--second-column", metavar="NAME", help="That of the second ids.")
@encoding_option
@click.option("-o", "--output", metavar="FILE", help="A .tsv file.")
def command(
    model: str,
    pairs: str,
    measure: str | None,
    first_column: str | None,
    second_column: str | None,
    encoding: str | None,
    output: str | None,
) -> None:
    """Score pairs of genes, diseases or terms.

    PAIRS is a table with a header and two ids or names a row. The result is a TSV of both and a score, which is
    empty if the model lacks either.
    """
    from ontoembed.entities.pair_files import read_pairs, write_scores

    if output:
        if format_suffix(output) not in ("", ".tsv", ".txt"):
            raise ontoembed.OutputError(f"Scores are written as TSV, so {output} must end in .tsv.")
        check_writable(output)
    embedding = ontoembed.load(model)
    header, rows = read_pairs(pairs, first_column, second_column, encoding, embedding)
    write_scores(header, rows, ontoembed.compare(embedding, rows, measure), output)
