"""Vectors for concepts that were not there in training. This needs no torch."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
from scipy import sparse

from ontoembed.core.errors import SettingError
from ontoembed.core.matrices import Dense, scaled_rows, unit
from ontoembed.embedding.model import Embedding, NewConcept
from ontoembed.embedding.search import nearest
from ontoembed.methods.text_graph import geometry
from ontoembed.methods.text_graph.features import Vocabulary
from ontoembed.ontology.columns import texts
from ontoembed.ontology.lookup import find_concepts
from ontoembed.ontology.model import Ontology

PARENTS = 0.6
"""The weight of the parents' direction, beside text at 1."""
NEIGHBOURS, SHARPNESS = 5, 20.0
"""Without parents, a concept is placed among this many with the most similar direction, mostly by the best."""


def encode(embedding: Embedding, concepts: Sequence[NewConcept]) -> Dense:
    """A concept without parents, and with no word or trigram that the ontology has, gets zeros."""
    if not concepts:
        return np.empty((0, embedding.dim), np.float32)
    counts = np.array([len(concept.parents) for concept in concepts])
    if not len(embedding.state["buckets"]) and not counts.all():
        raise SettingError("This model was trained without text. Give the new concept's parents.")
    directions = _of_text(embedding, concepts)
    parents = find_concepts(embedding.ontology, [parent for concept in concepts for parent in concept.parents])
    owners, anchors, weights = np.repeat(np.arange(len(concepts)), counts), parents, np.ones(len(parents))
    if len(orphans := np.flatnonzero(counts == 0)):
        scores, rows = nearest(embedding.vectors[:, : directions.shape[1]], directions[orphans], NEIGHBOURS)
        owners = np.append(owners, np.repeat(orphans, rows.shape[1]))
        anchors, weights = np.append(anchors, rows), np.append(weights, np.exp(SHARPNESS * scores))
    shares = scaled_rows(sparse.csr_array((weights, (owners, np.arange(len(anchors))))))
    above, places, remoteness = (shares @ part for part in geometry.separated(embedding.rows(anchors)))
    is_child = (counts > 0).astype(np.float32)
    directions = unit(directions + PARENTS * is_child[:, None] * unit(above))
    vectors = geometry.joined(directions, places, remoteness + is_child)
    vectors[~directions.any(axis=1)] = 0
    return vectors


def _of_text(embedding: Embedding, concepts: Sequence[NewConcept]) -> Dense:
    synonyms = [{"concept": at, "text": name, "scope": 0} for at, new in enumerate(concepts) for name in new.synonyms]
    columns = {"id": [""] * len(concepts)} | {c: [getattr(new, c) for new in concepts] for c in ("label", "definition")}
    described = Ontology(pa.table({name: texts(column) for name, column in columns.items()}))
    described = replace(described, synonyms=pa.Table.from_pylist(synonyms, described.synonyms.schema))
    rows = Vocabulary(embedding.state["buckets"], embedding.state["rarity"]).rows(described)
    used = np.unique(rows.indices)
    return unit(rows[:, used] @ embedding.state["features"][used].astype(np.float32))
