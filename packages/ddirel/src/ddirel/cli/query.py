import logging
from typing import Any

import click

import ddirel
from ontoembed.io.atomic import check_writable
from ontoembed.io.shell import print_table

log = logging.getLogger(__name__)
_ROWS_SHOWN = 50


@click.command()
@click.argument("results", metavar="RESULTS...", nargs=-1, required=True)
@click.option("--model", metavar="MODEL", help="The model that made the results. It knows synonyms and classes.")
@click.option(
    "--concept",
    "concepts",
    multiple=True,
    metavar="NAME",
    help="A drug or a class, by name or id, with all below it. Of two or more, one is at each end.",
)
@click.option(
    "--role",
    type=click.Choice(["precipitant", "object"]),
    help="Whether the first concept acts on the other end, or is affected by it.",
)
@click.option("--change", type=click.Choice(["increase", "decrease"]), help="Of the object's level or effect.")
@click.option("--type", "types", multiple=True, metavar="TYPE", help="A type of relation.")
@click.option("--min-probability", type=click.FloatRange(0, 1), help="Leave out statements that are less probable.")
@click.option("--known", metavar="FILE", help="A table of pairs, by name or id. Marks those that it has.")
@click.option("--known-columns", nargs=2, metavar="A B", help="Its two columns, if it has more.")
@click.option("--encoding", metavar="NAME", help="Its encoding, such as cp1252 or utf-16. [default: UTF-8]")
@click.option("--evidence", is_flag=True, help="Give a row for each statement, and not for each pair.")
@click.option("--format", help="csv, tsv, jsonl, parquet, graphml or html. [default: by suffix]")
@click.option("-o", "--output", metavar="OUT", help=f"A file. [default: show the first {_ROWS_SHOWN} rows]")
def command(results: tuple[str, ...], evidence: bool, format: str | None, output: str | None, **question: Any) -> None:
    """Gather the evidence for a drug, a pair or classes.

    RESULTS are files or folders of shards that `ddirel predict` wrote. A row for each pair says who affects whom, how
    many documents support that, and how many deny an interaction.
    """
    from ddirel.results.answer import choose_writer

    is_saved = bool(output or format)
    if is_saved:
        choose_writer(output, format, evidence)
    if output and output != "-":
        check_writable(output)
    answer = ddirel.query(results, **question)
    if is_saved:
        answer.save(output, format, evidence)
    elif len(answer):
        _show(answer, evidence)
    if len(answer) == 0:
        log.info("No pair fits.")


def _show(answer: "ddirel.Answer", evidence: bool) -> None:
    if evidence:
        table, columns = answer.evidence, ["document", "head_text", "tail_text", "negated", "probability", "sentence"]
    else:
        table, columns = answer.pairs, ["finding", "type", "documents", "denials", "probability", "best_document"]
        columns += ["known"] if "known" in table.column_names else []
    rows = table.select(columns).slice(0, _ROWS_SHOWN).to_pylist()
    print_table([columns, *([_format_cell(cell) for cell in row.values()] for row in rows)])
    if len(table) > _ROWS_SHOWN:
        log.info(f"These are the first {_ROWS_SHOWN} of {len(table):,} rows. For all, give -o or --format.")


def _format_cell(cell: object) -> object:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, float):
        return f"{cell:.2f}"
    return "-" if cell is None else cell
