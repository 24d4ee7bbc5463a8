"""Turns relations between concepts into relations between mentions, to be learnt and scored per mention pair."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ddirel.data.document import Document, Relation
from ddirel.data.schema import infer_schema
from ddirel.data.sentences import with_sentences
from ddirel.pairs.candidates import Candidates, find_candidates
from ddirel.papers.features.selection import near
from ddirel.papers.settings import ContextSettings
from ontoembed import InputError


def per_mention_pair(documents: Sequence[Document]) -> list[Document]:
    """The documents with a relation for each pair of mentions of related concepts that the candidate rule admits."""
    rule, documents = ContextSettings(), list(map(with_sentences, documents))
    schema = infer_schema(documents, max_distance=rule.max_characters)
    if schema.scope != "document":
        raise InputError("The corpus relates mentions already, not concepts. Use it as it is.")
    return [
        replace(document, relations=tuple(_relations(find_candidates(document, schema), rule)))
        for document in documents
    ]


def _relations(candidates: Candidates, rule: ContextSettings) -> Iterator[Relation]:
    kept = near(candidates, rule)
    # A mention of several concepts is in several pairs.
    related = set()
    for (first, second), target in zip(
        candidates.pairs[kept].tolist(), candidates.targets[candidates.groups[kept]], strict=True
    ):
        for label, backwards in candidates.schema.outcomes[target]:
            related.add((label, second, first) if backwards else (label, first, second))
    for number, (label, head, tail) in enumerate(sorted(related), 1):
        yield Relation(f"R{number}", label, candidates.mentions[head], candidates.mentions[tail])
