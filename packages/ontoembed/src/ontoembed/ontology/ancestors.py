"""Closes sets of concepts under `is_a`."""

from scipy import sparse

from ontoembed.ontology.model import Ontology


def with_ancestors(sets: sparse.csr_array, ontology: Ontology) -> sparse.csr_array:
    """Boolean (set, concept): the members of each set, and all their ancestors."""
    reached = frontier = sets.astype(bool)
    while frontier.nnz:
        frontier = (frontier @ ontology.parents) > reached
        reached = reached + frontier
    return reached
