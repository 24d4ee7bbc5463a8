"""The report's map: concepts in two dimensions, and the branches that colour them."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ontoembed.core.matrices import Dense
from ontoembed.embedding.index import SearchIndex
from ontoembed.embedding.metrics import Vectors, metric_named
from ontoembed.embedding.search import nearest
from ontoembed.evaluation.split import Split
from ontoembed.ontology.ancestors import ancestor_counts
from ontoembed.ontology.columns import Indices
from ontoembed.ontology.model import Ontology

MAX_MAPPED = 50_000
LANDMARKS = 3000
BRANCHES = 10
LARGEST_BRANCH = 1 / 6
NEIGHBOURS = 8
_ANCHORS = 5
_PROJECTED_DIM = 256


class ConceptMap(NamedTuple):
    positions: Dense
    """(concepts, 2)"""
    neighbours: Indices
    """(concepts, NEIGHBOURS): the nearest vectors among those on the map. A concept fills its own empty places."""


def mapped_rows(split: Split) -> Indices:
    """The rows of the whole ontology that are on the map: those trained on, or a sample of them."""
    return np.sort(np.random.default_rng(0).permutation(split.kept)[:MAX_MAPPED])


def draw_map(vectors: Vectors, metric: str) -> ConceptMap:
    return ConceptMap(layout(vectors, metric), find_neighbours(vectors, metric))


def find_neighbours(vectors: Vectors, metric: str) -> Indices:
    size = vectors.shape[0]
    if isinstance(vectors, sparse.csr_array) and size > LANDMARKS:
        # Only dense vectors can be indexed, and a random projection nearly keeps their distances.
        vectors = vectors[:, np.unique(vectors.indices)]
        vectors = vectors @ np.random.default_rng(0).standard_normal((vectors.shape[1], _PROJECTED_DIM), np.float32)
    _, rows = SearchIndex(vectors, metric, queries=size, recall=0.9).search(vectors, NEIGHBOURS + 1)
    themselves = np.arange(size)[:, None]
    rows = np.where((rows >= 0) & metric_named(metric).usable(vectors)[:, None], rows, themselves)
    others_first = np.argsort(rows == themselves, axis=1, kind="stable")
    return np.take_along_axis(rows, others_first, 1)[:, :NEIGHBOURS]


def layout(vectors: Vectors, metric: str = "cosine") -> Dense:
    """(concepts, 2) within the unit square: t-SNE of a sample, and the rest beside their nearest in it."""
    rng = np.random.default_rng(0)
    chosen = rng.permutation(vectors.shape[0])[:LANDMARKS]
    # t-SNE scatters equal vectors in a ring, so only one of each goes in.
    fingerprints = metric_named(metric).prepared(vectors[chosen] @ rng.standard_normal((vectors.shape[1], 4)))
    chosen = chosen[np.unique(fingerprints.round(5), axis=0, return_index=True)[1]]
    landmarks = _run_tsne(vectors[chosen], metric, rng)
    distances, rows = _nearest(vectors[chosen], vectors, _ANCHORS, metric)
    anchors = landmarks[rows]
    # An anchor far from the nearest one would pull the concept into the void between two clusters.
    close = np.linalg.norm(anchors - anchors[:, :1], axis=2) < 0.05
    weights = close * rng.exponential(size=close.shape) / distances
    positions = np.einsum("ij,ijk->ik", weights / weights.sum(axis=1, keepdims=True), anchors)
    return np.asarray((positions + rng.normal(0, 0.003, positions.shape)).clip(0, 1))


def _nearest(vectors: Vectors, queries: Vectors, count: int, metric: str) -> tuple[Dense, Indices]:
    """Distances, which are never quite 0, and rows."""
    scores, rows = nearest(vectors, queries, count, metric)
    return np.maximum(metric_named(metric).best - scores, 1e-6), rows


def _run_tsne(vectors: Vectors, metric: str, rng: np.random.Generator) -> Dense:
    from sklearn.manifold import TSNE

    size = vectors.shape[0]
    perplexity = min(30, (size - 2) / 3)
    if perplexity < 1:
        return rng.random((size, 2))
    distances, rows = _nearest(vectors, vectors, int(3 * perplexity) + 2, metric)
    roots = np.sqrt(distances)  # t-SNE squares them
    graph = sparse.csr_array((roots.ravel(), rows.ravel(), np.arange(size + 1) * rows.shape[1]), (size, size))
    tsne = TSNE(perplexity=perplexity, metric="precomputed", init="random", max_iter=500, angle=0.8, random_state=0)
    points = tsne.fit_transform(graph)
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    return np.asarray(0.5 + points / max(2 * abs(points).max(), 1e-12))


def branches(ontology: Ontology, rows: Indices) -> tuple[list[int], Indices]:
    """The concepts that name the branches, and each row's position among them (-1 for none).

    Of the concepts above at most a sixth of the rows, each in turn is the one that colours the most of them anew.
    """
    mapped = sparse.eye_array(len(ontology), dtype=bool, format="csr")[rows]
    totals = ancestor_counts(mapped, ontology)
    # In a flat ontology, every branch is larger than that.
    limit = max(LARGEST_BRANCH * len(rows), totals.min(where=totals > 1, initial=len(rows)))
    uncoloured = totals * (totals <= limit)
    colours, roots = np.full(len(rows), -1), list[int]()
    while len(roots) < BRANCHES:
        if uncoloured[root := int(uncoloured.argmax())] < 2:
            break
        new = np.flatnonzero(np.isin(rows, ontology.subtree([root])) & (colours < 0))
        colours[new] = len(roots)
        uncoloured -= ancestor_counts(mapped[new], ontology)
        roots.append(root)
    return roots, colours
