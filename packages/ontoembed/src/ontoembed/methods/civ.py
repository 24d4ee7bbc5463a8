"""CIV: the k-hot identity vector itself, sparse unless a dimension is asked for."""

import numpy as np
from scipy import sparse

from ontoembed.core.matrices import Dense
from ontoembed.embedding.model import Embedding
from ontoembed.identity import identity_matrix
from ontoembed.methods.builtin import CivSettings
from ontoembed.methods.neighbours import fill_from_neighbours
from ontoembed.ontology.model import Ontology

_POWER_ITERATIONS = 2


def fit(ontology: Ontology, settings: CivSettings) -> Embedding:
    identity = identity_matrix(ontology, settings.hops, settings.relations).astype(np.float32)
    empty = np.diff(identity.indptr) == 0
    if settings.dim is None:
        # A root has no members. Its own column, which its descendants have, places it near them.
        return Embedding(ontology, identity + sparse.diags_array(empty, dtype=np.float32, format="csr"))
    vectors = _reduce(identity, settings.dim, np.random.default_rng(settings.seed))
    fill_from_neighbours(vectors, np.linalg.norm(vectors, axis=1) > 1e-4, ontology)
    return Embedding(ontology, vectors)


def _reduce(matrix: sparse.csr_array, dim: int, rng: np.random.Generator) -> Dense:
    """A randomised truncated SVD. Dimensions beyond the matrix's rank are zero."""
    from sklearn.utils.extmath import randomized_svd

    vectors = np.zeros((matrix.shape[0], dim), np.float32)
    matrix = matrix[:, np.flatnonzero(np.bincount(matrix.indices))]
    if rank := min(dim, *matrix.shape):
        seed = int(rng.integers(2**32))
        _, _, axes = randomized_svd(matrix, rank, n_iter=_POWER_ITERATIONS, random_state=seed)
        vectors[:, :rank] = matrix @ axes.T
    return vectors
