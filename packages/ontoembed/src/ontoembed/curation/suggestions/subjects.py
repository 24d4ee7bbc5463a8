"""The concepts for which edges are sought, and the targets that they already imply."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from ontoembed.core.errors import SettingError
from ontoembed.embedding.metrics import Vectors
from ontoembed.embedding.model import Embedding
from ontoembed.embedding.new_concepts import NewConcept, as_ontology
from ontoembed.ontology.ancestors import with_ancestors
from ontoembed.ontology.columns import Indices
from ontoembed.ontology.lookup import find_concepts
from ontoembed.ontology.model import Ontology


@dataclass(frozen=True, eq=False)
class Subjects:
    """A block of old concepts, or of new ones. The matrices are boolean, (subjects, concepts of the ontology)."""

    texts: Ontology
    vectors: Vectors | None
    """None for new concepts that the embedding cannot encode."""
    themselves: sparse.csr_array
    """Empty for new concepts."""
    parents: sparse.csr_array
    targets: sparse.csr_array
    """By any relation."""
    neighbours: sparse.csr_array
    """By any relation, in either direction."""

    def __len__(self) -> int:
        return len(self.texts)

    @classmethod
    def of_rows(cls, embedding: Embedding, rows: Indices) -> "Subjects":
        """`rows` are distinct."""
        ontology = embedding.ontology
        themselves = _indicators(np.arange(len(rows)), rows, (len(rows), len(ontology)))
        texts = Ontology(ontology.concepts, synonyms=ontology.synonyms).subset(rows)
        targets = ontology.matrix()[rows]
        return cls(texts, embedding.vectors[rows], themselves, ontology.parents[rows], targets, ontology.graph[rows])

    @classmethod
    def of_new(cls, embedding: Embedding, concepts: Sequence[NewConcept]) -> "Subjects":
        shape = len(concepts), len(embedding)
        children = np.repeat(np.arange(len(concepts)), [len(concept.parents) for concept in concepts])
        parent_rows = find_concepts(embedding.ontology, [parent for concept in concepts for parent in concept.parents])
        parents = _indicators(children, parent_rows, shape)
        try:
            vectors = embedding.encode(concepts)
        except SettingError:
            vectors = None
        return cls(as_ontology(concepts), vectors, sparse.csr_array(shape, dtype=bool), parents, parents, parents)


def _indicators(rows: Indices, columns: Indices, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), bool), (rows.astype(np.int32), columns.astype(np.int32))), shape=shape)


class Implications:
    """Tells which edges of one relation would add nothing to the ontology, or close a cycle."""

    def __init__(self, ontology: Ontology, relation: int) -> None:
        self._ontology = ontology
        self._relation_edges = ontology.matrix([ontology.relations[relation]]) if relation else None
        is_a = ontology.edges[ontology.edges[:, 1] == 0]
        self._upside_down = replace(ontology, edges=is_a[:, ::-1])

    def lineage(self, subjects: Subjects) -> sparse.csr_array:
        """Each subject with its ancestors."""
        return with_ancestors(subjects.themselves + subjects.parents, self._ontology)

    def excluded(self, subjects: Subjects, lineage: sparse.csr_array) -> sparse.csr_array:
        """The subject, its ancestors, and all that is linked to it.

        For is_a, also its descendants. For another relation, also the targets that it has or inherits, and their
        ancestors.
        """
        if self._relation_edges is None:
            further = with_ancestors(subjects.themselves, self._upside_down)
        else:
            further = with_ancestors(lineage @ self._relation_edges, self._ontology)
        return sparse.csr_array(lineage + subjects.neighbours + further)
