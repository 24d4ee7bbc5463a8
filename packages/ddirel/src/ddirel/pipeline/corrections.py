"""Corrections that keep what a model knew.

A model holds none of its corpus. So it rehearses: beside the corrections, it learns its own answers to other sentences.
"""

import itertools
import logging
import random
from collections.abc import Sequence
from dataclasses import replace

from ddirel.corpus.written import written_corpus
from ddirel.data.document import QUALIFIERS, Document
from ddirel.data.schema import Schema, ordered_pair
from ddirel.pipeline.extractor import Extractor
from ddirel.pipeline.preparation import conform

log = logging.getLogger(__name__)
_REHEARSED_PER_SENTENCE = 4
_FEWEST_REHEARSED, _MOST_REHEARSED = 200, 1200
_MOST_REPEATS = 12
_HELD_OUT_EVERY = 10
_FEWEST_TO_MISS_A_LABEL = 20
"""Fewer relations than this may well lack a label by chance."""


def with_rehearsal(
    corrections: Sequence[Document], model: Extractor, seed: int
) -> tuple[list[Document], list[Document]]:
    """The documents to learn from, and held-out ones that show how well the model keeps its answers."""
    sentences = max(sum(len(document.sentences) for document in corrections), 1)
    count = min(max(_REHEARSED_PER_SENTENCE * sentences, _FEWEST_REHEARSED), _MOST_REHEARSED)
    written = [document for document in written_corpus() if document.mentions]
    texts = random.Random(seed).sample(written, min(count, len(written)))
    given = [_in_schema(document, model.schema) for document in texts]
    given = [document for document in given if document.mentions]
    answers = model.relate(given, negated="negated" in model.schema.qualifiers)
    rehearsal = [replace(document, partial=True, complete=QUALIFIERS) for document in answers]
    if model.info.tagger and any(not document.partial for document in corrections):
        tagged = model.relate(texts, find_mentions=True)
        rehearsal += [replace(document, id=f"{document.id} tagged", relations=None) for document in tagged]
    held_out = rehearsal[::_HELD_OUT_EVERY]
    del rehearsal[::_HELD_OUT_EVERY]
    repeats = min(max(count // (2 * sentences), 1), _MOST_REPEATS)  # so that they are a third of each epoch
    return [*_with_missing_labels(corrections, model) * repeats, *rehearsal], held_out


def _in_schema(document: Document, schema: Schema) -> Document:
    """The document with entity types that the model knows, as it may be of another field than the sentences."""
    stand_ins = itertools.cycle(schema.type_pairs[0])
    mentions = [
        mention if mention.type in schema.entity_types else replace(mention, type=next(stand_ins))
        for mention in document.mentions or ()
        if not mention.implied
    ]
    return replace(document, mentions=tuple(mentions), relations=None)


def _with_missing_labels(corrections: Sequence[Document], model: Extractor) -> list[Document]:
    """Add the model's own relations of the labels that the corpus never uses, as nobody has looked for those."""
    documents = [conform(document, model.schema) for document in corrections]
    labels = [relation.type for document in documents for relation in document.affirmed]
    missing = sorted(set(model.schema.labels) - set(labels))
    if not missing or len(labels) < _FEWEST_TO_MISS_A_LABEL:
        return documents
    log.warning(f"The corpus never uses the labels {', '.join(missing)}, so the model keeps its own answers for those.")
    completed = []
    for document, candidates, logits in model.scored(d for d in documents if d.relations is not None):
        annotated = {ordered_pair(relation) for relation in document.relations or ()}
        kept = [r for r in model.decide(candidates, logits) if r.type in missing and ordered_pair(r) not in annotated]
        completed.append(replace(candidates.document, relations=(*(candidates.document.relations or ()), *kept)))
    return completed + [document for document in documents if document.relations is None]
