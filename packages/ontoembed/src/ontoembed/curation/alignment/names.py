"""Scores pairs of concepts by their names, with a thesaurus and vectors that are learnt from both ontologies."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import pyarrow as pa
from scipy import sparse

from ontoembed.core.matrices import Dense
from ontoembed.matching.english.opposites import contradicts, is_designator
from ontoembed.matching.english.spelling import difference, is_misspelling, parse
from ontoembed.matching.english.stems import stem, stems_of
from ontoembed.matching.english.symbols import is_symbol
from ontoembed.matching.english.word_lists import FILLERS
from ontoembed.matching.learnt.model import LearntModel
from ontoembed.matching.learnt.neighbours import build_index, dequantise
from ontoembed.matching.names import collect_names
from ontoembed.ontology.columns import Indices
from ontoembed.ontology.model import Ontology

SOURCE_WEIGHTS = (1.0, 1.0, 0.98, 0.92, 0.92, 0.96)
"""Of a taught name, a label, and an exact, narrow, broad and related synonym."""
SAME_STEMS, SYMBOL = 0.97, 0.8
"""The similarity of names that differ only in the order and form of their words, and of equal synonyms like ASD."""
_IMPLIED, _MISSPELT = 0.75, 0.9
"""What a word counts for that only the other concept's ancestors have, or that differs by a slip."""
_SWAP_EXPONENT = 0.5
"""A swap counts against the overlap on both sides, so each side bears half of its doubt."""
_COSINE_SHARE, _FILLER_WEIGHT = 0.25, 0.25
_NEIGHBOURS, _LOWEST_COSINE = 8, 0.55
_STEPS_UP = 3
_BLOCK_BAGS = 5000

Pair = tuple[int, int]


def join(source: Ontology, target: Ontology) -> Ontology:
    """One ontology, whose rows are the source's and then the target's. All relations but `is_a` become one."""
    synonyms = target.synonyms
    synonyms = synonyms.set_column(0, "concept", pa.array(synonyms["concept"].to_numpy() + np.int32(len(source))))
    edges = np.vstack([source.edges, target.edges + np.array([len(source), 0, len(source)], np.int32)])
    edges[:, 1] = np.minimum(edges[:, 1], 1)
    return Ontology(
        pa.concat_tables([source.concepts, target.concepts]),
        edges,
        ("is_a", "other"),
        synonyms=pa.concat_tables([source.synonyms, synonyms]),
    )


