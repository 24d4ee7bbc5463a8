"""Brings documents into the shape that a model expects: its names of types, sentences and concepts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ddirel.data.document import Document, Entity, Mention
from ddirel.data.schema import Schema
from ddirel.data.sentences import with_sentences
from ddirel.knowledge.combined import Knowledge
from ontoembed import InputError, SettingError

IGNORE = "-"


def conform(document: Document, schema: Schema, type_map: Mapping[str, str] | None = None) -> Document:
    """The document with sentences, and with types and labels spelt as in the schema.

    Case does not matter. `type_map` renames entity types; mentions of one that it maps to "-" are left out.
    """
    types = {name.casefold(): name for name in schema.entity_types} | {IGNORE: IGNORE}
    labels = {name.casefold(): name for name in schema.labels}
    known = ", ".join(schema.entity_types)
    renamed = {old.casefold(): types.get(new.casefold()) for old, new in (type_map or {}).items()}
    if None in renamed.values():
        raise SettingError(f"--map-type must map to one of the model's entity types ({known}), or to {IGNORE}.")

    def spelt(type: str) -> str:
        name = renamed.get(type.casefold()) or (type if type in schema.entity_types else types.get(type.casefold()))
        if name is None:
            raise InputError(
                f"Document {document.id} has the entity type '{type}', and the model knows {known}. Map it with "
                f"--map-type {type}={schema.entity_types[0]}, or leave it out with --map-type {type}={IGNORE}."
            )
        return name

    def argument(x: Mention | Entity) -> Mention | Entity:
        return replace(x, type=spelt(x.type)) if x.type else x

    mentions = document.mentions and tuple(
        m if type == m.type else replace(m, type=type) for m in document.mentions if (type := spelt(m.type)) != IGNORE
    )
    relations = document.relations and tuple(
        replace(
            r, type=r.type if r.type in schema.labels else labels.get(r.type.casefold(), r.type), head=head, tail=tail
        )
        for r in document.relations
        if IGNORE not in ((head := argument(r.head)).type, (tail := argument(r.tail)).type)
    )
    return with_sentences(replace(document, mentions=mentions, relations=relations))


def linked(documents: Sequence[Document], schema: Schema, knowledge: Knowledge) -> list[Document]:
    """The documents with concepts for the mentions that have none.

    Relations between concepts need an id for every mention, so a name stands in for a missing one. Where the
    corpus itself gives such ids, a mention without one was left so on purpose, and stays so.
    """
    by_concept = schema.scope == "document"
    open_ = [
        []
        if by_concept and any(m.concepts for m in d.mentions or ())
        else [m for m in d.mentions or () if not m.concepts]
        for d in documents
    ]
    texts = [document.text for document, mentions in zip(documents, open_, strict=True) for _ in mentions]
    links = iter(knowledge.link([mention for mentions in open_ for mention in mentions], texts))
    results = []
    for document, mentions in zip(documents, open_, strict=True):
        found = {mention: next(links) or (mention.name if by_concept else None) for mention in mentions}
        filled = (replace(m, concepts=(concept,)) if (concept := found.get(m)) else m for m in document.mentions or ())
        results.append(replace(document, mentions=tuple(filled)) if mentions else document)
    return results
