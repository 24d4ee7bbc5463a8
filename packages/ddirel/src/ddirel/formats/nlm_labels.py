"""The XML of NLM's corpus of drug labels (Stan, Demner-Fushman and others, 2014)."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from ddirel.data.annotations import attempt
from ddirel.data.document import Document, Mention, Relation, Sentence
from ddirel.data.unused import Unused
from ontoembed import InputError
from ontoembed.io.input_file import Element, InputFile

_SUBSTANCES = ("Drug", "Drug_Class", "Substance")
_CHANGES: dict[str, Literal["increase", "decrease"]] = {
    "Increase_Interaction": "increase",
    "Decrease_Interaction": "decrease",
}
_UNSPECIFIC = "Specific_Interaction"


def recognises(file: InputFile) -> bool:
    return file.root == "document" and "<labelDrug" in file.head


def companions(file: InputFile) -> list[InputFile]:
    """The label's plain text, which repeats the sentences."""
    return list(filter(None, [file.beside(f"{file.stem}.txt")]))


def read(file: InputFile, settings: object) -> Iterator[Document | InputError | Unused]:
    unused = Unused()
    for element in file.elements("document"):
        yield attempt(str(file), _document, file, element, unused)
    yield unused


def _document(file: InputFile, root: Element, unused: Unused) -> Document:
    names = [element.get("name") for tag in ("labelDrug", "generic") for element in root.iter(tag)]
    subject, *aliases = [name for name in names if name and name != "Missing"] or [file.stem]
    text, sentences, mentions, relations = "", list[Sentence](), list[Mention](), list[Relation]()
    for element in root.findall("sentence"):
        words = element.attrib["text"]
        sentence = Sentence(f"s{len(sentences) + 1}", len(text), len(text) + len(words))
        # The entities of a sentence without an interaction were found by a program, and are mostly not drugs.
        entities = [entity for entity in element.findall("entity") if entity.get("type") in _SUBSTANCES]
        by_id = {entity.attrib["id"]: _mention(entity, words, sentence) for entity in entities}
        unused.update("entities that lie outside their sentence" for mention in by_id.values() if mention is None)
        implied = Mention(f"{sentence.id}.subject", ((len(text), len(text)),), "Drug", subject, implied=True)
        stated = list(_relations(element, by_id, implied))
        mentions += dict.fromkeys(filter(None, by_id.values()))
        mentions += [implied] if any(implied in (r.head, r.tail) for r in stated) else []
        relations += stated
        sentences.append(sentence)
        text += f"{words}\n"
    numbered = tuple(replace(relation, id=f"R{number}") for number, relation in enumerate(relations, 1))
    id = root.get("setID") or file.stem
    return Document(id, text, tuple(sentences), tuple(mentions), numbered, subject=subject, aliases=tuple(aliases))


def _mention(entity: Element, words: str, sentence: Sentence) -> Mention | None:
    """Offsets often miss by a few characters, so the nearest place with the entity's text wins."""
    spans = sorted((int(start), int(end)) for start, end in re.findall(r"(\d+):(\d+)", entity.attrib["charOffset"]))
    if not spans:
        return None
    places = [match.span() for match in re.finditer(re.escape(entity.attrib["text"].strip()), words)]
    if len(spans) == 1 and places:
        wanted = spans[0][0]
        spans = [min(places, key=lambda place: abs(place[0] - wanted))]
    if not all(start < end <= len(words) for start, end in spans):
        return None
    in_document = tuple((sentence.start + start, sentence.start + end) for start, end in spans)
    id = "T" + "+".join(f"{start}-{end}" for start, end in in_document)
    return Mention(id, in_document, entity.attrib["type"], " ".join(words[start:end] for start, end in spans))


def _relations(sentence: Element, mentions: dict[str, Mention | None], implied: Mention) -> Iterator[Relation]:
    """One relation for each pair. An end that lies in no entity of the sentence is the label's drug."""
    entity_ids = {entity.get("id") for entity in sentence.findall("entity")}
    pairs: dict[frozenset[Mention], Relation] = {}
    for pair in sentence.iter("pair"):
        ids = pair.get("e1"), pair.get("e2")
        head, tail = (mentions.get(id) if id in entity_ids else implied for id in ids)
        if pair.get("ddi") != "true" or head is None or tail is None or head == tail:
            continue
        label = pair.get("type") or _label_of_trigger(sentence, ids)
        relation = Relation(
            "", label, head, tail, symmetric=True, precipitant=_precipitant(sentence, ids), change=_CHANGES.get(label)
        )
        ends = frozenset((head, tail))
        if ends not in pairs or (relation.change and not pairs[ends].change):
            pairs[ends] = relation
    yield from pairs.values()


def _ids_in_role(element: Element, role: str) -> set[str]:
    return {entity.get("id") for entity in element.findall(f".//relation[@type='{role}']/entity")}


def _precipitant(sentence: Element, ids: tuple[str, str]) -> Literal["head", "tail"] | None:
    head, tail = ids
    precipitants, objects = _ids_in_role(sentence, "hasPrecipitant"), _ids_in_role(sentence, "hasObject")
    head_acts, tail_acts = head in precipitants or tail in objects, tail in precipitants or head in objects
    if head_acts == tail_acts:
        return None
    return "head" if head_acts else "tail"


def _label_of_trigger(sentence: Element, ids: tuple[str, str]) -> str:
    """A pair with the label's drug has no type; the words that state its interaction have one."""
    types = {entity.get("id"): entity.get("type") or "" for entity in sentence.findall("entity")}
    for interaction in sentence.iter("interaction"):
        label: str = types.get(interaction.get("trigger"), "")
        if label.endswith("_Interaction") and any(entity.get("id") in ids for entity in interaction.iter("entity")):
            return label
    return _UNSPECIFIC
