"""BioC JSON, as BioRED and PubTator 3 publish it. It says the same as BioC XML, and is read by the same rules."""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from ddirel.data.annotations import attempt
from ddirel.data.document import Document
from ddirel.data.json_records import json_items
from ddirel.data.unused import Unused
from ddirel.formats.bioc import build_document
from ontoembed import InputError
from ontoembed.io.input_file import InputFile

_PASSAGES = re.compile(r'"passages"\s*:\s*\[\s*\{')
_LIST_OF_DOCUMENTS = re.compile(r'"(documents|PubTator3)"\s*:\s*\[')
_LISTS = ("passages", "sentences", "annotations", "relations")


def recognises(file: InputFile) -> bool:
    is_json = file.head.lstrip().startswith(("{", "["))
    return is_json and _PASSAGES.search(file.head) is not None and '"offset"' in file.head


def read(file: InputFile, settings: object) -> Iterator[Document | InputError | Unused]:
    # The documents stand in a collection or alone, and either may stand in an array.
    path = ["item"] if file.head.lstrip().startswith("[") else []
    if collection := _LIST_OF_DOCUMENTS.search(file.head):
        path += [collection[1], "item"]
    unused = Unused()
    for number, record in enumerate(json_items(file, ".".join(path)), 1):
        yield attempt(f"{file}, document {number}", _document, file, record, unused)
    yield unused


def _document(file: InputFile, record: dict[str, Any], unused: Unused) -> Document:
    element = _element("document", record)
    SubElement(element, "id").text = str(record.get("id") or record.get("pmid") or "")
    document = build_document(file, element, unused)
    (document.id + document.text).encode()  # JSON can hold half a surrogate pair, which nothing downstream can
    return document


def _element(tag: str, record: dict[str, Any]) -> Element:
    """The element that BioC XML has for this record."""
    element = Element(tag, {"id": str(record["id"])} if "id" in record else {})
    for key, value in (record.get("infons") or {}).items():
        if isinstance(value, dict):  # an end of one of PubTator 3's relations
            value = f"{value.get('type')}|{value.get('identifier')}"
        SubElement(element, "infon", key=key).text = "" if value is None else str(value)
    for field in ("offset", "text"):
        if record.get(field) is not None:
            SubElement(element, field).text = str(record[field])
    for field in ("locations", "nodes"):
        for item in record.get(field) or ():
            SubElement(element, field.removesuffix("s"), {key: str(value) for key, value in item.items()})
    for field in _LISTS:
        element.extend([_element(field.removesuffix("s"), item) for item in record.get(field) or ()])
    return element
