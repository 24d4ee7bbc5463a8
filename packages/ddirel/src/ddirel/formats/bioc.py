"""BioC XML. In the layout of MADE, the text is in a file of its own."""

import re
from collections.abc import Iterable, Iterator
from typing import TextIO
from xml.etree import ElementTree
from xml.etree.ElementTree import SubElement

from ddirel.data.annotations import Annotations, attempt, concept_ids, xml_safe
from ddirel.data.document import Document, Entity
from ddirel.data.sentences import with_sentences
from ddirel.formats.file import Element, File
from ontoembed import InputError

_CONCEPT_KEYS = ("identifier", "mesh", "concept_id", "cui", "ncbi gene")
_NOT_ARGUMENTS = ("type", "relation", "novel", "score", "probability")
_LONGEST_GAP = 1_000_000


def recognises(file: File) -> bool:
    return file.root == "collection" or _annotations_of(file) is not None


def _annotations_of(text: File) -> File | None:
    """The BioC file that goes with a bare text: beside it, or in `annotations` as MADE has it."""
    if text.root or text.suffix not in ("", ".txt"):
        return None
    name = f"{text.stem}.bioc.xml"
    return text.beside(name) or text.beside(name, "annotations")


def read(file: File, settings: object) -> Iterator[Document | InputError]:
    if annotations := _annotations_of(file):
        if file.named:  # in a folder, the two files are one document
            yield from read(annotations, settings)
        return
    for element in file.elements("document"):
        yield attempt(f"{file}, document {element.findtext('id')}", _document, file, element)


def _infons(element: Element) -> dict[str, str]:
    return {infon.attrib["key"].lower(): (infon.text or "").strip() for infon in element.findall("infon")}


def _document(file: File, element: Element) -> Document:
    id = (element.findtext("id") or file.stem).strip()
    place = f"{file}, document {id}"
    text, breaks = _text(file, place, element)
    found = Annotations(text)
    for number, annotation in enumerate(element.iter("annotation")):
        infons = _infons(annotation)
        if infons.get("compositerole") == "IndividualMention":
            continue  # a part of a composite mention, which has the ids of all its parts
        extents = [(int(at.attrib["offset"]), int(at.attrib["length"])) for at in annotation.findall("location")]
        spans = [(offset, offset + length) for offset, length in extents]
        concepts = concept_ids(next((infons[key] for key in _CONCEPT_KEYS if key in infons), None))
        name = annotation.get("id", f"A{number}")
        found.mention(place, name, infons["type"], spans, annotation.findtext("text") or None, concepts)
    for number, relation in enumerate(element.iter("relation")):
        _add_relation(found, place, relation.get("id", f"R{number}"), relation)
    state = _infons(element).get("annotated", "relations" if found.mentions else "nothing")
    document = found.document(id, has_mentions=state != "nothing", has_relations=state == "relations")
    return with_sentences(document, breaks)


def _text(file: File, place: str, element: Element) -> tuple[str, list[int]]:
    """The whole text, and where its passages start."""
    pieces, starts, end = [], [], 0
    for piece in element.iter("passage", "sentence"):
        if content := piece.findtext("text"):
            starts.append(int(piece.findtext("offset", "0")))
            if not end <= starts[-1] <= end + _LONGEST_GAP:
                raise InputError(
                    f"{place}: a passage has offset {starts[-1]}, after one that ends at {end}. Correct it."
                )
            pieces.append(" " * (starts[-1] - end) + content)
            end = starts[-1] + len(content)
    if pieces or element.find(".//annotation") is None:
        return "".join(pieces), starts
    name = file.stem.removesuffix(".bioc")
    for separate in (file.beside(name), file.beside(f"{name}.txt"), file.beside(name, "corpus")):
        if separate:
            return separate.content(), []
    raise InputError(f"{place} has annotations but no text. Put the text beside it, as {name} or {name}.txt.")


def _add_relation(found: Annotations, place: str, id: str, relation: Element) -> None:
    infons, nodes = _infons(relation), relation.findall("node")
    type = infons.get("relation") or infons["type"]
    concepts = [value for key, value in infons.items() if key not in _NOT_ARGUMENTS]
    probability = float(infons["probability"]) if "probability" in infons else None
    if len(nodes) == 2:
        if re.search(r"2$|^tail$", nodes[0].get("role", "")):
            nodes.reverse()
        found.relation(place, id, type, *(node.attrib["refid"] for node in nodes), probability=probability)
    elif not nodes and len(concepts) == 2:
        found.concept_relation(id, type, *concepts, probability=probability)
    else:
        raise InputError(f"{place}: the relation {id} does not have two arguments. Split it into pairs.")


def write(documents: Iterable[Document], stream: TextIO) -> None:
    stream.write('<?xml version="1.0" encoding="UTF-8"?>\n<collection><source>ddirel</source><date/><key/>\n')
    for document in documents:
        # A bare carriage return would be read back as a line feed, and offsets would shift.
        stream.write(ElementTree.tostring(_element(document), "unicode").replace("\r", "&#13;") + "\n")
    stream.write("</collection>\n")


def _element(document: Document) -> Element:
    def add(parent: Element, tag: str, text: str, **attributes: str) -> None:
        SubElement(parent, tag, attributes).text = xml_safe(text)

    root = ElementTree.Element("document")
    add(root, "id", document.id)
    state = "nothing" if document.mentions is None else "mentions" if document.relations is None else "relations"
    add(root, "infon", state, key="annotated")
    passage = SubElement(root, "passage")
    add(passage, "offset", "0")
    add(passage, "text", document.text)
    for mention in document.mentions or ():
        annotation = SubElement(passage, "annotation", id=mention.id)
        add(annotation, "infon", mention.type, key="type")
        if mention.concepts:
            add(annotation, "infon", "|".join(mention.concepts), key="identifier")
        for start, end in mention.spans:
            SubElement(annotation, "location", offset=str(start), length=str(end - start))
        add(annotation, "text", mention.text)
    for relation in document.relations or ():
        element = SubElement(root, "relation", id=relation.id)
        add(element, "infon", relation.type, key="type")
        if relation.probability is not None:
            add(element, "infon", f"{relation.probability:.4f}", key="probability")
        for number, argument in enumerate((relation.head, relation.tail), 1):
            if isinstance(argument, Entity):
                add(element, "infon", argument.id, key=f"entity{number}")
            else:
                SubElement(element, "node", refid=argument.id, role=f"annotation {number}")
    return root
