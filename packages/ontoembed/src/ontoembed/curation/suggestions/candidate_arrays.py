"""Between arrays over all concepts and arrays over each subject's own candidates."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ontoembed.core.matrices import Dense
from ontoembed.embedding.metrics import dense
from ontoembed.ontology.columns import Indices, Mask

Features = dict[str, NDArray[Any]]
"""By name, arrays of numbers or booleans that broadcast to (subjects, candidates)."""


def pick(matrix: Dense | sparse.csr_array, candidates: Indices) -> Dense:
    """From (subjects, concepts) to (subjects, candidates)."""
    return np.take_along_axis(dense(matrix), candidates, 1)


def pair_products(of_subjects: sparse.csr_array, of_concepts: sparse.csr_array, candidates: Indices) -> Dense:
    """The dot product of each subject's row with the rows of its candidates."""
    rows = of_concepts[candidates.ravel()].tocoo()
    values = of_subjects.toarray()[rows.row // candidates.shape[1], rows.col] * rows.data
    return np.asarray(np.bincount(rows.row, values, minlength=candidates.size), float).reshape(candidates.shape)


def with_gap_to_best(name: str, values: Dense, is_allowed: Mask) -> Features:
    """The values, and how far each is below the best of its subject."""
    best = values.max(axis=1, keepdims=True, where=is_allowed, initial=0)
    return {name: values, f"{name}_below_best": best - values}


def spread(weights: Dense, columns: Indices, width: int) -> sparse.csr_array:
    """From (subjects, some concepts) to (subjects, concepts)."""
    starts = np.arange(len(columns) + 1) * columns.shape[1]
    return sparse.csr_array((weights.ravel(), columns.ravel(), starts), (len(columns), width), copy=True)
