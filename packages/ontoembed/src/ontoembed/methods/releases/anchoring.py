"""Puts newly trained vectors into the space of an earlier model, whose unchanged concepts are the anchors."""

import numpy as np

from ontoembed.core.matrices import Dense
from ontoembed.embedding.index import SearchIndex
from ontoembed.embedding.metrics import metric_named
from ontoembed.embedding.model import Embedding
from ontoembed.io.tensors import Array
from ontoembed.methods.releases.changes import Changes, previous_rows
from ontoembed.ontology.columns import Indices

NEAREST_ANCHORS = 16
RIDGE = 0.1
"""Relative to the squared length of a vector."""
MOVE_FOR_TEXT, MOVE_FOR_EDGES = 0.5, 0.7
"""How far a changed concept goes from its old vector toward the one that it would get as a new concept."""
_SAMPLED_PAIRS = 20_000
_BLOCK_ROWS = 2048


def sample_pairs(embedding: Embedding, previous: Embedding) -> tuple[Dense, Dense]:
    """The new and the old vectors of some concepts that both have."""
    old_rows = previous_rows(previous.ontology, embedding.ontology)
    shared = np.flatnonzero(old_rows >= 0)
    shared = shared[:: -(-len(shared) // _SAMPLED_PAIRS)]
    return embedding.rows(shared), previous.rows(old_rows[shared])


def find_rotation(source: Dense, target: Dense) -> Dense:
    """Orthogonal Procrustes: the rotation that brings the rows of `source` closest to those of `target`."""
    left, _, right = np.linalg.svd((source.T @ target).astype(np.float64))
    return np.asarray(left @ right, np.float32)


def rotate(vectors: Array, rotation: Dense) -> None:
    """In place, since the vectors may fill most of the memory."""
    for start in range(0, len(vectors), _BLOCK_ROWS):
        block = vectors[start : start + _BLOCK_ROWS]
        block[:] = block.astype(np.float32, copy=False) @ rotation


def anchor(embedding: Embedding, previous: Embedding, changes: Changes) -> None:
    """In place: unchanged concepts get their old vectors, and the others are fitted in among those.

    The embedding has been rotated onto the previous one.
    """
    metric, vectors = metric_named(embedding.metric), embedding.vectors
    anchors, moving = np.flatnonzero(changes.unchanged), np.flatnonzero(~changes.unchanged)
    index = SearchIndex(vectors[anchors], metric.name, queries=len(moving)) if len(anchors) else None
    shares = np.where(changes.edges_changed, MOVE_FOR_EDGES, MOVE_FOR_TEXT)
    for rows in _split(moving):
        points = metric.to_flat(vectors[rows])
        if index:
            _, nearest = index.search(vectors[rows], NEAREST_ANCHORS)
            points = points + _estimate_offsets(points, anchors[nearest], embedding, previous, changes)
        changed = np.flatnonzero(changes.previous[rows] >= 0)
        old_points = metric.to_flat(previous.rows(changes.previous[rows[changed]]))
        points[changed] = old_points + shares[rows[changed], None] * (points[changed] - old_points)
        vectors[rows] = metric.from_flat(points, vectors[rows])
    for rows in _split(anchors):
        vectors[rows] = previous.rows(changes.previous[rows])


def _estimate_offsets(
    points: Dense, anchors: Indices, embedding: Embedding, previous: Embedding, changes: Changes
) -> Dense:
    """How far each point must go to keep its place among its `anchors`, when these go back to their old vectors.

    A ridge regression writes the point as a weighted sum of its anchors, and their offsets get the same weights.
    """
    metric, shape = metric_named(embedding.metric), (*anchors.shape, embedding.dim)
    new = metric.to_flat(embedding.rows(anchors.ravel())).reshape(shape)
    old = metric.to_flat(previous.rows(changes.previous[anchors.ravel()])).reshape(shape)
    ridges = RIDGE * np.square(new).sum(axis=2).mean(axis=1) + 1e-12
    products = new @ new.transpose(0, 2, 1) + ridges[:, None, None] * np.eye(anchors.shape[1])
    weights = np.linalg.solve(products, new @ points[:, :, None])
    return np.asarray((weights.transpose(0, 2, 1) @ (old - new))[:, 0], np.float32)


def _split(rows: Indices) -> list[Indices]:
    return [rows[start : start + _BLOCK_ROWS] for start in range(0, len(rows), _BLOCK_ROWS)]
