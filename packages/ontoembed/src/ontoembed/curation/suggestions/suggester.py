"""`Suggester`: parents for new concepts, and the edges that old ones may lack."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ontoembed.core.errors import InputError, SettingError
from ontoembed.core.matrices import Dense
from ontoembed.core.progress import progress
from ontoembed.curation.suggestions.evidence import CANDIDATES, Evidence, EvidenceFinder
from ontoembed.curation.suggestions.ranker import score_candidates
from ontoembed.curation.suggestions.subjects import Subjects
from ontoembed.curation.suggestions.wording import NameIndex
from ontoembed.embedding.model import Embedding
from ontoembed.embedding.new_concepts import NewConcept
from ontoembed.ontology.columns import Indices
from ontoembed.ontology.lookup import find_concepts
from ontoembed.ontology.model import IS_A

MAX_PAIRS = 2 * 10**10
"""Subjects x concepts, for the list of missing edges. Every subject is compared with every concept."""
_BLOCK_PAIRS = 1 << 22
_MIN_BLOCK, _MAX_BLOCK = 8, 256


class Suggestion(NamedTuple):
    """A suggested target. The score, from 0 to 1, estimates the chance that it is the subject's missing target."""

    id: str
    label: str
    score: float


class MissingEdge(NamedTuple):
    """An edge that the ontology may lack, with the score of its `Suggestion`."""

    subject_id: str
    subject_label: str
    relation: str
    target_id: str
    target_label: str
    score: float


class Suggester:
    """Suggests the targets of one relation, leaving out what the ontology already implies.

    Args:
        embedding: A model of the ontology, by any method. The default method gives the best suggestions.
        relation: The relation's id or name. With `is_a`, the targets are parents.
    """

    def __init__(self, embedding: Embedding, relation: str = IS_A) -> None:
        self._embedding = embedding
        self._ontology = embedding.ontology
        self._names = NameIndex(embedding.ontology)
        self._choose_relation(relation)

    def _choose_relation(self, relation: str) -> None:
        ontology = self._ontology
        position = ontology.relation(relation)
        self.relation = ontology.relations[position]
        if not (ontology.edges[:, 1] == position).any():
            raise InputError(f"The model has no {self.relation} edge to learn from. Choose another relation or model.")
        self._finder = EvidenceFinder(self._embedding, self._names, position)

    def for_relation(self, relation: str) -> "Suggester":
        """A suggester for another relation, which shares this one's index of names.

        Args:
            relation: Its id or name.
        """
        other = copy.copy(self)
        other._choose_relation(relation)
        return other

    def suggest(
        self, concepts: str | NewConcept | Sequence[str | NewConcept], count: int = 10
    ) -> list[list[Suggestion]]:
        """Suggest targets for each of some concepts.

        Args:
            concepts: Concepts of the ontology by id or name, and `NewConcept`s.
            count: The most suggestions for each.

        Returns:
            A list for each concept, best first. It is empty for a new concept that shares nothing with the ontology.
        """
        _check_count(count)
        concepts = [concepts] if isinstance(concepts, str | NewConcept) else list(concepts)
        new = [concept for concept in concepts if isinstance(concept, NewConcept)]
        rows = find_concepts(self._ontology, [concept for concept in concepts if isinstance(concept, str)])
        distinct_rows, positions = np.unique(rows, return_inverse=True)
        of_rows = list(self._list_suggestions(distinct_rows, count))
        of_old, of_new = (of_rows[position] for position in positions), iter(list(self._list_suggestions(new, count)))
        return [next(of_old if isinstance(concept, str) else of_new) for concept in concepts]

    def missing_edges(self, count: int = 100, subtree: str | Iterable[str] = ()) -> list[MissingEdge]:
        """List the likeliest edges that the ontology lacks.

        Args:
            count: How many.
            subtree: Only edges from these concepts and their descendants.

        Returns:
            The edges, best first.
        """
        _check_count(count)
        ontology = self._ontology
        roots = find_concepts(ontology, subtree)
        rows = ontology.subtree(roots) if len(roots) else np.arange(len(ontology))
        if len(rows) * len(ontology) > MAX_PAIRS:
            raise SettingError(
                f"Comparing {len(rows):,} concepts with {len(ontology):,} is over the limit of {MAX_PAIRS:,} pairs. "
                "Choose a branch with --subtree."
            )
        blocks = [self.rank(evidence, count) for evidence in self.find_evidence(rows)]
        targets, scores = (np.vstack(parts) for parts in zip(*blocks, strict=True))
        best = np.argsort(-scores, axis=None, kind="stable")[:count]
        subjects, places = np.unravel_index(best[scores.ravel()[best] > 0], scores.shape)
        ids, labels = ontology.ids, ontology.labels
        edges = zip(rows[subjects], targets[subjects, places], scores[subjects, places].tolist(), strict=True)
        return [
            MissingEdge(ids[subject], labels[subject], self.relation, ids[target], labels[target], score)
            for subject, target, score in edges
        ]

    def find_evidence(self, concepts: Indices | Sequence[NewConcept], count: int = CANDIDATES) -> Iterator[Evidence]:
        """For one block after another of distinct rows, or of new concepts.

        :meta private:
        """
        size = int(np.clip(_BLOCK_PAIRS // len(self._ontology), _MIN_BLOCK, _MAX_BLOCK))
        with progress("Suggesting", len(concepts)) as advance:
            for start in range(0, len(concepts), size):
                block = concepts[start : start + size]
                if isinstance(block, np.ndarray):
                    yield self._finder.find(Subjects.of_rows(self._embedding, block), count)
                else:
                    yield self._finder.find(Subjects.of_new(self._embedding, block), count)
                advance(len(block))

    @staticmethod
    def rank(evidence: Evidence, count: int) -> tuple[Indices, Dense]:
        """Each subject's best candidates and their scores. What is no suggestion has the score 0.

        :meta private:
        """
        scores = score_candidates(evidence)
        order = np.argsort(-scores, axis=1, kind="stable")[:, :count]
        return np.take_along_axis(evidence.candidates, order, 1), np.take_along_axis(scores, order, 1)

    def _list_suggestions(self, concepts: Indices | Sequence[NewConcept], count: int) -> Iterator[list[Suggestion]]:
        ids, labels = self._ontology.ids, self._ontology.labels
        for evidence in self.find_evidence(concepts, max(count, CANDIDATES)):
            targets, scores = self.rank(evidence, count)
            for rows, row_scores in zip(targets.tolist(), scores.tolist(), strict=True):
                yield [
                    Suggestion(ids[row], labels[row], score)
                    for row, score in zip(rows, row_scores, strict=True)
                    if score
                ]


def _check_count(count: int) -> None:
    if count < 1:
        raise SettingError(f"count must be at least 1, not {count}.")
