"""Vectors for concepts that were not there in training. Without a pretrained encoder, this needs no torch."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ontoembed.core.errors import SettingError
from ontoembed.core.matrices import Dense, scaled_rows, unit
from ontoembed.embedding.model import Embedding
from ontoembed.embedding.new_concepts import NewConcept, as_ontology
from ontoembed.embedding.search import nearest
from ontoembed.methods.text_graph import geometry
from ontoembed.methods.text_graph.features import Vocabulary
from ontoembed.ontology.lookup import find_concepts

PARENT_WEIGHT = 0.6
"""The weight of the parents' direction, beside text at 1."""
NEIGHBOURS, INVERSE_TEMPERATURE = 5, 20.0
"""Without parents, a concept is placed among this many with the most similar direction, by a softmax."""


def encode(embedding: Embedding, concepts: Sequence[NewConcept]) -> Dense:
    """A concept without parents, and with no word or trigram that the ontology has, gets zeros."""
    if not concepts:
        return np.empty((0, embedding.dim), np.float32)
    has_parents = np.array([bool(concept.parents) for concept in concepts], np.float32)
    if not len(embedding.state["features"]) and not has_parents.all():
        raise SettingError("This model was trained without text. Give the new concept's parents.")
    directions = _text_directions(embedding, concepts)
    shares, anchor_vectors = _choose_anchors(embedding, concepts, directions)
    anchors = geometry.separate(anchor_vectors)
    directions = unit(directions + PARENT_WEIGHT * has_parents[:, None] * unit(shares @ anchors.directions))
    vectors = geometry.join(directions, shares @ anchors.places, shares @ anchors.remoteness + has_parents)
    vectors[~directions.any(axis=1)] = 0
    return vectors


def _text_directions(embedding: Embedding, concepts: Sequence[NewConcept]) -> Dense:
    vocabulary = Vocabulary.of_state(embedding.state)
    rows = vocabulary.rows(as_ontology(concepts), embedding.info["settings"].get("encoder"))
    used = np.unique(rows.indices)
    return unit(rows[:, used] @ embedding.state["features"][used].astype(np.float32))


def _choose_anchors(
    embedding: Embedding, concepts: Sequence[NewConcept], directions: Dense
) -> tuple[sparse.csr_array, Dense]:
    """The vectors that the concepts take their place from, and each one's share: (concepts, anchors)."""
    counts = np.array([len(concept.parents) for concept in concepts])
    anchors = find_concepts(embedding.ontology, [parent for concept in concepts for parent in concept.parents])
    anchored = np.repeat(np.arange(len(concepts)), counts)
    weights = np.ones(len(anchors))
    if len(orphans := np.flatnonzero(counts == 0)):
        scores, rows = nearest(embedding.vectors[:, : directions.shape[1]], directions[orphans], NEIGHBOURS)
        anchors = np.append(anchors, rows)
        anchored = np.append(anchored, np.repeat(orphans, rows.shape[1]))
        weights = np.append(weights, np.exp(INVERSE_TEMPERATURE * scores))
    shares = scaled_rows(sparse.csr_array((weights, (anchored, np.arange(len(anchors))))))
    return shares, embedding.rows(anchors)