class NameComparer:
    """`both` is from `join`, and has the source's concepts in its first `sources` rows."""

    def __init__(self, both: Ontology, sources: int) -> None:
        self._both = both
        vocabularies = np.repeat([0, 1], [sources, len(both) - sources])
        self._model = LearntModel(both, collect_names(both, [], None), vocabularies=vocabularies)
        self._bags = self._model.bags
        self._first_target = int(self._bags.concepts.searchsorted(sources))
        self._offsets = self._bags.concepts.searchsorted(np.arange(len(both) + 1))
        self._weights = np.sqrt(self._bags.idf)  # a common word still makes a difference: inhibitor, receptor
        fillers = self._bags.numbers([stem(word) for word in FILLERS])
        self._weights[fillers[fillers >= 0]] *= _FILLER_WEIGHT
        self._above = sparse.csr_array(both.matrix())
        self._implied = lru_cache(maxsize=1 << 14)(self._find_implied)
        self._alternatives = lru_cache(maxsize=1 << 14)(self._model.thesaurus.alternatives)

    def equal(self) -> dict[Pair, float]:
        """The pairs of concepts that have a name with the same words, or with words that stand for each other."""
        keys = self._bags.keys(self._model.thesaurus.class_hashes)
        targets = self._first_target + np.argsort(keys[self._first_target :], kind="stable")
        starts, ends = (keys[targets].searchsorted(keys[: self._first_target], side) for side in ("left", "right"))
        pairs = (
            (source, target)
            for source in np.flatnonzero(starts < ends).tolist()
            for target in targets[starts[source] : ends[source]][: 4 * _NEIGHBOURS].tolist()
        )
        return self._best_of_concepts(pairs)

    def similar(self, settled: set[int]) -> dict[Pair, float]:
        """The pairs of concepts whose names have near vectors, less those with a `settled` concept."""
        is_open = np.flatnonzero(~np.isin(self._bags.concepts, list(settled)))
        fewer, more = sorted(np.split(is_open, [is_open.searchsorted(self._first_target)]), key=len)
        return self._best_of_concepts(self._neighbours(fewer, more)) if len(fewer) else {}

    def _neighbours(self, queries: Indices, others: Indices) -> Iterator[Pair]:
        index = build_index(lambda rows: self._directions(others[rows]), len(others))
        for block in np.array_split(queries, len(queries) // _BLOCK_BAGS + 1):
            directions = self._directions(block)
            nearest = index.nearest(directions, _NEIGHBOURS)
            cosines = np.einsum("ij,ikj->ik", directions, dequantise(index.codes[nearest]))
            rows, columns = np.nonzero((nearest >= 0) & (cosines >= _LOWEST_COSINE))
            ours, theirs = block[rows], others[nearest[rows, columns]]
            yield from zip(np.minimum(ours, theirs).tolist(), np.maximum(ours, theirs).tolist(), strict=True)

    def _directions(self, bags: Indices) -> Dense:
        return dequantise(self._model.index.codes[bags])

    def _best_of_concepts(self, pairs_of_bags: Iterator[Pair]) -> dict[Pair, float]:
        best: dict[Pair, float] = {}
        for pair in pairs_of_bags:
            concepts = self._bags.concepts.item(pair[0]), self._bags.concepts.item(pair[1])
            weight = SOURCE_WEIGHTS[self._bags.sources.item(pair[0])] * SOURCE_WEIGHTS[self._bags.sources.item(pair[1])]
            if weight > best.get(concepts, 0) and (score := weight * self._compare(*pair)) > best.get(concepts, 0):
                best[concepts] = score
        return best

    def _compare(self, one: int, other: int) -> float:
        """The similarity of two bags' names, from 0 to 1."""
        bags, labels = self._bags, self._both.labels
        names = [self._model.text_of(bag).replace("_", " ") for bag in (one, other)]
        concepts = bags.concepts.item(one), bags.concepts.item(other)
        ours, theirs = phrases = parse(names[0]), parse(names[1])
        losses = [loss for loss in (difference(ours, theirs), difference(theirs, ours)) if loss is not None]
        if losses and (ours.lead, ours.trail.strip(")")) == (theirs.lead, theirs.trail.strip(")")):
            are_labels = names[0] == labels[concepts[0]] and names[1] == labels[concepts[1]]
            similarity = SYMBOL if is_symbol(ours) and is_symbol(theirs) and not are_labels else 1 - min(losses) / 3
        else:
            misspelt = _misspelt_stems(*(phrase.cased for phrase in phrases))
            overlap = self._overlap(one, other, {bags.number(word_stem) for word_stem in misspelt})
            if overlap < 0.5 or _designators(names[0]) != _designators(names[1]):
                return 0.0
            cosine = float(np.prod(self._directions(np.array([one, other])), axis=0).sum())
            similarity = SAME_STEMS * ((1 - _COSINE_SHARE) * overlap + _COSINE_SHARE * min(cosine, 1))
            if contradicts(*names):
                return 0.0
        # D-alanine and L-alanine may both have the synonym "alanine".
        return similarity * (SYMBOL if contradicts(labels[concepts[0]], labels[concepts[1]]) else 1)

    def _overlap(self, one: int, other: int, misspelt: set[int]) -> float:
        """Jaccard's index of two bags, weighted by IDF, in which a word may be shared in part."""
        shared = unshared = 0.0
        for bag, partner in ((one, other), (other, one)):
            theirs = self._bags.stems_of(partner)
            for number in self._bags.stems_of(bag):
                alternatives = self._alternatives(number)
                share = max(alternatives.get(their_number, 0.0) for their_number in theirs) ** _SWAP_EXPONENT
                if share < _IMPLIED and number in self._implied(self._bags.concepts.item(partner)):
                    share = _IMPLIED
                if number in misspelt:
                    share = max(share, _MISSPELT)
                weight = self._weights.item(number)
                shared, unshared = shared + weight * share / 2, unshared + weight * (1 - share)
        return shared / (shared + unshared)

    def _find_implied(self, concept: int) -> set[int]:
        """The stems of the concept's other names, and of those of what it is or is part of."""
        reached = frontier = {concept}
        for _ in range(_STEPS_UP):
            rows = (self._above.indices[self._above.indptr[at] : self._above.indptr[at + 1]] for at in frontier)
            frontier = {above for row in rows for above in row[:_NEIGHBOURS].tolist()} - reached
            reached = reached | frontier
        bounds = [self._bags.offsets[self._offsets[at : at + 2]] for at in reached]
        return {number for start, end in bounds for number in self._bags.stems[start:end].tolist()}


def _designators(name: str) -> list[str]:
    """Type 1 and type 1A are not one concept, nor is either just "type"."""
    return sorted(filter(is_designator, stems_of(name)))


def _misspelt_stems(ours: tuple[str, ...], theirs: tuple[str, ...]) -> set[str]:
    pairs = ((one.lower(), other.lower()) for one in ours for other in theirs if one != other)
    return {stem(word) for pair in pairs if is_misspelling(*pair) for word in pair}
