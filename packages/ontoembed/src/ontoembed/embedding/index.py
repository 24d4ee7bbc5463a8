"""An index for many searches: exact while that is quick, otherwise approximate with a measured recall."""

from typing import Any

import numpy as np

from ontoembed.core.errors import InputError, SettingError
from ontoembed.core.matrices import Dense
from ontoembed.embedding.metrics import Metric, Vectors, dense, metric_named
from ontoembed.embedding.search import faiss_measure, nearest, prepared_blocks, suits_faiss
from ontoembed.ontology.columns import Indices

MAX_EXACT_PRODUCTS = 2 * 10**11
"""Queries x vectors x dimensions: a few seconds of exact search."""
MIN_QUERIES = 4000
"""Building an index costs about as much as a few thousand exact searches."""
MAX_UNCOMPRESSED_BYTES = 1 << 29
_MAX_SHARE_READ = 1 / 6
"""An index that reads more of the vectors for a query is no quicker than exact search."""
_SAMPLED, _NEAREST = 250, 10


class SearchIndex:
    """Searches `vectors` by `metric`, in the quickest way for the expected number of `queries`.

    An approximate index (FAISS inverted lists) looks into as many lists as it needs to find the share `recall` of the
    true ten nearest, for a sample of the vectors. The attribute `recall` is then measured on a second sample.
    Sparse vectors, and those of a metric that FAISS lacks, are always searched exactly.
    """

    def __init__(self, vectors: Vectors, metric: str = "cosine", queries: int = 100_000, recall: float = 0.95) -> None:
        if not 0 < recall <= 1:
            raise SettingError(f"recall must be above 0 and at most 1, not {recall}.")
        self._vectors, self._metric = vectors, metric_named(metric)
        self._metric.check(vectors)
        self._lists: Any = None
        self.recall = 1.0
        size, dim = vectors.shape
        large = min(queries, size) >= MIN_QUERIES and queries * size * dim > MAX_EXACT_PRODUCTS
        if large and recall < 1 and suits_faiss(vectors, self._metric):
            rng = np.random.default_rng(0)
            self._lists = _inverted_lists(vectors, self._metric, rng)
            self._tune(recall, rng)

    @property
    def exact(self) -> bool:
        return self._lists is None

    def search(self, queries: Vectors, count: int = 10) -> tuple[Dense, Indices]:
        """Scores and rows, (queries, count), best first. An approximate index that finds too few gives row -1."""
        if queries.ndim != 2 or queries.shape[1] != self._vectors.shape[1] or count < 1:
            raise InputError(f"Give a matrix of queries with {self._vectors.shape[1]} columns, and a count above 0.")
        self._metric.check(queries)
        if self.exact:
            return nearest(self._vectors, queries, count, self._metric.name)
        found, rows = self._lists.search(self._metric.prepared(dense(queries)), min(count, len(self._vectors)))
        return self._metric.scores_of_faiss(found), rows

    def _tune(self, wanted: float, rng: np.random.Generator) -> None:
        sample = self._vectors[rng.choice(len(self._vectors), 2 * _SAMPLED, replace=False)]
        bar = nearest(self._vectors, sample, _NEAREST + 1, self._metric.name)[0][:, -1:]
        while self._share_read(sample) <= _MAX_SHARE_READ:
            if self._recall(sample[:_SAMPLED], bar[:_SAMPLED]) >= wanted:
                self.recall = self._recall(sample[_SAMPLED:], bar[_SAMPLED:])
                return
            self._lists.nprobe *= 2
        self._lists = None

    def _share_read(self, sample: Dense) -> float:
        """Of the vectors, by one query. Equal vectors all lie in one list, which may thus hold most of them."""
        lists = self._lists
        sizes = np.array([lists.invlists.list_size(at) for at in range(lists.nlist)])
        probed = lists.quantizer.search(self._metric.prepared(sample), min(lists.nprobe, lists.nlist))[1]
        return float(sizes[probed].sum(axis=1).mean() / lists.ntotal)

    def _recall(self, sample: Dense, bar: Dense) -> float:
        """By true score, so that any of several equal vectors counts. Finding the query itself does not."""
        rows = self.search(sample, _NEAREST + 1)[1]
        pairs = zip(sample[:, None], rows, strict=True)
        true = self._metric.scores(np.vstack([self._metric.against(self._vectors[own])(one) for one, own in pairs]))
        hits = ((true >= bar - 1e-5 * np.maximum(abs(bar), 1)) & (rows >= 0)).sum(axis=1)
        return float(np.maximum(hits - 1, 0).mean() / _NEAREST)


def _inverted_lists(vectors: Dense, metric: Metric, rng: np.random.Generator) -> Any:
    import faiss  # late, because on macOS its OpenMP clashes with torch's

    lists = int(len(vectors) ** 0.5)
    storage = "Flat" if vectors.nbytes <= MAX_UNCOMPRESSED_BYTES else "SQ8"
    index = faiss.index_factory(vectors.shape[1], f"IVF{lists},{storage}", faiss_measure(metric))
    share = 50 * lists / len(vectors)
    index.train(np.concatenate([b[rng.random(len(b)) < share] for _, b in prepared_blocks(vectors, metric)]))
    for _, block in prepared_blocks(vectors, metric):
        index.add(block)
    return index
