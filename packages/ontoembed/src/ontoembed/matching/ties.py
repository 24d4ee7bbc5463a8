"""Settles a tie between concepts by the other concepts of the document."""

from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache

import numpy as np

from ontoembed.ontology.columns import Indices
from ontoembed.ontology.model import Ontology

_STEPS = 3
_MOST_NEIGHBOURS = 64
_MOST_EDGES = 1000


class TieBreaker:
    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self._above = lru_cache(maxsize=1 << 14)(self._surroundings)

    def support(self, concepts: Iterable[int]) -> Counter[int]:
        """How strongly a document with these concepts points to each part of the ontology."""
        total: Counter[int] = Counter()
        for concept in set(concepts):
            for near, weight in self._above(concept).items():
                total[near] = max(total.get(near, 0), weight)
        return total

    def fit(self, concept: int, support: Counter[int]) -> int:
        """Higher the fewer steps part the concept from one of the document's."""
        above = self._above(concept)
        return max((above[near] * support[near] for near in above.keys() & support.keys()), default=0)

    def by_prominence(self, concepts: Collection[int]) -> list[int]:
        """The last resort: first the concept that most others point to, then by id, whatever the file's order."""
        if len(concepts) < 2:
            return list(concepts)
        ids = self._ontology.column("id")
        return sorted(concepts, key=lambda concept: (-self._in_degrees.item(concept), ids[concept].as_py()))

    @cached_property
    def _in_degrees(self) -> Indices:
        return np.bincount(self._ontology.edges[:, 2], minlength=len(self._ontology))

    @cached_property
    def _first_edges(self) -> Indices:
        return np.cumsum(np.bincount(self._ontology.edges[:, 0] + 1, minlength=len(self._ontology) + 1))

    def _surroundings(self, concept: int) -> dict[int, int]:
        """The concept and what its edges lead to, with a weight that halves at each step."""
        edges, first = self._ontology.edges, self._first_edges
        weights, frontier = {concept: 1 << _STEPS}, [concept]
        for step in reversed(range(_STEPS)):
            reached = {near for at in frontier for near in edges[first[at] : first[at + 1], 2][:_MOST_EDGES].tolist()}
            frontier = [near for near in reached if near not in weights]
            weights |= dict.fromkeys(frontier, 1 << step)
            if len(weights) > _MOST_NEIGHBOURS:
                break
        return weights
