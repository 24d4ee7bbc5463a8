"""Path distances in the undirected graph, by breadth-first search from 64 concepts at once (one bit each)."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from ontoembed.core.matrices import Dense
from ontoembed.ontology.columns import Indices

_BITS = np.uint64(1) << np.arange(64, dtype=np.uint64)
_DEEPEST = 64
"""Each level costs a pass over the graph. Beyond this depth, one search per source is quicker."""


def among(graph: sparse.csr_array, pool: Indices) -> Dense:
    """(pool, pool) path distances; infinite where there is no path."""
    paths = np.where(np.eye(len(pool), dtype=bool), 0, np.inf)
    for start in range(0, len(pool), len(_BITS)):
        sources, rows = pool[start : start + len(_BITS)], paths[start : start + len(_BITS)]
        for hops, level in enumerate(_levels(graph, sources), 1):
            rows[(_BITS[: len(sources), None] & level[pool]) > 0] = hops
            if np.isfinite(rows).all():
                break
            if hops == _DEEPEST:
                rows[:] = [csgraph.dijkstra(graph, indices=source, unweighted=True)[pool] for source in sources]
                break
    return paths


def rings(graph: sparse.csr_array, sources: Indices, hops: int, size: int, rng: np.random.Generator) -> Indices:
    """(sources, hops, size): concepts drawn from each path distance 1 to `hops`; -1 where there are too few."""
    drawn = np.full((len(sources), hops, size), -1)
    for start in range(0, len(sources), len(_BITS)):
        some = sources[start : start + len(_BITS)]
        for hop, level in enumerate(islice(_levels(graph, some), hops)):
            reached = np.flatnonzero(level)
            marks = level[reached]
            for at, bit in enumerate(_BITS[: len(some)], start):
                ring = np.flatnonzero((marks & bit) > 0)
                chosen = rng.choice(ring, min(size, len(ring)), replace=False)
                drawn[at, hop, : len(chosen)] = reached[chosen]
    return drawn


def _levels(graph: sparse.csr_array, sources: Indices) -> Iterator[NDArray[np.uint64]]:
    """For 1, 2, ... hops: per concept, the bits of the distinct sources that lie exactly that far from it."""
    linked = np.flatnonzero(np.diff(graph.indptr))
    starts, neighbours = graph.indptr[linked].astype(np.intp), graph.indices.astype(np.intp)
    level = np.zeros(graph.shape[0], np.uint64)
    level[sources] = _BITS[: len(sources)]
    unseen = ~level
    while level.any():
        level[linked] = np.bitwise_or.reduceat(level.take(neighbours), starts)
        level &= unseen
        unseen ^= level
        yield level
