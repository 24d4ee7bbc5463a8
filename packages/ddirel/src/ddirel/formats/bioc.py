"""BioC XML. In the layout of MADE, the text is in a file of its own."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, TextIO
from xml.etree import ElementTree
from xml.etree.ElementTree import SubElement

from ddirel.data.annotations import Annotations, WrittenMention, attempt, xml_safe
from ddirel.data.concept_ids import is_undirected, join_ids, split_ids
from ddirel.data.document import Document, Entity, Relation
from ddirel.data.offsets import UNITS, count_matches, length_in, recount
from ddirel.data.roles import head_first
from ddirel.data.sentences import with_sentences
from ddirel.data.unused import Unused
from ontoembed import InputError
from ontoembed.io.input_file import Element, InputFile

_CONCEPT_KEYS = ("identifier", "mesh", "concept_id", "cui", "ncbi gene")
_NOT_ARGUMENTS = ("type", "relation", "novel", "score", "probability", "symmetric", "negated")
_NUMBERED_ARGUMENTS = re.compile(r"(?:role|entity|arg)[12]")
_MOST_PADDING = 100
"""How many spaces the gaps between passages may add, for each character of text or of a document's own markup."""
_MARKUP_LENGTH = 100


def recognises(file: InputFile) -> bool:
    return file.root == "collection" or _annotations_of(file) is not None


def companions(file: InputFile) -> list[InputFile]:
    partner = _text_of(file) if file.root else _annotations_of(file)
    return [partner] if partner else []


def _annotations_of(text: InputFile) -> InputFile | None:
    """The BioC file that goes with a bare text: beside it, or in `annotations` as MADE has it.

    In a folder, the BioC file is met itself, and takes the text as its companion.
    """
    if not text.named or text.root or text.suffix not in ("", ".txt"):
        return None
    name = f"{text.stem}.bioc.xml"
    return text.beside(name) or text.beside(name, "annotations")


def _text_of(file: InputFile) -> InputFile | None:
    """The bare text that goes with a BioC file that has none."""
    if re.search(r"</offset>\s*<text>[^<]", file.head):
        return None
    name = file.stem.removesuffix(".bioc")
    texts = (file.beside(name), file.beside(f"{name}.txt"), file.beside(name, "corpus"))
    return next((text for text in texts if text and text.path.name != file.path.name), None)


def read(file: InputFile, settings: object) -> Iterator[Document | InputError | Unused]:
    file, unused = _annotations_of(file) or file, Unused()
    for element in file.elements("document"):
        yield attempt(f"{file}, document {element.findtext('id')}", build_document, file, element, unused)
    yield unused


def build_document(file: InputFile, element: Element, unused: Unused) -> Document:
    """The document of a BioC `document` element."""
    id = (element.findtext("id") or file.stem).strip()
    place = f"{file}, document {id}"
    relations = [(relation, _infons(relation)) for relation in element.iter("relation")]
    related = {value for _, infons in relations for value in infons.values()}
    mentions = list(_mentions(place, element, related))
    text, breaks = _text(file, place, element, mentions)
    annotations = Annotations(text, unused)
    annotations.add_all(mentions)
    for number, (relation, infons) in enumerate(relations):
        _add_relation(annotations, place, relation.get("id", f"R{number}"), infons, relation.findall("node"))
    extent = _infons(element).get("annotated", "relations" if mentions else "nothing")
    document = annotations.document(id, has_mentions=extent != "nothing", has_relations=extent == "relations")
    return with_sentences(document, breaks)


def _infons(element: Element) -> dict[str, str]:
    return {infon.attrib["key"].lower(): (infon.text or "").strip() for infon in element.findall("infon")}


def _mentions(place: str, element: Element, related: set[str]) -> Iterator[WrittenMention]:
    for number, annotation in enumerate(element.iter("annotation")):
        infons = _infons(annotation)
        if infons.get("compositerole") == "IndividualMention":
            continue  # a part of a composite mention, which has the ids of all its parts
        extents = [(int(at.attrib["offset"]), int(at.attrib["length"])) for at in annotation.findall("location")]
        spans = [(offset, offset + length) for offset, length in extents]
        concepts = split_ids(next((infons[key] for key in _CONCEPT_KEYS if key in infons), None), related)
        written = annotation.findtext("text") or None
        yield WrittenMention(place, annotation.get("id", f"A{number}"), infons["type"], spans, written, concepts)


