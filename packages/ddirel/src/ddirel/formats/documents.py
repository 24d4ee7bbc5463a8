"""JSON Lines with a document a line: an id and a text, and whatever else is known."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, TextIO

from ddirel.data.annotations import Annotations, attempt
from ddirel.data.document import Document, Entity, Relation, Sentence
from ddirel.formats.builtin import ColumnSettings
from ddirel.formats.columns import choose_columns, joined
from ddirel.formats.file import File
from ontoembed import InputError

to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_UNRELATED = ', "relations": []}\n'


def recognises(file: File) -> bool:
    return file.suffix in (".jsonl", ".ndjson") or re.match(r'\s*\{\s*"', file.head) is not None


def read(file: File, settings: ColumnSettings, related: bool = False) -> Iterator[Document | InputError]:
    """With `related`, the lines that `write` gave to documents without relations are passed over unparsed."""
    with file.text() as stream:
        for number, line in enumerate(stream, 1):
            if not line.isspace() and not (related and line.endswith(_UNRELATED)):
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
    parts = [record[name] for name in text_fields]
    plain = joined(id, parts, split=not (record.get("sentences") or record.get("mentions")))
    (id + plain.text).encode()  # JSON can hold half a surrogate pair, which nothing downstream can
    found = Annotations(plain.text)
    for number, mention in enumerate(record.get("mentions") or (), 1):
        spans = [(int(a), int(b)) for a, b in mention.get("spans") or [(mention["start"], mention["end"])]]
        concepts = mention.get("concepts") or ()
        concepts = [concepts] if isinstance(concepts, str) else map(str, concepts)
        found.mention(
            place, str(mention.get("id", f"T{number}")), str(mention["type"]), spans, mention.get("text"), concepts
        )
    for number, relation in enumerate(record.get("relations") or (), 1):
        _add_relation(found, place, str(relation.get("id", f"R{number}")), relation)
    sentences = [
        Sentence(str(s["id"]), int(s["start"]), int(s["end"]), bool(s.get("given", True)))
        for s in record.get("sentences") or ()
    ]
    limits = [0, *(offset for sentence in sentences for offset in (sentence.start, sentence.end)), len(plain.text)]
    if limits != sorted(limits):
        raise InputError(f"{place}: the sentences overlap or leave the text. Correct their offsets.")
    document = found.document(
        id,
        sentences or plain.sentences,
        has_mentions=record.get("mentions") is not None,
        has_relations=record.get("relations") is not None,
    )
    return replace(document, source=str(record.get("source") or ""))


def _add_relation(found: Annotations, place: str, id: str, record: dict[str, Any]) -> None:
    type, head, tail = str(record["type"]), record["head"], record["tail"]
    predicted: dict[str, Any] = {"symmetric": bool(record.get("symmetric"))}
    if record.get("probability") is not None:
        predicted["probability"] = float(record["probability"])
    if record.get("evidence"):
        first, second = (found.mentions[name] for name in record["evidence"])
        predicted["evidence"] = first, second
    if isinstance(head, dict):
        found.concept_relation(id, type, str(head["concept"]), str(tail["concept"]), **predicted)
    else:
        found.relation(place, id, type, str(head), str(tail), **predicted)


def write(documents: Iterable[Document], stream: TextIO) -> None:
    for document in documents:
        record = {
            "id": document.id,
            "source": document.source,
            "text": document.text,
            "sentences": [{"id": s.id, "start": s.start, "end": s.end, "given": s.given} for s in document.sentences],
            "mentions": document.mentions
            and [
                {"id": m.id, "spans": m.spans, "type": m.type, "text": m.text, "concepts": m.concepts}
                for m in document.mentions
            ],
            "relations": document.relations and [_relation(relation) for relation in document.relations],
        }
        stream.write(to_json(record) + "\n")


def _relation(relation: Relation) -> dict[str, Any]:
    head, tail = ({"concept": x.id} if isinstance(x, Entity) else x.id for x in (relation.head, relation.tail))
    record: dict[str, Any] = {"id": relation.id, "type": relation.type, "head": head, "tail": tail}
    if relation.probability is not None:
        record["probability"] = round(relation.probability, 4)
    if relation.evidence:
        record["evidence"] = [mention.id for mention in relation.evidence]
    return record | {"symmetric": True} if relation.symmetric else record
