"""Relations, one to a line: as JSON Lines, or as a table."""

import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TextIO

from ddirel.data.document import Document, Entity, Mention, Relation
from ontoembed.io.spreadsheets import as_text

_SIDE_COLUMNS = ("text", "type", "concepts", "start", "end")
_MOST_CONTEXT = 1000
"""Characters on either side of the mentions. Else a text without full stops is repeated for each relation."""
to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


class Shown(NamedTuple):
    """A relation with its evidence. Offsets count characters from the start of the document."""

    document: str
    relation: Relation
    probability: float | None
    mentions: tuple[Mention, Mention]
    concepts: tuple[tuple[str, ...], tuple[str, ...]]
    sentence: str
    sentence_start: int
    section: str | None
    url: str | None


def shown(documents: Iterable[Document]) -> Iterator[Shown]:
    for document in documents:
        for relation in document.relations or ():
            if anchors := relation.anchors:
                head, tail = anchors
                start, end = document.passage(head, tail)
                start = max(start, min(head.start, tail.start) - _MOST_CONTEXT)
                end = min(end, max(head.end, tail.end) + _MOST_CONTEXT)
                concepts = _concepts(relation.head, head), _concepts(relation.tail, tail)
                sentence, section = document.text[start:end], _section_at(document, max(head.start, tail.start))
                url = document.url or None
                yield Shown(document.id, relation, rounded(relation), anchors, concepts, sentence, start, section, url)


def _section_at(document: Document, offset: int) -> str | None:
    return next((section.title for section in document.sections if section.start <= offset < section.end), None)


def rounded(relation: Relation) -> float | None:
    """The probability as all formats give it."""
    return None if relation.probability is None else round(relation.probability, 4)


def _concepts(argument: Mention | Entity, mention: Mention) -> tuple[str, ...]:
    return mention.concepts if isinstance(argument, Mention) else (argument.id,)


def _side(item: Shown, side: int) -> dict[str, Any]:
    mention = item.mentions[side]
    labels = dict(zip(mention.concepts, mention.labels, strict=False))
    return {
        "id": mention.id,
        "text": mention.text,
        "type": mention.type,
        "concepts": item.concepts[side],
        "start": mention.start,
        "end": mention.end,
        "spans": mention.spans,
        "label": "|".join(labels[concept] for concept in item.concepts[side] if labels.get(concept)) or None,
        "implied": mention.implied,
    }


def write_jsonl(documents: Iterable[Document], stream: TextIO) -> None:
    for item in shown(documents):
        record = {
            "document": item.document,
            "type": item.relation.type,
            "probability": item.probability,
            "head": _side(item, 0),
            "tail": _side(item, 1),
            "symmetric": item.relation.symmetric,
            "sentence": item.sentence,
            "sentence_start": item.sentence_start,
            "precipitant": item.relation.precipitant,
            "change": item.relation.change,
            "size": item.relation.size,
            "section": item.section,
            "url": item.url,
        }
        if item.relation.negated:
            record["negated"] = True
        stream.write(to_json(record) + "\n")


def write_tsv(documents: Iterable[Document], stream: TextIO) -> None:
    sides = [f"{side}_{column}" for side in ("head", "tail") for column in _SIDE_COLUMNS]
    rows = (
        [
            item.document,
            item.relation.type,
            item.probability,
            *(side[column] for side in (_side(item, 0), _side(item, 1)) for column in _SIDE_COLUMNS),
            item.sentence,
            _side(item, 0)["label"],
            _side(item, 1)["label"],
            item.relation.precipitant,
            item.relation.change,
            item.relation.size,
            "true" if item.relation.negated else "false",
            item.section,
            item.url,
        ]
        for item in shown(documents)
    )
    details = ["head_label", "tail_label", "precipitant", "change", "size", "negated", "section", "url"]
    write_table(["document", "type", "probability", *sides, "sentence", *details], rows, stream)


def write_table(header: Sequence[str], rows: Iterable[Sequence[object]], stream: TextIO) -> None:
    """TSV with one line per row, in which no cell can run as a spreadsheet formula."""
    for row in itertools.chain([header], rows):
        cells = ("|".join(cell) if isinstance(cell, tuple) else "" if cell is None else str(cell) for cell in row)
        stream.write("\t".join(map(as_text, cells)) + "\n")
