"""An index for many searches: exact while that is quick, otherwise approximate with a measured recall."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ontoembed.core.errors import InputError, SettingError
from ontoembed.core.matrices import Dense
from ontoembed.embedding.faiss_process import FaissProcess
from ontoembed.embedding.metrics import Metric, Vectors, dense, metric_named
from ontoembed.embedding.search import merge_lowest, nearest, vector_blocks
from ontoembed.ontology.columns import Indices

MAX_EXACT_PRODUCTS = 2 * 10**11
"""Queries x vectors x dimensions: a few seconds of exact search."""
MIN_QUERIES = 4000
"""Building an index costs about as much as a few thousand exact searches."""
MAX_UNCOMPRESSED_BYTES = 1 << 29
_MAX_SHARE_READ = 1 / 6
"""An index that reads more of the vectors for a query is no quicker than exact search."""
_MAX_COUNT_ON_GPU = 2048
_TRAINING_VECTORS_PER_LIST = 50
_SAMPLED, _NEAREST = 250, 10


class SearchIndex:
    """Searches vectors in the quickest way for the expected number of queries.

    An approximate index (FAISS inverted lists, in a child process) looks into as many lists as it needs to reach the
    wanted recall on a sample of the vectors. Sparse vectors, and those of a metric that FAISS lacks, are always
    searched exactly.

    Args:
        vectors: One row per item, such as `Embedding.vectors`.
        metric: `cosine`, `euclidean` or `poincare`, such as `Embedding.metric`.
        queries: About how many queries will be asked in all.
        recall: The share of the true ten nearest to find. With 1, the search is exact.

    Attributes:
        recall: The share that was found, on a second sample.
    """

    def __init__(self, vectors: Vectors, metric: str = "cosine", queries: int = 100_000, recall: float = 0.95) -> None:
        if not 0 < recall <= 1:
            raise SettingError(f"recall must be above 0 and at most 1, not {recall}.")
        self._vectors = vectors
        self._metric = metric_named(metric)
        self._metric.check(vectors)
        self._faiss: FaissProcess | None = None
        self._probed_lists = 0
        self.recall = 1.0
        size, dim = vectors.shape
        is_large = min(queries, size) >= MIN_QUERIES and queries * size * dim > MAX_EXACT_PRODUCTS
        if is_large and suits_faiss(vectors, self._metric):
            self._faiss = faiss = FaissProcess()
            if recall < 1:
                self._build_lists(faiss, recall)
            if self.exact and not faiss.call("count_gpus"):
                self._faiss = None

    @property
    def exact(self) -> bool:
        """Whether every search finds the true nearest."""
        return not self._probed_lists

    def search(self, queries: Vectors, count: int = 10) -> tuple[Dense, Indices]:
        """Find the nearest vectors to each query.

        Args:
            queries: One row per query.
            count: How many to find for each.

        Returns:
            Scores and rows, both (queries, count), best first. An approximate index that finds too few gives row -1.
        """
        if queries.ndim != 2 or queries.shape[1] != self._vectors.shape[1] or count < 1:
            raise InputError(f"Give a matrix of queries with {self._vectors.shape[1]} columns, and a count above 0.")
        self._metric.check(queries)
        if self._faiss is None or (self.exact and count > _MAX_COUNT_ON_GPU):
            return nearest(self._vectors, queries, count, self._metric.name)
        prepared, count = self._metric.prepared(dense(queries)), min(count, len(self._vectors))
        if self.exact:
            negated_scores, rows = merge_lowest(self._search_on_gpu(self._faiss, prepared, count), count)
            return -negated_scores, rows
        values, rows = self._faiss.call("search", prepared, count, self._probed_lists)
        return self._metric.scores_of_faiss(values), rows

    def _search_on_gpu(self, faiss: FaissProcess, queries: Dense, count: int) -> Iterator[tuple[Dense, Indices]]:
        for start, block in self._prepared_blocks():
            measure = self._metric.faiss_measure
            values, rows = faiss.call("search_on_gpu", block, queries, min(count, len(block)), measure)
            yield -self._metric.scores_of_faiss(values), rows + start

    def _prepared_blocks(self) -> Iterator[tuple[int, Dense]]:
        return ((start, self._metric.prepared(block)) for start, block in vector_blocks(self._vectors))

    def _build_lists(self, faiss: FaissProcess, wanted_recall: float) -> None:
        """The search stays exact if the wanted recall would take too many lists."""
        rng = np.random.default_rng(0)
        size, dim = self._vectors.shape
        sample = self._vectors[rng.choice(size, 2 * _SAMPLED, replace=False)]
        least_scores = nearest(self._vectors, sample, _NEAREST + 1, self._metric.name)[0][:, -1:]

        lists = int(size**0.5)
        storage = "Flat" if self._vectors.nbytes <= MAX_UNCOMPRESSED_BYTES else "SQ8"
        share = _TRAINING_VECTORS_PER_LIST * lists / size
        training = np.concatenate([block[rng.random(len(block)) < share] for _, block in vector_blocks(self._vectors)])
        faiss.call("create", dim, f"IVF{lists},{storage}", self._metric.faiss_measure)
        faiss.call("train", self._metric.prepared(training))
        for _, block in self._prepared_blocks():
            faiss.call("add", block)

        self._probed_lists = 1
        while faiss.call("share_read", self._metric.prepared(sample), self._probed_lists) <= _MAX_SHARE_READ:
            if self._measure_recall(sample[:_SAMPLED], least_scores[:_SAMPLED]) >= wanted_recall:
                self.recall = self._measure_recall(sample[_SAMPLED:], least_scores[_SAMPLED:])
                return
            self._probed_lists *= 2
        self._probed_lists = 0

    def _measure_recall(self, sample: Dense, least_scores: Dense) -> float:
        """By true score, so that any of several equal vectors counts. Finding the query itself does not."""
        _, rows = self.search(sample, _NEAREST + 1)
        gaps = [self._metric.against(self._vectors[hits])(sample[[at]]) for at, hits in enumerate(rows)]
        rounding = 1e-5 * np.maximum(abs(least_scores), 1)
        is_true = (self._metric.scores(np.vstack(gaps)) >= least_scores - rounding) & (rows >= 0)
        return float(np.maximum(is_true.sum(axis=1) - 1, 0).mean() / _NEAREST)


def suits_faiss(vectors: Vectors, metric: Metric) -> bool:
    return metric.faiss_measure is not None and not sparse.issparse(vectors)
