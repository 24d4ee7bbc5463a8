"""The report's map: concepts in two dimensions, and the branches that colour them."""

import numpy as np
from scipy import sparse

from ontoembed.embedding.search import Vectors, nearest
from ontoembed.evaluation.split import Split
from ontoembed.matrices import Dense
from ontoembed.ontology.ancestors import with_ancestors
from ontoembed.ontology.columns import Indices
from ontoembed.ontology.model import Ontology

MAX_MAPPED = 50_000
LANDMARKS = 3000
BRANCHES = 10
LARGEST_BRANCH = 0.2
_ANCHORS = 5


def mapped_rows(split: Split) -> Indices:
    """The rows of the whole ontology that are on the map: those trained on, or a sample of them."""
    return np.sort(np.random.default_rng(0).permutation(split.kept)[:MAX_MAPPED])


def layout(vectors: Vectors) -> Dense:
    """(concepts, 2) within the unit square: t-SNE of a sample, and the rest beside their nearest in it."""
    rng = np.random.default_rng(0)
    size = vectors.shape[0]
    chosen = rng.permutation(size)[:LANDMARKS]
    landmarks = _embedded(vectors[chosen], rng)
    positions = np.empty((size, 2))
    if size > LANDMARKS:
        anchors = landmarks[nearest(vectors[chosen], vectors, _ANCHORS)[1]]
        # An anchor far from the nearest one would pull the concept into the void between two clusters.
        close = np.linalg.norm(anchors - anchors[:, :1], axis=2) < 0.05
        weights = close * rng.exponential(size=close.shape) / np.arange(1, _ANCHORS + 1)
        positions = np.einsum("ij,ijk->ik", weights / weights.sum(axis=1, keepdims=True), anchors)
        positions += rng.normal(0, 0.002, positions.shape)
    positions[chosen] = landmarks
    return positions.clip(0, 1)


def _embedded(vectors: Vectors, rng: np.random.Generator) -> Dense:
    from sklearn.manifold import TSNE

    size = vectors.shape[0]
    perplexity = min(30, (size - 2) / 3)
    if perplexity < 1:
        return rng.random((size, 2))
    scores, rows = nearest(vectors, vectors, int(3 * perplexity) + 2)
    distances = np.sqrt(np.maximum(2 - 2 * scores, 1e-12))
    graph = sparse.csr_array((distances.ravel(), rows.ravel(), np.arange(size + 1) * rows.shape[1]), (size, size))
    tsne = TSNE(perplexity=perplexity, metric="precomputed", init="random", max_iter=500, angle=0.8, random_state=0)
    points = tsne.fit_transform(graph)
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    return np.asarray(0.5 + points / max(2 * abs(points).max(), 1e-12))


def branches(ontology: Ontology, rows: Indices) -> tuple[list[int], Indices]:
    """The concepts that name the branches, and each row's position among them (-1 for none).

    Each branch in turn is the one with the most concepts not yet coloured, up to a fifth of all where that is possible.
    """
    under = with_ancestors(sparse.eye_array(len(ontology), dtype=bool, format="csr")[rows], ontology).T.tocsr()
    colours, roots = np.full(len(rows), -1), list[int]()
    while len(roots) < BRANCHES:
        sizes = under @ (colours < 0).astype(np.int32)
        sizes[sizes < max(len(rows) / 200, 2)] = 0
        if not sizes.any():
            break
        root = int(np.where(sizes > LARGEST_BRANCH * len(rows), 1 / np.maximum(sizes, 1), sizes).argmax())
        members = under[[root]].indices
        colours[members[colours[members] < 0]] = len(roots)
        roots.append(root)
    return roots, colours
