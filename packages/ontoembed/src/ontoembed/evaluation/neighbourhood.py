"""Neighbourhood preservation: are a concept's graph neighbours among its nearest vectors?"""

import numpy as np
from scipy import sparse

from ontoembed.embedding.index import SearchIndex, suits_faiss
from ontoembed.embedding.metrics import Vectors, metric_named
from ontoembed.embedding.search import gathered
from ontoembed.ontology.columns import Mask

NEAREST = 10
MAX_QUERIES = 10_000
"""With this many, the standard error is at most 0.005."""
MAX_SHUFFLED = 500_000
MIN_QUERIES, MAX_PAIRS_WITHOUT_FAISS = 500, 1 << 28


def neighbourhood(
    vectors: Vectors, graph: sparse.csr_array, rng: np.random.Generator, metric: str, given: Mask | bool = True
) -> dict[str, float]:
    """The mean share of graph neighbours among the ten nearest, of as many as would fit there.

    A concept that was not `given` a vector finds nothing, and is never found.
    """
    degrees, measure = np.diff(graph.indptr), metric_named(metric)
    usable, most = given & measure.usable(vectors), MAX_QUERIES
    if not suits_faiss(vectors, measure):
        most = min(max(MAX_PAIRS_WITHOUT_FAISS // len(degrees), MIN_QUERIES), most)
    if not len(linked := rng.permutation(np.flatnonzero(degrees))):
        return {}
    if not len(asked := linked[usable[linked]][:most]):
        return {"neighbourhood": 0.0}
    # A search breaks ties by row, and related concepts often have consecutive ids. Shuffling costs a copy.
    order = np.flatnonzero(usable)
    order = rng.permutation(order) if len(order) <= MAX_SHUFFLED else order
    index = SearchIndex(gathered(vectors, order), metric, queries=len(asked), recall=0.98)
    places = index.search(vectors[asked], NEAREST + 1)[1]
    rows = order[places]
    others = (places >= 0) & (rows != asked[:, None])
    others &= others.cumsum(axis=1) <= NEAREST
    is_neighbour = graph[np.repeat(asked, rows.shape[1]), rows.ravel()].reshape(rows.shape) & others
    shares = is_neighbour.sum(axis=1) / np.minimum(degrees[asked], NEAREST)
    shares *= usable[linked].mean()
    error = float(shares.std() / len(shares) ** 0.5)
    return {"neighbourhood": float(shares.mean()), "neighbourhood_se": error, "search_recall": index.recall}
