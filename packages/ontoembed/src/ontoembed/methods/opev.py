"""OPEV: a concept is written as its paths from the roots, with one block of the vector per relation.

A position stands for a distance from the root, and holds the min-max scaled number of the concept found there.
"""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ontoembed.core.matrices import Dense, row_of_entries, scaled_rows
from ontoembed.embedding.model import Embedding
from ontoembed.methods.builtin import OpevSettings
from ontoembed.ontology.columns import Indices
from ontoembed.ontology.model import IS_A, Ontology

MIN_WIDTH = 16


def fit(ontology: Ontology, settings: OpevSettings) -> Embedding:
    """The `is_a` block holds a concept's own paths. Another relation's block holds the paths of its targets."""
    groups = _group_relations(ontology, ontology.chosen_relations(settings.relations)[1:], settings.dim)
    width = settings.dim // (len(groups) + 1)
    vectors = np.zeros((len(ontology), settings.dim), np.float32)
    first_width = settings.dim - width * len(groups)
    paths = vectors[:, :first_width] = path_codes(ontology.parents, first_width)
    for at, group in zip(range(first_width, settings.dim, width), groups, strict=True):
        vectors[:, at : at + width] = scaled_rows(ontology.matrix(group)) @ paths[:, :width]
    return Embedding(ontology, vectors, info={"blocks": [[IS_A], *groups]})


def _group_relations(ontology: Ontology, relations: list[str], dim: int) -> list[list[str]]:
    """The commonest relations get a block each. When there are too many for `dim`, the rest share the last."""
    counts = np.bincount(ontology.edges[:, 1], minlength=len(ontology.relations))
    relations = sorted(relations, key=lambda name: -counts[ontology.relation(name)])
    room = dim // MIN_WIDTH - 1
    if room <= 0 or len(relations) <= room:
        return [[name] for name in relations[: max(room, 0)]]
    return [*([name] for name in relations[: room - 1]), relations[room - 1 :]]


def path_codes(parents: sparse.csr_array, width: int) -> Dense:
    """(concepts, width): position d holds the number of the ancestor at depth d; zeros follow the concept's own.

    Each cycle is first contracted to one node. Several parents' paths are averaged. Depths beyond `width` share
    the last position.
    """
    count, node = csgraph.connected_components(parents, connection="strong")
    below, above = node[row_of_entries(parents)], node[parents.indices]
    apart = below != above
    acyclic = sparse.csr_array((np.ones(apart.sum(), bool), (below[apart], above[apart])), shape=(count, count))
    children, shares = acyclic.T.tocsr(), scaled_rows(acyclic)
    codes = np.zeros((count, width), np.float32)
    waiting, rank = np.diff(acyclic.indptr), np.zeros(count, np.float32)
    level: Indices = np.flatnonzero(waiting == 0)
    depth = 0
    while len(level):  # every root starts a path, so disjoint graphs need no common one
        codes[level] = shares[level] @ codes
        # Numbered by their parents' numbers, so that close numbers mean close concepts.
        level = level[np.argsort(shares[level] @ rank, kind="stable")]
        rank[level] = codes[level, min(depth, width - 1)] = np.arange(1, len(level) + 1) / len(level)
        level, depth = _release_children(children[level].indices, waiting), depth + 1
    return np.asarray(codes[node])


def _release_children(reached: Indices, waiting: Indices) -> Indices:
    """The nodes whose last parent was just placed."""
    nodes, counts = np.unique(reached, return_counts=True)
    waiting[nodes] -= counts
    return nodes.compress(waiting[nodes] == 0)
