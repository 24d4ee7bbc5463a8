"""JSON Lines with a document a line: an id and a text, and whatever else is known."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from typing import Any, TextIO

from ddirel.document import Document, Entity, Relation, Sentence
from ddirel.formats.annotations import Annotations, attempt
from ddirel.formats.builtin import ColumnSettings
from ddirel.formats.columns import choose_columns, joined
from ddirel.formats.file import File
from ontoembed import InputError


def recognises(file: File) -> bool:
    return file.suffix in (".jsonl", ".ndjson") or re.match(r'\s*\{\s*"', file.head) is not None


def read(file: File, settings: ColumnSettings) -> Iterator[Document | InputError]:
    with file.text() as stream:
        for number, line in enumerate(stream, 1):
            if line.strip():
                place = f"{file}, line {number}"
                yield attempt(place, _document, place, line, f"{file.stem}:{number}", settings)


def _document(place: str, line: str, default_id: str, settings: ColumnSettings) -> Document:
    try:
        record = json.loads(line)
    except ValueError as error:
        raise InputError(f"{place} is not JSON ({error}). Write one whole object on each line.") from error
    if not isinstance(record, dict):
        raise InputError(f"{place} is not a JSON object. Write one object on each line.")
    id_field, text_fields = choose_columns(place, record, settings)
    id = default_id if record.get(id_field) is None else str(record[id_field])
    plain = joined(id, [record[name] for name in text_fields])
    plain.text.encode()  # JSON can hold half a surrogate pair, which nothing downstream can
    found = Annotations(plain.text)
    for number, mention in enumerate(record.get("mentions") or (), 1):
        spans = [(int(a), int(b)) for a, b in mention.get("spans") or [(mention["start"], mention["end"])]]
        concepts = mention.get("concepts") or ()
        concepts = [concepts] if isinstance(concepts, str) else map(str, concepts)
        found.mention(
            place, str(mention.get("id", f"T{number}")), str(mention["type"]), spans, mention.get("text"), concepts
        )
    for number, relation in enumerate(record.get("relations") or (), 1):
        name, type = str(relation.get("id", f"R{number}")), str(relation["type"])
        if isinstance(relation["head"], dict):
            found.concept_relation(name, type, str(relation["head"]["concept"]), str(relation["tail"]["concept"]))
        else:
            found.relation(place, name, type, str(relation["head"]), str(relation["tail"]))
    sentences = [
        Sentence(str(s["id"]), int(s["start"]), int(s["end"]), bool(s.get("given", True)))
        for s in record.get("sentences") or ()
    ]
    limits = [0, *(offset for sentence in sentences for offset in (sentence.start, sentence.end)), len(plain.text)]
    if limits != sorted(limits):
        raise InputError(f"{place}: the sentences overlap or leave the text. Correct their offsets.")
    document = found.document(
        id,
        sentences or (() if found.mentions else plain.sentences),
        has_mentions=record.get("mentions") is not None,
        has_relations=record.get("relations") is not None,
    )
    return replace(document, source=str(record.get("source") or ""))


def write(documents: Iterable[Document], stream: TextIO) -> None:
    for document in documents:
        record = {
            "id": document.id,
            "source": document.source,
            "text": document.text,
            "sentences": [asdict(sentence) for sentence in document.sentences],
            "mentions": document.mentions and [asdict(mention) for mention in document.mentions],
            "relations": document.relations and [_relation(relation) for relation in document.relations],
        }
        stream.write(json.dumps(record, ensure_ascii=False) + "\n")


def _relation(relation: Relation) -> dict[str, Any]:
    head, tail = ({"concept": x.id} if isinstance(x, Entity) else x.id for x in (relation.head, relation.tail))
    record: dict[str, Any] = {"id": relation.id, "type": relation.type, "head": head, "tail": tail}
    return record if relation.probability is None else record | {"probability": round(relation.probability, 4)}
