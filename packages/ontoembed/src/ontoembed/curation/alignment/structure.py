"""Scores pairs of concepts by their places in the two graphs, given the pairs that are already sure."""

import numpy as np
from scipy import sparse

from ontoembed.core.matrices import Dense, scaled_rows
from ontoembed.ontology.columns import Indices
from ontoembed.ontology.model import Ontology

_STEPS_UP = 3


def shared_surroundings(both: Ontology, anchors: Indices, pairs: Indices) -> Dense:
    """For each pair, the cosine of the anchors above and below its two concepts; NaN if either has none.

    `anchors` and `pairs` are (pairs, 2), in the rows of `both`. Near anchors count most, and so do rare ones.
    """
    places = anchors.T.ravel(), np.tile(np.arange(len(anchors)), 2)
    is_anchor = sparse.csr_array((np.ones(anchors.size, np.float32), places), shape=(len(both), len(anchors)))
    up = both.matrix().astype(np.float32)
    concepts, inverse = np.unique(pairs, return_inverse=True)
    step = up[concepts]
    above = step @ is_anchor
    for _ in range(1, _STEPS_UP):
        step = scaled_rows(step @ up)
        above = above + step @ is_anchor / 2
    surroundings = sparse.hstack([above, sparse.csr_array(up.T)[concepts] @ is_anchor], "csr")
    counts = np.bincount(surroundings.indices, minlength=surroundings.shape[1])
    surroundings.data *= np.log1p(len(concepts) / counts[surroundings.indices])
    surroundings = scaled_rows(surroundings, power=2)
    ours, theirs = (surroundings[rows] for rows in inverse.reshape(-1, 2).T)
    has_any = (np.diff(ours.indptr) > 0) & (np.diff(theirs.indptr) > 0)
    return np.where(has_any, (ours * theirs).sum(axis=1), np.nan)
