"""The XML of the DDI corpus 2013, and the submission format of its challenge."""

import itertools
import logging
from collections.abc import Iterable, Iterator
from typing import TextIO
from xml.etree import ElementTree
from xml.etree.ElementTree import SubElement

from ddirel.data.annotations import Annotations, attempt, xml_safe
from ddirel.data.document import Document, Mention, Sentence
from ddirel.formats.file import Element, File
from ontoembed import InputError

log = logging.getLogger(__name__)


def recognises(file: File) -> bool:
    return file.root in ("document", "corpus")


def read(file: File, settings: object) -> Iterator[Document | InputError]:
    for element in file.elements("document"):
        yield attempt(str(file), _document, file, element)


def _document(file: File, element: Element) -> Document:
    found = Annotations(" ".join(sentence.attrib["text"] for sentence in element.iter("sentence")))
    sentences, start = [], 0
    for sentence in element.iter("sentence"):
        sentences.append(Sentence(sentence.attrib["id"], start, start + len(sentence.attrib["text"])))
        for entity in sentence.iter("entity"):
            ranges = [part.split("-") for part in entity.attrib["charOffset"].split(";")]
            spans = [(start + int(first), start + int(last) + 1) for first, last in ranges]  # ends are inclusive
            found.mention(str(file), entity.attrib["id"], entity.attrib["type"], spans, entity.get("text"))
        start = sentences[-1].end + 1
    pairs = [pair.attrib for pair in element.iter("pair")]
    for pair in pairs:
        if pair.get("ddi", "false").lower() not in ("true", "false"):
            raise InputError(f"{file}: {pair['id']} has ddi={pair['ddi']!r}. Write true or false.")
        if pair.get("ddi", "").lower() == "true":
            if "type" in pair:
                found.relation(str(file), pair["id"], pair["type"], pair["e1"], pair["e2"])
            else:
                log.warning(f"{file}: the interaction {pair['id']} has no type, and is left out.")
    # Unanswered pairs, or none where there could be some, mean that nobody has looked for relations.
    possible = any(len(sentence.findall("entity")) > 1 for sentence in element.iter("sentence"))
    answered = all("ddi" in pair for pair in pairs) if pairs else not possible
    return found.document(element.get("id", file.stem), sentences, has_relations=answered)


def _pairs(document: Document) -> Iterator[tuple[Sentence, Mention, Mention, str | None]]:
    """Each relation, and with the type None each other pair within a sentence."""
    related = set()
    for relation in document.relations or ():
        if anchors := relation.anchors:
            related.add(frozenset(anchors))
            yield document.sentence_at(anchors[0].start), *anchors, relation.type
    for sentence, mentions in itertools.groupby(document.mentions or (), lambda m: document.sentence_at(m.start)):
        for pair in itertools.combinations(mentions, 2):
            if frozenset(pair) not in related:
                yield sentence, *pair, None


def files(document: Document) -> dict[str, str]:
    root = ElementTree.Element("document", id=document.id)
    elements = {
        sentence: SubElement(
            root, "sentence", id=sentence.id, text=xml_safe(document.text[sentence.start : sentence.end])
        )
        for sentence in document.sentences
    }
    for mention in document.mentions or ():
        sentence = document.sentence_at(mention.start)
        offsets = ";".join(f"{start - sentence.start}-{end - sentence.start - 1}" for start, end in mention.spans)
        SubElement(
            elements[sentence],
            "entity",
            id=mention.id,
            charOffset=offsets,
            type=mention.type,
            text=xml_safe(mention.text),
        )
    for number, (sentence, head, tail, type) in enumerate(_pairs(document)):
        pair = SubElement(elements[sentence], "pair", id=f"{sentence.id}.p{number}", e1=head.id, e2=tail.id)
        if document.relations is not None:
            pair.attrib |= {"ddi": "true", "type": type} if type else {"ddi": "false"}
    ElementTree.indent(root)
    return {".xml": ElementTree.tostring(root, "unicode") + "\n"}


def write_semeval(documents: Iterable[Document], stream: TextIO) -> None:
    for document in documents:
        for sentence, head, tail, type in _pairs(document):
            stream.write(f"{sentence.id}|{head.id}|{tail.id}|{int(bool(type))}|{(type or 'null').lower()}\n")
