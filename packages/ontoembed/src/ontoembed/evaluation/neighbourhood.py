"""Neighbourhood preservation: are a concept's graph neighbours among its nearest vectors?"""

import numpy as np
from scipy import sparse

from ontoembed.embedding.index import SearchIndex
from ontoembed.embedding.search import Vectors, gathered

NEAREST = 10
MAX_QUERIES = 50_000
MAX_SHUFFLED = 500_000
MIN_SPARSE_QUERIES, MAX_SPARSE_PAIRS = 500, 1 << 28


def neighbourhood(vectors: Vectors, graph: sparse.csr_array, rng: np.random.Generator) -> dict[str, float]:
    """The mean share of graph neighbours among the ten nearest by cosine, of as many as would fit there."""
    degrees, size = np.diff(graph.indptr), graph.shape[0]
    most = max(MAX_SPARSE_PAIRS // size, MIN_SPARSE_QUERIES) if sparse.issparse(vectors) else MAX_QUERIES
    asked = rng.permutation(np.flatnonzero(degrees))[:most]
    if not len(asked):
        return {}
    # A search breaks ties by row, and related concepts often have consecutive ids. Shuffling costs a copy.
    order = rng.permutation(size) if size <= MAX_SHUFFLED else np.arange(size)
    index = SearchIndex(gathered(vectors, order), queries=len(asked), recall=0.98)
    places = index.search(vectors[asked], NEAREST + 1)[1]
    rows = order[places]
    others = (places >= 0) & (rows != asked[:, None])
    others &= others.cumsum(axis=1) <= NEAREST
    found = graph[np.repeat(asked, rows.shape[1]), rows.ravel()].reshape(rows.shape) & others
    shares = found.sum(axis=1) / np.minimum(degrees[asked], NEAREST)
    return {"neighbourhood": float(shares.mean()), "search_recall": index.recall}
