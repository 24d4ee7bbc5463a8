"""Distance preservation: do vector distances order concepts as path distances do?"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from ontoembed.core.matrices import Dense
from ontoembed.embedding.metrics import Vectors, metric_named
from ontoembed.evaluation import paths
from ontoembed.ontology.columns import Indices

POOLS, POOL_SIZE = 10, 100
HOP_SOURCES, MAX_HOPS, PER_HOP = 500, 6, 5
CHANCE = 0.5
FLAT = ("cosine", "euclidean")
"""The dissertation scores vectors under both. Those of a curved space make sense under their own metric alone."""


@dataclass(frozen=True, eq=False)
class Trial:
    """Each of the first `len(paths)` concepts ranks the others."""

    concepts: Indices
    paths: Dense
    """(references, concepts)"""

    def others(self, distances: Dense) -> Dense:
        """A (references, concepts) matrix without each reference's distance to itself."""
        return np.asarray(distances[np.eye(len(distances), len(self.concepts)) == 0].reshape(len(distances), -1))


def pool_trials(graph: sparse.csr_array, candidates: Indices, rng: np.random.Generator) -> list[Trial]:
    """Random pools, in which every concept ranks the others."""
    many = len(candidates) > POOL_SIZE
    pools = [rng.choice(candidates, POOL_SIZE, replace=False) for _ in range(POOLS)] if many else [candidates]
    return [Trial(pool, paths.among(graph, pool)) for pool in pools]


def hop_trials(graph: sparse.csr_array, candidates: Indices, rng: np.random.Generator) -> list[Trial]:
    """Random concepts, each of which ranks a few from every path distance up to `MAX_HOPS`."""
    linked = candidates[np.diff(graph.indptr)[candidates] > 0]
    sources = rng.choice(linked, min(HOP_SOURCES, len(linked)), replace=False)
    return [
        Trial(np.append(source, ring[ring >= 0]), np.append(0.0, np.nonzero(ring >= 0)[0] + 1)[None])
        for source, ring in zip(sources, paths.rings(graph, sources, MAX_HOPS, PER_HOP, rng), strict=True)
    ]


def errors(vectors: Vectors, trials: list[Trial], name: str, vectors_metric: str = "cosine") -> dict[str, float]:
    """The mean rank error under each metric that suits the vectors, and as `name` the mean of those."""
    if not trials:
        return {}
    by_metric = {}
    for metric in FLAT if vectors_metric in FLAT else [vectors_metric]:
        by_trial = [
            rank_error(trial.others(trial.paths), trial.others(_distances(vectors, trial, metric))) for trial in trials
        ]
        by_metric[f"{name}_{metric}"] = float(np.concatenate(by_trial).mean())
    return {name: sum(by_metric.values()) / len(by_metric), **by_metric}


def by_hop(vectors: Vectors, trials: list[Trial], metric: str) -> list[list[float]]:
    """For each path distance from 1: percentiles 10, 25, 50, 75 and 90 of the vectors' distance."""
    if not trials:
        return []
    hops = np.concatenate([trial.paths[0] for trial in trials])
    distances = np.concatenate([_distances(vectors, trial, metric)[0] for trial in trials])
    return [
        np.percentile(distances[hops == hop], [10, 25, 50, 75, 90]).round(4).tolist()
        for hop in range(1, int(hops.max()) + 1)
    ]


def rank_error(truth: Dense, distances: Dense) -> Dense:
    """Per row, the squared rank displacement: 0 is the same order, 0.5 is chance or no order, 1 is the reverse.

    It is (1 - Spearman's rho) / 2. Tied values share their mean rank.
    """
    first, second = _centred_ranks(truth), _centred_ranks(distances)
    scale = np.sqrt((first**2).sum(axis=1) * (second**2).sum(axis=1))
    return np.asarray(CHANCE * (1 - (first * second).sum(axis=1) / np.maximum(scale, 1e-12)))


def _centred_ranks(values: Dense) -> Dense:
    """Twice the distance from the middle rank. Rows are short, so comparing all pairs is quickest."""
    below = values[:, None, :] < values[:, :, None]
    return np.asarray(below.sum(axis=2) - below.sum(axis=1), float)


def _distances(vectors: Vectors, trial: Trial, metric: str) -> Dense:
    """(references, concepts)"""
    points = vectors[trial.concepts]
    if isinstance(points, sparse.csr_array):
        points = points[:, np.union1d(points.indices, [0])].toarray()
    measure = metric_named(metric)
    points = measure.prepared(points)
    references = len(trial.paths)
    # From differences, not from a matrix product, whose rounding would part the distances of equal vectors.
    differences = cdist(points[:references], points, "sqeuclidean").astype(np.float32).astype(float)
    squares = measure.squares(points)
    return measure.distances(measure.gaps(differences, squares[:references, None], squares))
