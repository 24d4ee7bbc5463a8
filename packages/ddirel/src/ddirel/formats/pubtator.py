"""PubTator: a title, an abstract, mentions with concept ids, and relations between those ids."""

import itertools
import logging
import re
from collections.abc import Iterable, Iterator
from typing import TextIO

from ddirel.data.annotations import Annotations, WrittenMention, attempt, one_line
from ddirel.data.concept_ids import is_undirected, join_ids, split_ids
from ddirel.data.document import Document, Entity, Mention
from ddirel.data.sentences import with_sentences
from ddirel.data.unused import Unused
from ontoembed import InputError
from ontoembed.io.input_file import InputFile

log = logging.getLogger(__name__)
_TEXT = re.compile(r"([^|\t\n]+)\|([ta])\|(.*)")
_COMMENTS = re.compile(r"(?:\s*#(?![^\n]*\|t\|)[^\n]*\n)*\s*")

NumberedLines = list[tuple[int, str]]


def recognises(file: InputFile) -> bool:
    return _TEXT.match(_COMMENTS.sub("", file.head, count=1)) is not None


def read(file: InputFile, settings: object) -> Iterator[Document | InputError | Unused]:
    block: NumberedLines = []
    unused, name = Unused(), str(file)
    with file.text() as stream:
        for number, line in enumerate(stream, 1):
            text = _TEXT.match(line)
            if block and text and text[2] == "t":
                yield attempt(f"{name}, from line {block[0][0]}", _document, name, block, unused)
                block = []
            is_comment = line.startswith("#") and not text and "\t" not in line
            if line.strip() and not is_comment:
                block.append((number, line.rstrip("\n")))
    if block:
        yield attempt(f"{name}, from line {block[0][0]}", _document, name, block, unused)
    yield unused


def _document(name: str, block: NumberedLines, unused: Unused) -> Document:
    id = block[0][1].partition("|")[0]
    texts, mention_rows, relation_rows = [], [], []
    for number, line in block:
        if (text := _TEXT.match(line)) and text[1] == id:
            texts.append(text[3])
            continue
        place, fields = f"{name}, line {number}", [field.strip() for field in line.split("\t")]
        if fields[0] != id or len(fields) < 4 or (fields[1].isdigit() and len(fields) < 5):
            raise InputError(f"{place} is not a text, mention or relation of document {id}. Check its id and tabs.")
        if fields[1].isdigit():
            mention_rows.append((place, [*fields[1:], ""][:5]))
        else:
            relation_rows.append(fields[1:4])
    related = {concept for _, *concepts in relation_rows for concept in concepts}
    annotations = Annotations(" ".join(texts), unused)
    annotations.add_all(
        [
            WrittenMention(place, f"T{number}", type, [(int(start), int(end))], written, split_ids(ids, related))
            for number, (place, (start, end, written, type, ids)) in enumerate(mention_rows, 1)
        ]
    )
    for number, (type, head, tail) in enumerate(relation_rows, 1):
        annotations.concept_relation(f"R{number}", type, head, tail, symmetric=is_undirected(type))
    document = annotations.document(id, has_mentions=bool(mention_rows or relation_rows))
    return with_sentences(document, [len(texts[0]) + 1])


def write(documents: Iterable[Document], stream: TextIO) -> None:
    between_mentions = 0
    for document in documents:
        id, text = re.sub(r"[|\s]", "_", document.id) or "_", one_line(document.text)
        cut = text.find(" ", document.sentences[0].end) if document.sentences else -1
        title, abstract = (text, "") if cut < 0 else (text[:cut], text[cut + 1 :])
        lines = [f"{id}|t|{title}", f"{id}|a|{abstract}"]
        relations = document.relations or ()
        related = {argument for relation in relations for argument in (relation.head, relation.tail)}
        for mention in document.mentions or ():
            concepts = join_ids(_ids(mention) if mention in related else mention.concepts) or "-1"
            start, end = mention.start, mention.end
            lines.append(f"{id}\t{start}\t{end}\t{text[start:end]}\t{one_line(mention.type)}\t{one_line(concepts)}")
        for relation in relations:
            # A label of digits would be read as the offset of a mention.
            label = f"_{relation.type}" if relation.type.isdigit() else one_line(relation.type)
            for head, tail in itertools.product(_ids(relation.head), _ids(relation.tail)):
                lines.append(f"{id}\t{label}\t{one_line(head)}\t{one_line(tail)}")
        between_mentions += sum(isinstance(relation.head, Mention) for relation in relations)
        stream.write("\n".join(dict.fromkeys(lines)) + "\n\n")
    if between_mentions:
        log.warning(
            f"PubTator relates concepts, so {between_mentions:,} relations between mentions are written by id or name."
        )


def _ids(argument: Mention | Entity) -> tuple[str, ...]:
    if isinstance(argument, Entity):
        return (argument.id,)
    return argument.concepts or (re.sub("[|,]", " ", argument.name),)
