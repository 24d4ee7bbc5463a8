"""JSON with a record for each document: an id and a text, and whatever else is known. It is written as JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, TextIO

from ddirel.data.annotations import Annotations, attempt
from ddirel.data.columns import are_results, choose_columns, count_unused, pass_over_results
from ddirel.data.document import QUALIFIERS, Document, Entity, Mention, Relation, Section, Sentence
from ddirel.data.json_records import json_records
from ddirel.data.sentences import join_parts
from ddirel.data.unused import Unused
from ddirel.formats.builtin import ColumnSettings
from ontoembed import InputError
from ontoembed.io.input_file import InputFile

_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_UNRELATED = ', "relations": []}\n'
"""How `write` ends the line of a document without relations."""
_TEXT_FIELDS = ("source", "subject", "url", "licence")
_FIELDS = {*_TEXT_FIELDS, "aliases", "sections", "partial", "complete", "sentences", "mentions", "relations"}
_CHOICES = {"precipitant": ("head", "tail"), "change": ("increase", "decrease")}


def recognises(file: InputFile) -> bool:
    return file.suffix in (".jsonl", ".ndjson") or re.match(r'\s*(?:\[\s*)?\{\s*"', file.head) is not None


def read(file: InputFile, settings: ColumnSettings) -> Iterator[Document | InputError | Unused]:
    return _read(file, settings, None)


def read_related(file: InputFile, settings: ColumnSettings) -> Iterator[Document | InputError | Unused]:
    return _read(file, settings, _UNRELATED)


def _read(file: InputFile, settings: ColumnSettings, left_out: str | None) -> Iterator[Document | InputError | Unused]:
    unused, stem = Unused(), file.stem
    for number, place, record in json_records(file, left_out):
        if isinstance(record, InputError):
            yield record
        elif number == 1 and isinstance(record, dict) and are_results(record) and not settings.text_column:
            yield pass_over_results(file)
            return
        else:
            yield attempt(place, _document, place, record, f"{stem}:{number}", settings, unused)
    yield unused


def _document(place: str, record: Any, default_id: str, settings: ColumnSettings, unused: Unused) -> Document:
    if not isinstance(record, dict):
        raise InputError(f"{place} is not a JSON object. Write one object for each document.")
    columns = choose_columns(place, record, settings.text_column, settings.id_column)
    count_unused(record, [name for name in columns.others if name not in _FIELDS], unused)
    id = default_id if record.get(columns.id) is None else str(record[columns.id])
    parts = [record[name] for name in columns.texts if record[name]]
    text = " ".join(parts)
    (id + text).encode()  # JSON can hold half a surrogate pair, which nothing downstream can
    sentences = tuple(
        Sentence(str(sentence["id"]), int(sentence["start"]), int(sentence["end"]), bool(sentence.get("given", True)))
        for sentence in record.get("sentences") or ()
    )
    sections = tuple(
        Section(str(section["title"]), int(section["start"]), int(section["end"]))
        for section in record.get("sections") or ()
    )
    _check_order(place, "sentences", sentences, text)
    _check_order(place, "sections", sections, text)
    if not (sentences or record.get("mentions")):
        sentences = join_parts(id, parts).sentences
    annotated = _annotations(place, record, text, unused)
    return Document(
        id,
        text,
        sentences,
        annotated.mentions,
        annotated.relations,
        source=str(record.get("source") or ""),
        subject=" and ".join(_strings(record.get("subject"))),
        aliases=_strings(record.get("aliases")),
        sections=sections,
        url=str(record.get("url") or ""),
        licence=str(record.get("licence") or ""),
        partial=_flag(record, "partial"),
        complete=_strings(record.get("complete")),
    )


def _check_order(place: str, what: str, stretches: Iterable[Sentence | Section], text: str) -> None:
    limits = [0, *(offset for stretch in stretches for offset in (stretch.start, stretch.end)), len(text)]
    if limits != sorted(limits):
        raise InputError(f"{place}: the {what} overlap or leave the text. Correct their offsets.")


def _strings(value: Any) -> tuple[str, ...]:
    if not value:
        return ()
    return (value,) if isinstance(value, str) else tuple(map(str, value))


def _flag(record: dict[str, Any], name: str) -> bool:
    value = record.get(name)
    if value not in (None, True, False):
        raise ValueError(f"{name} is {value!r}, not true or false")
    return bool(value)


def _annotations(place: str, record: dict[str, Any], text: str, unused: Unused) -> Document:
    annotations = Annotations(text, unused)
    numbered = enumerate(record.get("mentions") or (), 1)
    with_ids = [(str(mention.get("id", f"T{number}")), mention) for number, mention in numbered]
    for id, mention in with_ids:
        _add_mention(annotations, place, id, mention)
    for id, mention in with_ids:
        if mention.get("examples"):
            examples = tuple(annotations.mentions[name] for name in mention["examples"])
            annotations.mentions[id] = replace(annotations.mentions[id], examples=examples)
    for number, relation in enumerate(record.get("relations") or (), 1):
        _add_relation(annotations, place, str(relation.get("id", f"R{number}")), relation)
    return annotations.document(
        "", has_mentions=record.get("mentions") is not None, has_relations=record.get("relations") is not None
    )


def _add_mention(annotations: Annotations, place: str, id: str, record: dict[str, Any]) -> None:
    spans = [(int(start), int(end)) for start, end in record.get("spans") or [(record["start"], record["end"])]]
    type, concepts, labels = str(record["type"]), _strings(record.get("concepts")), _strings(record.get("labels"))
    if not _flag(record, "implied"):
        annotations.mention(place, id, type, spans, record.get("text"), concepts, labels)
    elif all(0 <= start <= end <= len(annotations.text) for start, end in spans):
        annotations.add(place, Mention(id, tuple(spans), type, str(record["text"]), concepts, labels, implied=True))
    else:
        raise InputError(f"{place}: the offsets of {id} leave the text. Correct them.")


def _add_relation(annotations: Annotations, place: str, id: str, record: dict[str, Any]) -> None:
    type, head, tail = str(record["type"]), record["head"], record["tail"]
    fields: dict[str, Any] = {"symmetric": _flag(record, "symmetric"), "negated": _flag(record, "negated")}
    for name, choices in _CHOICES.items():
        fields[name] = record.get(name)
        if fields[name] not in (None, *choices):
            raise InputError(f"{place}: the {name} of {id} is {fields[name]!r}. Write {', '.join(choices)} or null.")
    if record.get("size") is not None:
        fields["size"] = str(record["size"])
    if record.get("probability") is not None:
        fields["probability"] = float(record["probability"])
    if record.get("evidence"):
        first, second = (annotations.mentions[name] for name in record["evidence"])
        fields["evidence"] = first, second
    if isinstance(head, dict):
        annotations.concept_relation(id, type, str(head["concept"]), str(tail["concept"]), **fields)
    else:
        annotations.relation(place, id, type, str(head), str(tail), **fields)


def write(documents: Iterable[Document], stream: TextIO) -> None:
    for document in documents:
        record: dict[str, Any] = {"id": document.id, "source": document.source, "text": document.text}
        for name in ("subject", "aliases", "url", "licence", "partial", "complete"):
            if value := getattr(document, name):
                record[name] = value
        if document.sections:
            record["sections"] = [{"title": s.title, "start": s.start, "end": s.end} for s in document.sections]
        record["sentences"] = [
            {"id": s.id, "start": s.start, "end": s.end, "given": s.given} for s in document.sentences
        ]
        record["mentions"] = document.mentions and [_mention_record(mention) for mention in document.mentions]
        record["relations"] = document.relations and [_relation_record(relation) for relation in document.relations]
        stream.write(_to_json(record) + "\n")


def _mention_record(mention: Mention) -> dict[str, Any]:
    record: dict[str, Any] = {
        "id": mention.id,
        "spans": mention.spans,
        "type": mention.type,
        "text": mention.text,
        "concepts": mention.concepts,
    }
    if mention.labels:
        record["labels"] = mention.labels
    if mention.implied:
        record["implied"] = True
    if mention.examples:
        record["examples"] = [example.id for example in mention.examples]
    return record


def _relation_record(relation: Relation) -> dict[str, Any]:
    head, tail = ({"concept": end.id} if isinstance(end, Entity) else end.id for end in (relation.head, relation.tail))
    record: dict[str, Any] = {"id": relation.id, "type": relation.type, "head": head, "tail": tail}
    if relation.probability is not None:
        record["probability"] = round(relation.probability, 4)
    if relation.evidence:
        record["evidence"] = [mention.id for mention in relation.evidence]
    for name in ("symmetric", *QUALIFIERS, "size"):
        if value := getattr(relation, name):
            record[name] = value
    return record
