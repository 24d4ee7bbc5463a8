"""Relations as records that stand alone: each with its two ends, its sentence and its source."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from ddirel.data.document import Document, Entity, Mention, Relation

Record = dict[str, Any]

# Characters on either side of the mentions. Without a limit, a text that has no full stops is repeated in each record.
_MOST_CONTEXT = 1000
_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def make_records(documents: Iterable[Document]) -> Iterator[Record]:
    """A record for each relation whose ends are mentioned. Offsets count characters from the document's start."""
    for document in documents:
        if not document.relations:
            continue
        fingerprint = document.fingerprint
        for relation in document.relations:
            if anchors := relation.anchors:
                yield _make_record(document, fingerprint, relation, *anchors)


def _make_record(document: Document, fingerprint: str, relation: Relation, head: Mention, tail: Mention) -> Record:
    # An implied end without words of its own has no place in the text that could widen the passage.
    placed = [mention for mention in (head, tail) if mention.start < mention.end] or [head]
    start, end = document.passage(placed[0], placed[-1])
    start = max(start, min(mention.start for mention in placed) - _MOST_CONTEXT)
    end = min(end, max(mention.end for mention in placed) + _MOST_CONTEXT)
    sections = (section.title for section in document.sections if section.start <= placed[0].start < section.end)
    record = {
        "document": document.id,
        "type": relation.type,
        "probability": None if relation.probability is None else round(relation.probability, 4),
        "head": _describe_end(relation.head, head),
        "tail": _describe_end(relation.tail, tail),
        "symmetric": relation.symmetric,
        "sentence": document.text[start:end],
        "sentence_start": start,
        "precipitant": relation.precipitant,
        "change": relation.change,
        "size": relation.size,
        "section": next(sections, None),
        "url": document.url or None,
        "fingerprint": fingerprint,
    }
    if relation.negated:
        record["negated"] = True
    if isinstance(relation.head, Entity):
        record["between_concepts"] = True
    return record


def _describe_end(argument: Mention | Entity, mention: Mention) -> Record:
    concepts = mention.concepts if isinstance(argument, Mention) else (argument.id,)
    labels = dict(zip(mention.concepts, mention.labels, strict=False))
    end: Record = {
        "id": mention.id,
        "text": mention.text,
        "type": mention.type,
        "concepts": concepts,
        "label": "|".join(labels[concept] for concept in concepts if labels.get(concept)) or None,
        "start": mention.start,
        "end": mention.end,
        "spans": mention.spans,
        "implied": mention.implied,
    }
    if mention.examples:
        end["examples"] = [_describe_end(example, example) for example in mention.examples]
    return end


def write_records(records: Iterable[Record], stream: TextIO) -> None:
    for record in records:
        stream.write(_to_json(record) + "\n")


def write_jsonl(documents: Iterable[Document], stream: TextIO) -> None:
    write_records(make_records(documents), stream)
