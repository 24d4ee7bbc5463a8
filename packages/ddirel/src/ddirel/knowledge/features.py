"""The numbers that a model gets for each mention from one knowledge source."""

import itertools
from collections.abc import Sequence

import numpy as np

from ddirel.data.document import Mention
from ddirel.knowledge.protocol import Source
from ontoembed.core.arrays import Floats

FLAGS = 3
_UNLINKED, _HAS_MORE_GENERAL, _HAS_MORE_SPECIFIC = range(-FLAGS, 0)


def mention_features(source: Source, mentions: Sequence[Mention], document_bounds: Sequence[int]) -> Floats:
    """(mentions, dim + FLAGS). Document i has the mentions from `document_bounds[i]` up to the next bound."""
    links = source.link(mentions)
    concepts = sorted({concept for concept in links if concept})
    table = np.zeros((len(concepts) + 1, source.dim + FLAGS), np.float32)  # the last row is for unlinked mentions
    if concepts:
        vectors = source.vectors(concepts)
        table[:-1, :-FLAGS] = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    table[-1, _UNLINKED] = 1
    rows = {concept: row for row, concept in enumerate(concepts)}
    features = table[[rows[concept] if concept else -1 for concept in links]]

    ancestors = dict(zip(concepts, map(set, source.ancestors(concepts)), strict=True))
    for start, stop in itertools.pairwise(document_bounds):
        present = {concept for concept in links[start:stop] if concept}
        above_present = set().union(*(ancestors[concept] for concept in present))
        for row in range(start, stop):
            if concept := links[row]:
                features[row, _HAS_MORE_GENERAL] = not ancestors[concept].isdisjoint(present)
                features[row, _HAS_MORE_SPECIFIC] = concept in above_present
    return features
