import json
import logging
from pathlib import Path

import click

import ontoembed
from ontoembed.io.input_file import InputFile
from ontoembed.io.options import encoding_option

log = logging.getLogger(__name__)
_AT_ONCE = 1000


@click.command()
@click.argument("model")
@click.argument("given", metavar="[TEXT]...", nargs=-1)
@click.option("--texts", "listed", metavar="FILE", type=Path, help="More texts, one a line.")
@click.option("--parent", "parents", multiple=True, help="A known parent of every TEXT; may be repeated.")
@click.option("-o", "--output", metavar="FILE", help="Export as `export` does, with each text as its id.")
@encoding_option
def command(
    model: str,
    given: tuple[str, ...],
    listed: Path | None,
    parents: tuple[str, ...],
    output: str | None,
    encoding: str | None,
) -> None:
    """Give vectors to new concepts or free text, as JSON Lines."""
    from ontoembed.embedding.formats import number_lines

    texts = list(dict.fromkeys([*given, *(InputFile(listed, encoding=encoding).lines() if listed else ())]))
    if not texts:
        raise click.UsageError("Give a TEXT, or a file of them with --texts.")
    embedding = ontoembed.load(model)
    vectors = embedding.encode([ontoembed.NewConcept(text, parents) for text in texts])
    if empty := [text for text, vector in zip(texts, vectors, strict=True) if not vector.any()]:
        log.warning(f"{len(empty)} of the texts share nothing with the ontology and get zeros, such as '{empty[0]}'.")
    if output:
        ontoembed.Embedding(ontoembed.Ontology.of_ids(texts, texts), vectors, embedding.metric).export(output)
    else:
        for start in range(0, len(texts), _AT_ONCE):
            some = slice(start, start + _AT_ONCE)
            for text, numbers in zip(texts[some], number_lines(vectors[some], ", "), strict=True):
                click.echo(f'{{"text": {json.dumps(text, ensure_ascii=False)}, "vector": [{numbers}]}}')
