"""What the annotation tool doccano exports: JSON Lines with spans, and with or without relations."""

import re
from collections.abc import Iterator
from typing import Any

from ddirel.data.annotations import Annotations, attempt
from ddirel.data.document import Document
from ddirel.data.json_records import json_records
from ontoembed import InputError
from ontoembed.io.input_file import InputFile

_MARK = re.compile(
    r'"start_offset"\s*:|"labels?"\s*:\s*\[\s*\[\s*\d+\s*,\s*\d+\s*,\s*"|"entities"\s*:\s*\[\s*\]\s*,\s*"relations"'
)


def recognises(file: InputFile) -> bool:
    return file.head.lstrip().startswith(("{", "[")) and _MARK.search(file.head) is not None


def read(file: InputFile, settings: object) -> Iterator[Document | InputError]:
    for number, place, record in json_records(file):
        if isinstance(record, InputError):
            yield record
        else:
            yield attempt(place, _document, place, record, f"{file.stem}:{number}")


def _document(place: str, record: dict[str, Any], default_id: str) -> Document:
    annotations = Annotations(record["text"])
    annotations.text.encode()  # JSON can hold half a surrogate pair, which nothing downstream can
    for entity in record.get("entities") or ():
        span = (int(entity["start_offset"]), int(entity["end_offset"]))
        annotations.mention(
            place, f"T{entity.get('id', len(annotations.mentions))}", str(entity["label"]), [span], None
        )
    for number, (start, end, type) in enumerate(record.get("label") or record.get("labels") or (), 1):
        annotations.mention(place, f"T{number}", str(type), [(int(start), int(end))], None)
    for number, relation in enumerate(record.get("relations") or (), 1):
        head, tail = f"T{relation['from_id']}", f"T{relation['to_id']}"
        annotations.relation(place, f"R{number}", str(relation["type"]), head, tail)
    # doccano also exports the texts that nobody has opened yet, with empty lists.
    return annotations.document(
        str(record.get("id", default_id)), has_mentions=bool(annotations.mentions), has_relations="relations" in record
    )
