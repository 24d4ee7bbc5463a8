"""Drug labels as openFDA's JSON: an answer of its API, one of its downloads, or their records alone."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ddirel.data.annotations import attempt
from ddirel.data.document import Document
from ddirel.data.fulltext.drug_labels import label_names, label_url
from ddirel.data.fulltext.outline import Outline
from ddirel.data.json_records import json_items, json_records
from ddirel.data.unused import Unused
from ontoembed import InputError
from ontoembed.io.input_file import Element, InputFile

_LABEL_FIELD = re.compile(
    r'"(?:spl_product_data_elements|indications_and_usage|dosage_and_administration|drug_interactions'
    r'|package_label_principal_display_panel|adverse_reactions|inactive_ingredient)"\s*:\s*\[\s*"'
)
_ENVELOPE = re.compile(r'\s*\{\s*"(?:meta|results)"')
_NOT_READ = ("spl_product_data_elements", "spl_indexing_data_elements", "package_label_principal_display_panel")
_SHORTEST_SUBSECTION = 80
"""In characters. A shorter text may be in another section by chance."""


def recognises(file: InputFile) -> bool:
    return file.head.lstrip().startswith(("{", "[")) and _LABEL_FIELD.search(file.head) is not None


def read(file: InputFile, settings: object) -> Iterator[Document | InputError | Unused]:
    if _ENVELOPE.match(file.head):
        records = json_items(file, "results.item")
    else:
        records = (record for _, _, record in json_records(file))
    unused = Unused()
    for number, record in enumerate(records, 1):
        if isinstance(record, InputError):
            yield record
        else:
            yield attempt(f"{file}, label {number}", _document, record, f"{file.stem}:{number}", unused)
    yield unused


def _document(label: dict[str, Any], default_id: str, unused: Unused) -> Document:
    sections = [
        (field, " ".join(text.split()))
        for field, texts in label.items()
        if isinstance(texts, list) and not field.endswith("_table") and field not in _NOT_READ
        for text in texts
    ]
    long_texts = [text for _, text in sections if len(text) >= _SHORTEST_SUBSECTION]
    outline = Outline()
    for field, text in sections:
        # openFDA gives a subsection, such as the pharmacokinetics, both alone and within its section.
        for inner in long_texts:
            if len(inner) < len(text):
                text = text.replace(inner, " ")
        with outline.section(field.replace("_", " ").upper(), heading=False):
            _add_text(outline, text, label.get(f"{field}_table", ()))
    names = label.get("openfda") or {}
    brand, generic = ((names.get(field) or [""])[0] for field in ("brand_name", "generic_name"))
    subject, aliases = label_names(brand, generic)
    if not subject:
        unused["what labels only imply of their drug, as their field openfda does not name it"] += 1
    set_id = label.get("set_id", "")
    return replace(outline.document(set_id or default_id), subject=subject, aliases=aliases, url=label_url(set_id))


def _add_text(outline: Outline, text: str, tables: list[str]) -> None:
    """Add a section's text, in which the words of its tables stand in a row. Each table takes the place of those."""
    positions = [position for position, character in enumerate(text) if character != " "]
    letters = text.replace(" ", "")
    placed = []
    for table in map(_parse_table, tables):
        words = "".join("".join(table.itertext()).split())
        if words and (start := letters.find(words)) >= 0:
            placed.append((positions[start], positions[start + len(words) - 1] + 1, table))
    done = 0
    for start, end, table in sorted(placed, key=lambda place: place[0]):
        if start >= done:
            outline.add_paragraph(text[done:start])
            outline.add_table(table)
            done = end
    outline.add_paragraph(text[done:])


def _parse_table(markup: str) -> Element:
    from lxml import etree

    try:
        return etree.fromstring(markup, etree.XMLParser(resolve_entities="internal", remove_comments=True))
    except etree.XMLSyntaxError:
        return etree.Element("table")  # its words are still read, as the section's text has them
