"""Small operations on dense and sparse matrices that several stages share."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Dense: TypeAlias = NDArray[np.floating[Any]]


def unit(vectors: Dense) -> Dense:
    """Rows of length 1. Zero rows stay zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return np.asarray(vectors / np.maximum(lengths, 1e-12)[:, None], np.float32)


def row_of_entries(matrix: sparse.csr_array) -> NDArray[np.int32]:
    """For each stored entry, its row."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def scaled_rows(matrix: sparse.csr_array, power: int = 1) -> sparse.csr_array:
    """Non-negative rows that sum to 1 (power 1) or have length 1 (power 2)."""
    scaled = matrix.astype(np.float32)
    totals = np.asarray(scaled.power(power).sum(axis=1)) ** (1 / power)
    scaled.data /= np.repeat(np.maximum(totals, 1e-12), np.diff(scaled.indptr))
    return scaled


def strongest(matrix: sparse.csr_array, count: int) -> sparse.csr_array:
    """The `count` largest positive entries of each row."""
    sizes = np.diff(matrix.indptr)
    if sizes.max(initial=0) <= count:
        return matrix
    rows = row_of_entries(matrix)
    order = np.argsort(rows - matrix.data / (2.0 * matrix.data.max()))  # one key: by row, then largest first
    kept = np.sort(order[np.arange(matrix.nnz) - matrix.indptr[rows] < count])
    indptr = np.concatenate([[0], np.cumsum(np.minimum(sizes, count))]).astype(matrix.indptr.dtype)
    return sparse.csr_array((matrix.data[kept], matrix.indices[kept], indptr), shape=matrix.shape)
