"""Chooses the documents to learn from or to score on."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ddirel.corpus.reading import Corpus, read_corpus
from ddirel.data.document import Document
from ddirel.data.provenance import digest
from ddirel.data.sentences import with_sentences
from ddirel.settings import TrainingSettings
from ontoembed import InputError

log = logging.getLogger(__name__)


def annotated(corpus: Corpus, part: str, options: Mapping[str, Any] | None = None) -> list[Document]:
    """The documents of a corpus in which relations were looked for, each once."""
    documents = read_examples(corpus, part, options, for_tagger=False)
    _require_relation(documents)
    return documents


def read_examples(
    corpus: Corpus, part: str, options: Mapping[str, Any] | None = None, for_tagger: bool = True
) -> list[Document]:
    """The annotated documents, each once and with sentences. `for_tagger` includes those that have only mentions."""
    read = list(read_corpus(corpus, part, **options or {}))
    documents = [
        d for d in read if d.relations is not None or (for_tagger and d.mentions is not None and not d.partial)
    ]
    if not documents:
        raise InputError(f"None of the {len(read):,} documents of the corpus has a relation. Give an annotated corpus.")
    if len(documents) < len(read):
        log.warning(f"{len(read) - len(documents):,} documents are not annotated for relations, and are left out.")
    distinct: dict[tuple[str, str], Document] = {}
    for document in documents:
        distinct.setdefault((document.id, document.fingerprint), document)
    if len(distinct) < len(documents):
        log.warning(f"{len(documents) - len(distinct):,} documents are there twice; the first of each is used.")
    return list(map(with_sentences, distinct.values()))


def _require_relation(documents: Sequence[Document]) -> None:
    if not any(document.affirmed for document in documents):
        raise InputError(
            f"None of the {len(documents):,} documents of the corpus has a relation. Give an annotated corpus."
        )


def split(documents: Sequence[Document], share: float, seed: int) -> tuple[list[Document], list[Document]]:
    """Set aside a share of the documents that have relations, and the same of the rest.

    The choice depends on the texts alone, not on their order or format, and equal texts stay together.
    """
    with_relations = {document.fingerprint for document in documents if document.affirmed}
    without = {document.fingerprint for document in documents} - with_relations
    aside: set[str] = set()
    for fingerprints, fewest in ((with_relations, 1), (without, 0)):
        shuffled = sorted(fingerprints, key=lambda fingerprint: digest(seed, fingerprint))
        aside.update(shuffled[: max(round(share * len(shuffled)), fewest)])
    ordered = in_fixed_order(documents)
    return [d for d in ordered if d.fingerprint not in aside], [d for d in ordered if d.fingerprint in aside]


def in_fixed_order(documents: Iterable[Document]) -> list[Document]:
    return sorted(documents, key=lambda document: document.fingerprint)


def read_and_split(
    corpus: Corpus, validation: Corpus | None, settings: TrainingSettings, for_tagger: bool
) -> tuple[list[Document], list[Document]]:
    """The documents to learn from, and those that choose the epoch and threshold."""
    documents = read_examples(corpus, "training", for_tagger=for_tagger)
    _require_relation(documents)
    if validation is None:
        training, held_out = split(documents, settings.held_out, settings.seed)
    else:
        held_out = read_examples(validation, "validation", for_tagger=for_tagger)
        _require_relation(held_out)
        aside = {document.fingerprint for document in held_out}
        training = in_fixed_order(document for document in documents if document.fingerprint not in aside)
    if not any(document.affirmed for document in training):
        raise InputError(
            "The corpus needs at least two documents with relations, as one is held out. Add or split some."
        )
    if settings.fraction < 1:
        training = split(training, settings.fraction, settings.seed + 1)[1]
    return training, held_out


def content_digest(documents: Sequence[Document]) -> str:
    """A hash of the texts and all their annotations."""
    return digest([digest(repr(document)) for document in documents])