def _text(file: InputFile, place: str, element: Element, mentions: list[WrittenMention]) -> tuple[str, list[int]]:
    """The whole text, and where its passages start."""
    passages = [
        (int(passage.findtext("offset", "0")), text)
        for whole in element.findall("passage")
        for passage in (whole, *whole.findall("sentence"))
        if (text := passage.findtext("text"))
    ]
    if mentions and not passages:
        if separate := _text_of(file):
            return separate.content(), []
        name = file.stem.removesuffix(".bioc")
        raise InputError(f"{place} has annotations but no text. Put the text beside it, as {name} or {name}.txt.")
    layout = _lay_out(passages, UNITS[0])
    if layout is None:
        raise InputError(f"{place}: by their offsets, its passages overlap or lie very far apart. Correct those.")
    if len(passages) == 1 or layout[0].isascii():
        return layout
    # The gaps between the passages depend on what the offsets count, which only the mentions show.
    layouts = filter(None, (_lay_out(passages, unit) for unit in UNITS))
    spans, written = [mention.spans for mention in mentions], [mention.written for mention in mentions]
    return max(layouts, key=lambda layout: count_matches(layout[0], recount(layout[0], spans, written), written))


def _lay_out(passages: list[tuple[int, str]], unit: str) -> tuple[str, list[int]] | None:
    """The passages with spaces up to each one's offset, and their starts in characters. None if that cannot be."""
    allowed = _MOST_PADDING * (_MARKUP_LENGTH + sum(len(text) for _, text in passages))
    pieces, starts, end_in_units, end = [], [], 0, 0
    for offset, text in passages:
        gap = offset - end_in_units
        if not 0 <= gap <= allowed:
            return None
        allowed -= gap
        pieces.append(" " * gap + text)
        starts.append(end + gap)
        end, end_in_units = end + gap + len(text), offset + length_in(unit, text)
    return "".join(pieces), starts


def _add_relation(annotations: Annotations, place: str, id: str, infons: dict[str, str], nodes: list[Element]) -> None:
    type = infons.get("relation") or infons["type"]
    fields: dict[str, Any] = {"negated": infons.get("negated", "").lower() == "true"}
    fields["symmetric"] = infons.get("symmetric", "").lower() == "true"
    if "probability" in infons:
        fields["probability"] = float(infons["probability"])
    numbered = sorted(key for key in infons if _NUMBERED_ARGUMENTS.fullmatch(key))
    keys = numbered or [key for key in infons if key not in _NOT_ARGUMENTS]
    if len(nodes) == 2 and len(numbered) != 2:
        first, second = ((node.get("role", ""), node.attrib["refid"]) for node in nodes)
        head, tail = head_first(first, second) or (first, second)
        annotations.relation(place, id, type, head[1], tail[1], **fields)
    elif len(keys) == 2 and (numbered or not nodes):  # PubTator 3 adds a node that points to no annotation
        fields["symmetric"] |= is_undirected(type)
        annotations.concept_relation(id, type, infons[keys[0]], infons[keys[1]], **fields)
    else:
        raise InputError(f"{place}: the relation {id} does not have two arguments. Split it into pairs.")


def write(documents: Iterable[Document], stream: TextIO) -> None:
    stream.write('<?xml version="1.0" encoding="UTF-8"?>\n<collection><source>ddirel</source><date/><key/>\n')
    for document in documents:
        # A bare carriage return would be read back as a line feed, and offsets would shift.
        stream.write(xml_safe(ElementTree.tostring(_element(document), "unicode")).replace("\r", "&#13;") + "\n")
    stream.write("</collection>\n")


def _element(document: Document) -> Element:
    root = ElementTree.Element("document")
    SubElement(root, "id").text = document.id
    extent = "nothing" if document.mentions is None else "mentions" if document.relations is None else "relations"
    SubElement(root, "infon", key="annotated").text = extent
    passage = SubElement(root, "passage")
    SubElement(passage, "offset").text = "0"
    SubElement(passage, "text").text = document.text
    for mention in document.mentions or ():
        annotation = SubElement(passage, "annotation", id=mention.id)
        SubElement(annotation, "infon", key="type").text = mention.type
        if mention.concepts:
            SubElement(annotation, "infon", key="identifier").text = join_ids(mention.concepts)
        for start, end in mention.spans:
            SubElement(annotation, "location", offset=str(start), length=str(end - start))
        SubElement(annotation, "text").text = mention.text
    root.extend([_relation_element(relation) for relation in document.relations or ()])
    return root


def _relation_element(relation: Relation) -> Element:
    element = ElementTree.Element("relation", id=relation.id)
    SubElement(element, "infon", key="type").text = relation.type
    if relation.probability is not None:
        SubElement(element, "infon", key="probability").text = f"{relation.probability:.4f}"
    if relation.symmetric:
        SubElement(element, "infon", key="symmetric").text = "true"
    if relation.negated:
        SubElement(element, "infon", key="negated").text = "true"
    for number, argument in enumerate((relation.head, relation.tail), 1):
        if isinstance(argument, Entity):
            SubElement(element, "infon", key=f"entity{number}").text = argument.id
        else:
            SubElement(element, "node", refid=argument.id, role=f"annotation {number}")
    return element
