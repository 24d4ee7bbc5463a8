"""The XML of the DDI corpus 2013."""

import itertools
import re
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import SubElement

from ddirel.data.annotations import Annotations, attempt, xml_safe
from ddirel.data.document import Document, Mention, Sentence
from ddirel.data.unused import Unused
from ontoembed import InputError
from ontoembed.io.input_file import Element, InputFile

_SENTENCE_FIRST = re.compile(r"""<document\b[^>]*>\s*(?:<!--.*?-->\s*)*<sentence\s[^>]*\btext\s*=""", re.DOTALL)
_UNDIRECTED = ("advise", "effect", "int", "mechanism")
"""The corpus lists the drugs of these in the order of the text."""


def recognises(file: InputFile) -> bool:
    return file.root in ("document", "corpus") and _SENTENCE_FIRST.search(file.head) is not None


def read(file: InputFile, settings: object) -> Iterator[Document | InputError | Unused]:
    unused, place = Unused(), str(file)
    for element in file.elements("document"):
        yield attempt(place, _document, place, element, element.get("id", file.stem), unused)
    yield unused


def _document(place: str, element: Element, id: str, unused: Unused) -> Document:
    annotations = Annotations(" ".join(sentence.attrib["text"] for sentence in element.iter("sentence")))
    sentences, start = [], 0
    for sentence in element.iter("sentence"):
        sentences.append(Sentence(sentence.attrib["id"], start, start + len(sentence.attrib["text"])))
        for entity in sentence.iter("entity"):
            ranges = [part.split("-") for part in entity.attrib["charOffset"].split(";")]
            spans = [(start + int(first), start + int(last) + 1) for first, last in ranges]  # ends are inclusive
            annotations.mention(place, entity.attrib["id"], entity.attrib["type"], spans, entity.get("text"))
        start = sentences[-1].end + 1
    pairs = [pair.attrib for pair in element.iter("pair")]
    for pair in pairs:
        answer = pair.get("ddi", "false").lower()
        if answer not in ("true", "false"):
            raise InputError(f"{place}: {pair['id']} has ddi={pair['ddi']!r}. Write true or false.")
        if answer == "true" and "type" not in pair:
            unused["interactions without a type"] += 1
        elif answer == "true":
            symmetric = pair["type"].lower() in _UNDIRECTED
            annotations.relation(place, pair["id"], pair["type"], pair["e1"], pair["e2"], symmetric=symmetric)
    # Unanswered pairs, or none where there could be some, mean that nobody has looked for relations.
    could_have_pairs = any(len(sentence.findall("entity")) > 1 for sentence in element.iter("sentence"))
    answered = all("ddi" in pair for pair in pairs) if pairs else not could_have_pairs
    return annotations.document(id, sentences, has_relations=answered)


def list_pairs(document: Document) -> Iterator[tuple[Sentence, Mention, Mention, str | None]]:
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
        sentence: SubElement(root, "sentence", id=sentence.id, text=document.text[sentence.start : sentence.end])
        for sentence in document.sentences or [Sentence(f"{document.id}.s0", 0, 0)]
    }
    for mention in document.mentions or ():
        sentence = document.sentence_at(mention.start)
        offsets = ";".join(f"{start - sentence.start}-{end - sentence.start - 1}" for start, end in mention.spans)
        attributes = {"id": mention.id, "charOffset": offsets, "type": mention.type, "text": mention.text}
        SubElement(elements[sentence], "entity", attributes)
    for number, (sentence, head, tail, type) in enumerate(list_pairs(document)):
        pair = SubElement(elements[sentence], "pair", id=f"{sentence.id}.p{number}", e1=head.id, e2=tail.id)
        if document.relations is not None:
            pair.attrib |= {"ddi": "true", "type": type} if type else {"ddi": "false"}
    ElementTree.indent(root)
    return {".xml": xml_safe(ElementTree.tostring(root, "unicode")) + "\n"}
