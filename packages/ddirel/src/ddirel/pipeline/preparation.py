"""Brings documents into the shape that a model expects: its names of types, sentences, concepts and subject."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ddirel.data.document import Document, Entity, Mention
from ddirel.data.schema import Schema
from ddirel.data.sentences import resplit, with_sentences
from ddirel.knowledge.combined import Knowledge
from ddirel.mentions.implied import add_anaphors, add_subject
from ddirel.nn.context import Context
from ddirel.pairs.candidates import Candidates, find_candidates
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

    def spell(type: str) -> str:
        name = renamed.get(type.casefold()) or (type if type in schema.entity_types else types.get(type.casefold()))
        if name is None:
            raise InputError(
                f"Document {document.id} has the entity type '{type}', and the model knows {known}. Map it with "
                f"--map-type {type}={schema.entity_types[0]}, or leave it out with --map-type {type}={IGNORE}."
            )
        return name

    def respell(argument: Mention | Entity) -> Mention | Entity:
        return replace(argument, type=spell(argument.type)) if argument.type else argument

    if document.mentions:
        mentions = [m if m.type == spell(m.type) else replace(m, type=spell(m.type)) for m in document.mentions]
        document = replace(document, mentions=tuple(mention for mention in mentions if mention.type != IGNORE))
    if document.relations:
        relations = []
        for relation in document.relations:
            label = relation.type if relation.type in schema.labels else labels.get(relation.type.casefold())
            head, tail = respell(relation.head), respell(relation.tail)
            if IGNORE not in (head.type, tail.type):
                relations.append(replace(relation, type=label or relation.type, head=head, tail=tail))
        document = replace(document, relations=tuple(relations))
    return with_sentences(document)


def prepare_candidates(
    documents: Sequence[Document], context: Context, tagged: Sequence[bool] | None = None
) -> list[Candidates]:
    """Link the mentions of conforming documents, add the implied ones, and list the pairs.

    "It" and "the drug" are followed only in documents whose mentions were `tagged`; given mentions are taken as all.
    """
    schema, prepared = context.schema, []
    for number, document in enumerate(link_mentions(documents, schema, context.knowledge)):
        if schema.implied:
            document = resplit(document) if schema.sentences == "found" else document
            document = add_anaphors(document) if tagged and tagged[number] else document
            document = add_subject(document, context.knowledge, schema.entity_types[0])
        prepared.append(document)
    concepts = sorted({concept for d in prepared for mention in d.mentions or () for concept in mention.concepts})
    label_of = dict(zip(concepts, context.knowledge.labels(concepts), strict=True))
    return [find_candidates(_label_mentions(document, label_of), schema) for document in prepared]


def link_mentions(documents: Sequence[Document], schema: Schema, knowledge: Knowledge) -> list[Document]:
    """The documents with concepts for the mentions that have none.

    Relations between concepts need an id for every mention, so a name stands in for a missing one. Where the
    corpus itself gives such ids, a mention without one was left so on purpose, and stays so.
    """
    by_concept = schema.scope == "document"
    unlinked = []
    for document in documents:
        mentions = document.mentions or ()
        left_on_purpose = by_concept and any(mention.concepts for mention in mentions)
        unlinked.append([] if left_on_purpose else [mention for mention in mentions if not mention.concepts])
    texts = [document.text for document, group in zip(documents, unlinked, strict=True) for _ in group]
    links = iter(knowledge.link([mention for group in unlinked for mention in group], texts))
    results = []
    for document, group in zip(documents, unlinked, strict=True):
        concept_of = {mention: next(links) or (mention.name if by_concept else None) for mention in group}
        linked = {mention: replace(mention, concepts=(concept,)) for mention, concept in concept_of.items() if concept}
        if linked:
            document = replace(document, mentions=tuple(linked.get(m, m) for m in document.mentions or ()))
        results.append(document)
    return results


def _label_mentions(document: Document, label_of: Mapping[str, str]) -> Document:
    """The document with the ontology's name for each concept of its mentions."""
    if not document.mentions:
        return document
    mentions = []
    for mention in document.mentions or ():
        labels = tuple(label_of[concept] for concept in mention.concepts)
        mentions.append(replace(mention, labels=labels) if any(labels) else mention)
    return replace(document, mentions=tuple(mentions))
