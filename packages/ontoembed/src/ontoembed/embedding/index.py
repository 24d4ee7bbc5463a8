"""An index for many searches: exact while that is quick, otherwise approximate with a measured recall."""

from typing import Any

import numpy as np
from scipy import sparse

from ontoembed.embedding.search import METRICS, Vectors, nearest, prepared, prepared_blocks, scores_of
from ontoembed.matrices import Dense
from ontoembed.ontology.columns import Indices
from ontoembed.support.errors import InputError, SettingError

MAX_EXACT_PRODUCTS = 2 * 10**11
"""Queries x vectors x dimensions: a few seconds of exact search."""
MIN_QUERIES = 4000
"""Building an index costs about as much as a few thousand exact searches."""
MAX_UNCOMPRESSED_BYTES = 1 << 29
_SAMPLED, _NEAREST = 250, 10


class SearchIndex:
    """Searches `vectors` by `metric`, in the quickest way for the expected number of `queries`.

    An approximate index (FAISS inverted lists) looks into as many lists as it needs to find the share `recall` of the
    true ten nearest, for a sample of the vectors. The attribute `recall` is then measured on a second sample.
    Sparse vectors are always searched exactly.
    """

    def __init__(self, vectors: Vectors, metric: str = "cosine", queries: int = 100_000, recall: float = 0.95) -> None:
        if metric not in METRICS or not 0 < recall <= 1:
            raise SettingError(f"metric must be one of {', '.join(METRICS)}, and recall above 0 and at most 1.")
        self._vectors, self._metric = vectors, metric
        self._lists: Any = None
        self.recall = 1.0
        size, dim = vectors.shape
        large = min(queries, size) >= MIN_QUERIES and queries * size * dim > MAX_EXACT_PRODUCTS
        if large and recall < 1 and not sparse.issparse(vectors):
            rng = np.random.default_rng(0)
            self._lists = _inverted_lists(vectors, metric, rng)
            self._tune(recall, rng)

    @property
    def exact(self) -> bool:
        return self._lists is None

    def search(self, queries: Vectors, count: int = 10) -> tuple[Dense, Indices]:
        """Scores and rows, (queries, count), best first. An approximate index that finds too few gives row -1."""
        if queries.ndim != 2 or queries.shape[1] != self._vectors.shape[1] or count < 1:
            raise InputError(f"Give a matrix of queries with {self._vectors.shape[1]} columns, and a count above 0.")
        if self.exact:
            return nearest(self._vectors, queries, count, self._metric)
        found, rows = self._lists.search(prepared(queries, self._metric), min(count, len(self._vectors)))
        return scores_of(found, self._metric), rows

    def _tune(self, wanted: float, rng: np.random.Generator) -> None:
        sample = self._vectors[rng.choice(len(self._vectors), 2 * _SAMPLED, replace=False)]
        bar = nearest(self._vectors, sample, _NEAREST + 1, self._metric)[0][:, -1:]
        while self._recall(sample[:_SAMPLED], bar[:_SAMPLED]) < wanted:
            self._lists.nprobe *= 2
            if self._lists.nprobe > self._lists.nlist // 8:  # no quicker than exact search any more
                self._lists = None
                return
        self.recall = self._recall(sample[_SAMPLED:], bar[_SAMPLED:])

    def _recall(self, sample: Dense, bar: Dense) -> float:
        """By true score, so that any of several equal vectors counts. Finding the query itself does not."""
        rows = self.search(sample, _NEAREST + 1)[1]
        points = prepared(self._vectors[rows.ravel()], self._metric).reshape(*rows.shape, -1)
        queries = prepared(sample, self._metric)[:, None]
        true = (points * queries).sum(2) if self._metric == "cosine" else -np.linalg.norm(points - queries, axis=2)
        hits = ((true >= bar - 1e-5 * np.maximum(abs(bar), 1)) & (rows >= 0)).sum(axis=1)
        return float(np.maximum(hits - 1, 0).mean() / _NEAREST)


def _inverted_lists(vectors: Dense, metric: str, rng: np.random.Generator) -> Any:
    import faiss  # late, because on macOS its OpenMP clashes with torch's

    lists = int(len(vectors) ** 0.5)
    storage = "Flat" if vectors.nbytes <= MAX_UNCOMPRESSED_BYTES else "SQ8"
    measure = faiss.METRIC_INNER_PRODUCT if metric == "cosine" else faiss.METRIC_L2
    index = faiss.index_factory(vectors.shape[1], f"IVF{lists},{storage}", measure)
    share = 50 * lists / len(vectors)
    index.train(np.concatenate([b[rng.random(len(b)) < share] for _, b in prepared_blocks(vectors, metric)]))
    for _, block in prepared_blocks(vectors, metric):
        index.add(block)
    return index
