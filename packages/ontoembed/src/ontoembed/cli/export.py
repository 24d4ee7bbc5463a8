from pathlib import Path

import click

import ontoembed


@click.command()
@click.argument("model")
@click.argument("out")
@click.option("--format", help="Overrides the suffix of OUT. `ontoembed plugins` lists the formats.")
@click.option("--id", "ids", multiple=True, help="Only this concept; may be repeated.")
@click.option("--ids", "listed", metavar="FILE", type=Path, help="Only the concepts listed here, one a line.")
@click.option("--subtree", multiple=True, help="Only this concept and its descendants; may be repeated.")
def command(
    model: str, out: str, format: str | None, ids: tuple[str, ...], listed: Path | None, subtree: tuple[str, ...]
) -> None:
    """Write vectors for other projects: .npz, .txt, .bin, .kv, .parquet, .tsv or .faiss."""
    embedding = ontoembed.load(model)
    if ids or listed or subtree:
        embedding = embedding.select([*ids, *(ontoembed.Source(listed).lines() if listed else ())], subtree)
    embedding.export(out, format)
