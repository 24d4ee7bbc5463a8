from pathlib import Path

import click

import ontoembed
from ontoembed.io.atomic import check_writable
from ontoembed.io.options import encoding_option


@click.command()
@click.argument("model")
@click.argument("out")
@click.option("--format", help="Overrides the suffix of OUT. `ontoembed plugins` lists the formats.")
@click.option("--id", "ids", multiple=True, help="Only this concept; may be repeated.")
@click.option("--ids", "id_file", metavar="FILE", type=Path, help="Only the concepts listed here, one a line.")
@click.option("--subtree", multiple=True, help="Only this concept and its descendants; may be repeated.")
@encoding_option
def command(
    model: str,
    out: str,
    format: str | None,
    ids: tuple[str, ...],
    id_file: Path | None,
    subtree: tuple[str, ...],
    encoding: str | None,
) -> None:
    """Write vectors for other projects: .npz, .txt, .bin, .kv, .parquet, .tsv or .faiss."""
    check_writable(out)
    embedding = ontoembed.load(model)
    if ids or id_file or subtree:
        listed = ontoembed.InputFile(id_file, encoding=encoding).lines() if id_file else []
        embedding = embedding.select([*ids, *listed], subtree)
    embedding.export(out, format)
