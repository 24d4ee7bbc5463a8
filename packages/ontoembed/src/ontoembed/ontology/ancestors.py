"""Closes sets of concepts under `is_a`."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ontoembed.ontology.columns import Indices
from ontoembed.ontology.model import Ontology

STEPS_TOGETHER = 64
"""Sets climb together for this many steps, which is past the depth of published ontologies. Such a step costs as much
as all that is reached so far, so the sets that still climb then get a search each."""
_BLOCK_SETS = 10_000


def with_ancestors(sets: sparse.csr_array, ontology: Ontology) -> sparse.csr_array:
    """Boolean (set, concept): the members of each set, and all their ancestors."""
    reached, deep = _climb(sets, ontology)
    if not len(deep):
        return reached
    rows = np.split(reached.indices, reached.indptr[1:-1])
    for row, members in zip(deep, _search_each(sets[deep], ontology), strict=True):
        rows[row] = members
    indptr = np.cumsum([0, *map(len, rows)])
    indptr = indptr.astype(sparse.get_index_dtype(maxval=indptr[-1]))
    return sparse.csr_array((np.ones(indptr[-1], bool), np.concatenate(rows), indptr), shape=sets.shape)


def ancestor_counts(sets: sparse.csr_array, ontology: Ontology) -> Indices:
    """The column sums of `with_ancestors`, without holding that matrix."""
    counts = np.zeros(len(ontology), int)
    for start in range(0, sets.shape[0], _BLOCK_SETS):
        reached, deep = _climb(block := sets[start : start + _BLOCK_SETS], ontology)
        counts += reached.sum(axis=0) - reached[deep].sum(axis=0)
        for members in _search_each(block[deep], ontology) if len(deep) else ():
            counts[members] += 1
    return counts


def _climb(sets: sparse.csr_array, ontology: Ontology) -> tuple[sparse.csr_array, Indices]:
    """What the sets reach together, and the sets that may reach more."""
    reached = frontier = sets.astype(bool)
    for _ in range(STEPS_TOGETHER):
        frontier = (frontier @ ontology.parents) > reached
        if not frontier.nnz:
            break
        reached = reached + frontier
    return reached, np.flatnonzero(np.diff(frontier.indptr))


def _search_each(sets: sparse.csr_array, ontology: Ontology) -> Iterator[Indices]:
    from scipy.sparse import csgraph

    graph = sparse.vstack([ontology.parents, sets], "csr", dtype=float)  # each set is one more node, below its members
    graph.resize(graph.shape[0], graph.shape[0])
    for node in range(len(ontology), graph.shape[0]):
        yield csgraph.breadth_first_order(graph, node, return_predecessors=False)[1:]
