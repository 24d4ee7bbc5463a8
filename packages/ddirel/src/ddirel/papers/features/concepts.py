"""What the knowledge protocol gives for each pair: its two concepts, their ancestors, and the sentence's concepts."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ddirel.knowledge.protocol import Source
from ddirel.papers.features.pairs import Pairs
from ddirel.papers.features.sequences import Sequences
from ddirel.papers.features.vocabulary import keys
from ontoembed.core.arrays import Floats, Ints

_MOST_ANCESTORS = 12


class Concepts:
    """A sequence of concepts for each pair, as indices into `ids`. The id "" stands for no concept."""

    def __init__(self, source: Source, ids: Sequence[str], sequences: Sequences) -> None:
        self._source, self.ids, self.sequences = source, ids, sequences
        self.keys = keys(ids)

    @classmethod
    def of(cls, source: Source, lists: Sequence[Sequence[str]]) -> "Concepts":
        numbers: dict[str, int] = {}
        sequences = Sequences.of(
            [[numbers.setdefault(concept, len(numbers)) for concept in concepts] for concepts in lists]
        )
        return cls(source, list(numbers), sequences)

    @cached_property
    def vectors(self) -> Floats:
        """For each of `ids`, the source's vector, scaled like word vectors; zeros for no concept."""
        table = np.zeros((len(self.ids), self._source.dim), np.float32)
        if rows := [row for row, concept in enumerate(self.ids) if concept]:
            table[rows] = self._source.vectors([self.ids[row] for row in rows])
        table *= self._source.dim**0.5 / np.maximum(np.linalg.norm(table, axis=1, keepdims=True), 1e-12)
        return table


def _links(source: Source, pairs: Pairs) -> list[str]:
    """The concept of each mention."""
    texts = [document.text for document in pairs.tokens.documents for _ in document.mentions or ()]
    return [concept or "" for concept in source.link(pairs.tokens.mentions, texts)]


def arguments(source: Source, pairs: Pairs) -> Concepts:
    """The concepts of the two mentions."""
    links = _links(source, pairs)
    return Concepts.of(source, [(links[a], links[b]) for a, b in pairs.mentions.tolist()])


def ancestors(source: Source, pairs: Pairs) -> dict[str, Concepts]:
    """The nearest `common` ancestors, and those of each concept `concatenated`; from general to specific.

    A concept counts among its own ancestors.
    """
    links = _links(source, pairs)
    distinct = sorted(set(links) - {""})
    lines = {concept: [concept, *above] for concept, above in zip(distinct, source.ancestors(distinct), strict=True)}
    lines[""] = []
    ranks = {concept: {above: rank for rank, above in enumerate(line)} for concept, line in lines.items()}
    linked = [(links[a], links[b]) for a, b in pairs.mentions.tolist()]
    common = {
        (a, b): sorted(ranks[a].keys() & ranks[b].keys(), key=lambda c: (-ranks[a][c] - ranks[b][c], c))
        for a, b in set(linked)
    }
    nearest = {concept: line[:_MOST_ANCESTORS][::-1] for concept, line in lines.items()}
    return {
        "common": Concepts.of(source, [common[pair][-_MOST_ANCESTORS:] for pair in linked]),
        "concatenated": Concepts.of(source, [nearest[a] + nearest[b] for a, b in linked]),
    }


def in_sentence(source: Source, pairs: Pairs) -> tuple[Concepts, Sequences]:
    """The mentions and the other names of concepts in each pair's sentence, and the tokens at which they start."""
    tokens, around = pairs.tokens, pairs.segments["sentence"]
    concept_at: dict[int, str] = {}
    for number, names in enumerate(source.find([document.text for document in tokens.documents])):
        starts = tokens.at(number, [start for start, _, _ in names]).tolist()
        concept_at.update(zip(starts, (concept for _, _, concept in names), strict=True))
    concept_at.update(zip(tokens.of_mention.tolist(), _links(source, pairs), strict=True))
    places: Ints = np.array(sorted(concept_at), np.int64)
    ids, numbers = np.unique([concept_at[place] for place in places.tolist()], return_inverse=True)
    spans = np.searchsorted(places, around.starts), np.searchsorted(places, around.stops)
    return Concepts(source, ids.tolist(), Sequences(numbers, *spans)), Sequences(places, *spans)
