"""PubTator: a title, an abstract, mentions with concept ids, and relations between those ids."""

import itertools
import logging
import re
from collections.abc import Iterable, Iterator
from typing import TextIO

from ddirel.data.annotations import Annotations, attempt, concept_ids, one_line
from ddirel.data.document import Document, Entity, Mention
from ddirel.data.sentences import with_sentences
from ddirel.formats.file import File
from ontoembed import InputError

log = logging.getLogger(__name__)
_TEXT = re.compile(r"([^|\t\n]+)\|([ta])\|(.*)")


def recognises(file: File) -> bool:
    return _TEXT.match(file.head.lstrip()) is not None


def read(file: File, settings: object) -> Iterator[Document | InputError]:
    with file.text() as stream:
        block: list[tuple[int, str]] = []
        for number, line in enumerate(itertools.chain(stream, ["end|t|"]), 1):
            if block and (text := _TEXT.match(line)) and text[2] == "t":
                yield attempt(f"{file}, from line {block[0][0]}", _document, file, block)
                block = []
            if line.strip():
                block.append((number, line.rstrip("\n")))


def _document(file: File, block: list[tuple[int, str]]) -> Document:
    id = block[0][1].partition("|")[0]
    texts, mentions, relations = [], [], []
    for number, line in block:
        place, fields = f"{file}, line {number}", [field.strip() for field in line.split("\t")]
        if (text := _TEXT.match(line)) and text[1] == id:
            texts.append(text[3])
        elif fields[0] != id or len(fields) < 4 or (fields[1].isdigit() and len(fields) < 5):
            raise InputError(f"{place} is not a text, mention or relation of document {id}. Check its id and tabs.")
        elif fields[1].isdigit():
            mentions.append((place, fields))
        else:
            relations.append(fields)
    found = Annotations(" ".join(texts))
    for number, (place, (_, start, end, written, type, *more)) in enumerate(mentions, 1):
        found.mention(place, f"T{number}", type, [(int(start), int(end))], written, concept_ids("".join(more[:1])))
    for number, fields in enumerate(relations, 1):
        found.concept_relation(f"R{number}", *fields[1:4])
    return with_sentences(found.document(id, has_mentions=bool(mentions or relations)), [len(texts[0]) + 1])


def write(documents: Iterable[Document], stream: TextIO) -> None:
    merged = 0
    for document in documents:
        id, text = re.sub(r"[|\s]", "_", document.id), one_line(document.text)
        cut = text.find(" ", document.sentences[0].end) if document.sentences else -1
        title, abstract = (text, "") if cut < 0 else (text[:cut], text[cut + 1 :])
        lines = [f"{id}|t|{title}", f"{id}|a|{abstract}"]
        relations = document.relations or ()
        related = {argument for relation in relations for argument in (relation.head, relation.tail)}
        for m in document.mentions or ():
            concepts = "|".join(_ids(m) if m in related else m.concepts) or "-1"
            lines.append(f"{id}\t{m.start}\t{m.end}\t{text[m.start : m.end]}\t{m.type}\t{concepts}")
        facts = ((r.type, *pair) for r in relations for pair in itertools.product(_ids(r.head), _ids(r.tail)))
        lines += ["\t".join((id, *fact)) for fact in dict.fromkeys(facts)]
        merged += sum(isinstance(relation.head, Mention) for relation in relations)
        stream.write("\n".join(lines) + "\n\n")
    if merged:
        log.warning(f"PubTator relates concepts, so {merged:,} relations between mentions are written by id or name.")


def _ids(argument: Mention | Entity) -> tuple[str, ...]:
    if isinstance(argument, Entity):
        return (argument.id,)
    return argument.concepts or (re.sub("[|,]", " ", argument.name),)
