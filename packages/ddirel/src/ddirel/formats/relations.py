"""Relations, one to a line: as JSON Lines, or as a table."""

import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TextIO

from ddirel.document import Document, Entity, Mention
from ontoembed.support.spreadsheets import as_text

_SIDE_COLUMNS = ("text", "type", "concepts", "start", "end")


def records(documents: Iterable[Document]) -> Iterator[dict[str, Any]]:
    """Each relation with its evidence. Offsets count characters from the start of the document."""
    for document in documents:
        for relation in document.relations or ():
            if anchors := relation.anchors:
                start, end = document.passage(*anchors)
                yield {
                    "document": document.id,
                    "type": relation.type,
                    "probability": None if relation.probability is None else round(relation.probability, 4),
                    "head": _side(relation.head, anchors[0]),
                    "tail": _side(relation.tail, anchors[1]),
                    "symmetric": relation.symmetric,
                    "sentence": document.text[start:end],
                    "sentence_start": start,
                }


def _side(argument: Mention | Entity, mention: Mention) -> dict[str, Any]:
    concepts = [c for c in mention.concepts if isinstance(argument, Mention) or c == argument.id]
    return {
        "id": mention.id,
        "text": mention.text,
        "type": mention.type,
        "concepts": concepts,
        "start": mention.start,
        "end": mention.end,
        "spans": mention.spans,
    }


def write_jsonl(documents: Iterable[Document], stream: TextIO) -> None:
    for record in records(documents):
        stream.write(json.dumps(record, ensure_ascii=False) + "\n")


def write_tsv(documents: Iterable[Document], stream: TextIO) -> None:
    sides = [(side, column) for side in ("head", "tail") for column in _SIDE_COLUMNS]
    header = ["document", "type", "probability", *map("_".join, sides), "sentence"]
    rows = (
        [r["document"], r["type"], r["probability"], *(r[side][column] for side, column in sides), r["sentence"]]
        for r in records(documents)
    )
    write_table(header, rows, stream)


def write_table(header: Sequence[str], rows: Iterable[Sequence[object]], stream: TextIO) -> None:
    """TSV with one line per row, in which no cell can run as a spreadsheet formula."""
    for row in itertools.chain([header], rows):
        cells = ("|".join(cell) if isinstance(cell, list) else "" if cell is None else str(cell) for cell in row)
        stream.write("\t".join(map(as_text, cells)) + "\n")
