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
    if metric == "cosine":
        vectors, queries = scaled_rows(vectors, 2), scaled_rows(queries, 2)
    columns, squares = vectors.T.tocsr(), vectors.power(2).sum(axis=1)
    step = max(_BLOCK_VALUES // vectors.shape[0], 1)
    results = []
    for start in range(0, queries.shape[0], step):
        some = queries[start : start + step]
        scores = (some @ columns).toarray()
        if metric != "cosine":
            scores = -np.sqrt(np.maximum(some.power(2).sum(axis=1)[:, None] + squares - 2 * scores, 0))
        rows = np.argpartition(-scores, count - 1, axis=1)[:, :count]
        rows = np.take_along_axis(rows, np.lexsort([rows, -np.take_along_axis(scores, rows, 1)]), 1)
        results.append((np.take_along_axis(scores, rows, 1), rows))
    return np.concatenate([scores for scores, _ in results]), np.concatenate([rows for _, rows in results])
