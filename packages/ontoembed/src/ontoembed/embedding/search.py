"""Exact nearest neighbours: through FAISS for dense vectors, by a sparse product for sparse ones."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from ontoembed.matrices import Dense, scaled_rows, unit
from ontoembed.ontology.columns import Indices
from ontoembed.support.tensors import blocks

Vectors: TypeAlias = Dense | sparse.csr_array
METRICS = ("cosine", "euclidean")
_BLOCK_VALUES = 1 << 23


def nearest(vectors: Vectors, queries: Vectors, count: int, metric: str = "cosine") -> tuple[Dense, Indices]:
    """Scores and rows, (queries, count), best first. A score is the cosine, or the negated Euclidean distance."""
    count = min(count, vectors.shape[0])
    if sparse.issparse(vectors):
        return _nearest_sparse(vectors, sparse.csr_array(queries), count, metric)
    import faiss  # late, because on macOS its OpenMP clashes with torch's

    cosine = metric == "cosine"
    queries = prepared(queries, metric)
    best = faiss.ResultHeap(len(queries), count, keep_max=cosine)
    for start, points in prepared_blocks(vectors, metric):
        found, rows = _knn(queries, points, min(count, len(points)), cosine)
        best.add_result(found, rows + start)
    best.finalize()
    return scores_of(best.D, metric), best.I


def gathered(vectors: Vectors, rows: Indices) -> Vectors:
    """These rows, with zeros for -1. No copy is made if they are all the rows in order."""
    if np.array_equal(rows, np.arange(vectors.shape[0])):
        return vectors
    known = np.flatnonzero(rows >= 0)
    ones = np.ones(len(known), np.float32)
    return sparse.csr_array((ones, (known, rows[known])), shape=(len(rows), vectors.shape[0])) @ vectors


def directions(vectors: Vectors) -> Vectors:
    """Rows of length 1, dense or sparse as they came."""
    return scaled_rows(vectors, 2) if sparse.issparse(vectors) else unit(vectors)


def prepared(vectors: Dense, metric: str) -> Dense:
    """As FAISS takes them: contiguous float32, and for the cosine of length 1."""
    return np.ascontiguousarray(unit(vectors) if metric == "cosine" else vectors, np.float32)


def prepared_blocks(vectors: Dense, metric: str) -> Iterator[tuple[int, Dense]]:
    """Each block with its first row. Memory-mapped vectors are never in memory as a whole."""
    for start, block in blocks(vectors, max(_BLOCK_VALUES // vectors.shape[1], 1)):
        yield start, prepared(block, metric)


def scores_of(found: Dense, metric: str) -> Dense:
    """From FAISS's inner products or squared distances."""
    return found if metric == "cosine" else -np.sqrt(np.maximum(found, 0))


def _knn(queries: Dense, points: Dense, count: int, cosine: bool) -> Any:
    import faiss

    metric = faiss.METRIC_INNER_PRODUCT if cosine else faiss.METRIC_L2
    if faiss.get_num_gpus() and len(queries) > 1 and count <= 2048:  # the GPU's limit; one query gains nothing
        return faiss.knn_gpu(faiss.StandardGpuResources(), queries, points, count, metric=metric)
    return faiss.knn(queries, points, count, metric)


def _nearest_sparse(
    vectors: sparse.csr_array, queries: sparse.csr_array, count: int, metric: str
) -> tuple[Dense, Indices]:
    step = max(_BLOCK_VALUES * vectors.shape[0] // max(vectors.nnz, 1), 1)
    scores, rows = [], []
    for start in range(0, vectors.shape[0], step):
        found = [_best(block, count) for block in _sparse_scores(vectors[start : start + step], queries, metric)]
        scores.append(np.vstack([part for part, _ in found]))
        rows.append(np.vstack([part for _, part in found]) + start)
    best, places = _best(np.hstack(scores), count)
    return best, np.take_along_axis(np.hstack(rows), places, 1)


def _sparse_scores(points: sparse.csr_array, queries: sparse.csr_array, metric: str) -> Iterator[Dense]:
    """(queries, points), a few queries at a time."""
    if metric == "cosine":
        points, queries = scaled_rows(points, 2), scaled_rows(queries, 2)
    # One query is quicker without the cost of turning the points into columns.
    columns = points.T.tocsr() if queries.shape[0] > 1 else None
    squares = None if metric == "cosine" else points.power(2).sum(axis=1)
    step = max(_BLOCK_VALUES // points.shape[0], 1)
    for start in range(0, queries.shape[0], step):
        some = queries[start : start + step]
        products = (points @ some.toarray().T).T if columns is None else (some @ columns).toarray()
        if squares is None:
            yield products
        else:
            yield scores_of(some.power(2).sum(axis=1)[:, None] + squares - 2 * products, metric)


def _best(scores: Dense, count: int) -> tuple[Dense, Indices]:
    """The highest of each row, and their places, best first."""
    places = np.argpartition(-scores, min(count, scores.shape[1]) - 1, axis=1)[:, :count]
    places = np.take_along_axis(places, np.lexsort([places, -np.take_along_axis(scores, places, 1)]), 1)
    return np.take_along_axis(scores, places, 1), places
