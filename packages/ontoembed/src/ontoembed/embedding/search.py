"""Exact nearest neighbours: through FAISS where it has the metric and the vectors are dense, else by products."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from ontoembed.core.matrices import Dense
from ontoembed.embedding.metrics import Metric, Vectors, dense, metric_named
from ontoembed.io.tensors import blocks
from ontoembed.ontology.columns import Indices

_BLOCK_VALUES = 1 << 23
_RESIDENT_BYTES = 1 << 29
"""Mapped vectors up to this size stay in memory between searches."""


def nearest(
    vectors: Vectors, queries: Vectors, count: int, metric: str = "cosine", squares: dict[int, Dense] | None = None
) -> tuple[Dense, Indices]:
    """Scores and rows, (queries, count), best first. A score is the cosine, or the negated distance.

    `squares` keeps the lengths of each block for the next search of the same vectors.
    """
    measure, count = metric_named(metric), min(count, vectors.shape[0])
    if not queries.shape[0]:
        return np.empty((0, count), np.float32), np.empty((0, count), int)
    # FAISS's search needs a normalised copy for the cosine, which for one query would be most of the work.
    if suits_faiss(vectors, measure) and (queries.shape[0] > 1 or metric != "cosine"):
        return _by_faiss(vectors, dense(queries), count, measure)
    gaps, rows, squares = [], [], {} if squares is None else squares
    for start, points in _blocks(vectors):
        if start not in squares:
            squares[start] = measure.squares(points)
        compare, step = measure.against(points, squares[start]), max(_BLOCK_VALUES // points.shape[0], 1)
        found = [_lowest(compare(queries[at : at + step]), count) for at in range(0, queries.shape[0], step)]
        gaps.append(np.vstack([part for part, _ in found]))
        rows.append(np.vstack([part for _, part in found]) + start)
    best, places = _lowest(np.hstack(gaps), count)
    return measure.scores(best).astype(np.float32), np.take_along_axis(np.hstack(rows), places, 1)


def suits_faiss(vectors: Vectors, metric: Metric) -> bool:
    return metric.faiss_measure is not None and not sparse.issparse(vectors)


def faiss_measure(metric: Metric) -> Any:
    import faiss  # late, because on macOS its OpenMP clashes with torch's

    return getattr(faiss, str(metric.faiss_measure))


def gathered(vectors: Vectors, rows: Indices) -> Vectors:
    """These rows, with zeros for -1. No copy is made if they are all the rows in order."""
    if np.array_equal(rows, np.arange(vectors.shape[0])):
        return vectors
    known = np.flatnonzero(rows >= 0)
    ones = np.ones(len(known), np.float32)
    return sparse.csr_array((ones, (known, rows[known])), shape=(len(rows), vectors.shape[0])) @ vectors


def prepared_blocks(vectors: Dense, metric: Metric) -> Iterator[tuple[int, Dense]]:
    """Each block as FAISS takes it, with its first row."""
    return ((start, metric.prepared(block)) for start, block in _blocks(vectors))


def _blocks(vectors: Vectors) -> Iterator[tuple[int, Vectors]]:
    size = vectors.shape[0]
    step = max(_BLOCK_VALUES * size // max(vectors.size, 1), 1)
    if not sparse.issparse(vectors) and vectors.nbytes > _RESIDENT_BYTES:
        return blocks(vectors, step)
    return ((start, vectors[start : start + step] if size > step else vectors) for start in range(0, size, step))


def _by_faiss(vectors: Dense, queries: Dense, count: int, metric: Metric) -> tuple[Dense, Indices]:
    import faiss

    measure, queries = faiss_measure(metric), metric.prepared(queries)
    best = faiss.ResultHeap(len(queries), count, keep_max=measure == faiss.METRIC_INNER_PRODUCT)
    on_gpu = faiss.get_num_gpus() and len(queries) > 1 and count <= 2048  # the GPU's limit; one query gains nothing
    for start, points in prepared_blocks(vectors, metric):
        some = min(count, len(points))
        if on_gpu:
            found, rows = faiss.knn_gpu(faiss.StandardGpuResources(), queries, points, some, metric=measure)
        else:
            found, rows = faiss.knn(queries, points, some, measure)
        best.add_result(found, rows + start)
    best.finalize()
    return metric.scores_of_faiss(best.D), best.I


def _lowest(gaps: Dense, count: int) -> tuple[Dense, Indices]:
    """The lowest of each row, and their places, in order."""
    places = np.argpartition(gaps, min(count, gaps.shape[1]) - 1, axis=1)[:, :count]
    places = np.take_along_axis(places, np.lexsort([places, np.take_along_axis(gaps, places, 1)]), 1)
    return np.take_along_axis(gaps, places, 1), places
