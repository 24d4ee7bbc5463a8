"""Chooses the documents to learn from or to score on."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from ddirel.corpus.public import without_mention_test
from ddirel.corpus.reading import Corpus, read_corpus
from ddirel.data.document import Document
from ddirel.data.provenance import digest
from ddirel.data.sentences import with_sentences
from ddirel.settings import TrainingSettings
from ontoembed import InputError

log = logging.getLogger(__name__)


def annotated(corpus: Corpus, part: str, options: Mapping[str, Any] | None = None) -> list[Document]:
    """The documents of a corpus in which relations were looked for, each once."""
    read = list(read_corpus(corpus, part, **options or {}))
    documents = [document for document in without_mention_test(read) if document.relations is not None]
    if not any(document.relations for document in documents):
        raise InputError(f"None of the {len(read):,} documents of the corpus has a relation. Give an annotated corpus.")
    if len(documents) < len(read):
        log.warning(f"{len(read) - len(documents):,} documents are not annotated for relations, and are left out.")
    distinct: dict[tuple[str, str], Document] = {}
    for document in documents:
        distinct.setdefault((document.id, document.fingerprint), document)
    if len(distinct) < len(documents):
        log.warning(f"{len(documents) - len(distinct):,} documents are there twice; the first of each is used.")
    return list(distinct.values())


def split(documents: Sequence[Document], share: float, seed: int) -> tuple[list[Document], list[Document]]:
    """Set aside a share of the documents that have relations, and the same of the rest.

    The choice depends on the texts alone, not on their order or format, and equal texts stay together.
    """
    with_relations = {document.fingerprint for document in documents if document.relations}
    without = {document.fingerprint for document in documents} - with_relations
    aside: set[str] = set()
    for texts, fewest in ((with_relations, 1), (without, 0)):
        aside.update(sorted(texts, key=lambda text: digest(seed, text))[: max(round(share * len(texts)), fewest)])
    ordered = sorted(documents, key=lambda document: document.fingerprint)
    return [d for d in ordered if d.fingerprint not in aside], [d for d in ordered if d.fingerprint in aside]


def learnt_and_held_out(
    corpus: Corpus, validation: Corpus | None, general: TrainingSettings
) -> tuple[list[Document], list[Document]]:
    """The documents to learn from, and those that choose the epoch and threshold. Both have sentences."""
    documents = annotated(corpus, "training")
    if validation is None:
        learnt, held_out = split(documents, general.held_out, general.seed)
    else:
        held_out = annotated(validation, "validation")
        aside = {document.fingerprint for document in held_out}
        learnt = sorted((d for d in documents if d.fingerprint not in aside), key=lambda d: d.fingerprint)
    if not any(document.relations for document in learnt):
        raise InputError(
            "The corpus needs at least two documents with relations, as one is held out. Add or split some."
        )
    if general.fraction < 1:
        learnt = split(learnt, general.fraction, general.seed + 1)[1]
    return list(map(with_sentences, learnt)), list(map(with_sentences, held_out))


def content_digest(documents: Sequence[Document]) -> str:
    """A hash of the texts and all their annotations."""
    return digest([digest(repr(document)) for document in documents])
