"""What changed between two releases of an ontology."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from ontoembed.core.errors import NotFoundError
from ontoembed.methods.hashes import Hashes, hash_texts, rehash
from ontoembed.ontology.columns import Indices, Mask, texts, to_numpy
from ontoembed.ontology.model import Ontology


@dataclass(frozen=True, eq=False)
class Changes:
    """Each array but `successors` has an entry for each concept of the new release."""

    successors: Indices
    """For each old concept, its row in the new release, where it may have been merged into another; or -1."""
    previous: Indices
    """The row in the old release, or -1 for a new concept."""
    text_changed: Mask
    edges_changed: Mask
    """Of the edges that start at the concept."""

    @property
    def unchanged(self) -> Mask:
        return (self.previous >= 0) & ~self.text_changed & ~self.edges_changed


def find_changes(old: Ontology, new: Ontology) -> Changes:
    successors = new.indices(old.column("id"))
    previous = previous_rows(old, new)
    is_old = previous >= 0
    text_changed = _hash_descriptions(old)[previous] != _hash_descriptions(new)
    old_edges = old.edges.copy()
    old_edges[:, 1] = match_relations(old, new)[old_edges[:, 1]]
    old_edges[:, 2] = successors[old_edges[:, 2]]
    edges_changed = _hash_edges(old_edges, len(old))[previous] != _hash_edges(new.edges, len(new))
    return Changes(successors, previous, is_old & text_changed, is_old & edges_changed)


def previous_rows(old: Ontology, new: Ontology) -> Indices:
    """For each concept of `new`, the old row with its id; else one whose id it took over; else -1."""
    successors = new.indices(old.column("id"))
    surviving = np.flatnonzero(successors >= 0)
    keeps_id = to_numpy(pc.equal(old.column("id").take(surviving), new.column("id").take(successors[surviving])))
    rows = np.full(len(new), -1)
    rows[successors[surviving]] = surviving
    rows[successors[surviving[keeps_id]]] = surviving[keeps_id]
    return rows


def match_relations(source: Ontology, target: Ontology) -> Indices:
    """The position in `target` of each relation of `source`, by any of its names; or -1."""
    return np.array([_find_relation(target, [name, *source.relation_names.get(name, ())]) for name in source.relations])


def _find_relation(ontology: Ontology, names: list[str]) -> int:
    for name in names:
        try:
            return ontology.relation(name)
        except NotFoundError:
            continue
    return -1


def _hash_descriptions(ontology: Ontology) -> Hashes:
    """Of each concept's label, definition and synonyms."""
    hashes = rehash(hash_texts(ontology.column("label")), hash_texts(ontology.column("definition")))
    np.add.at(hashes, to_numpy(ontology.synonyms["concept"]), hash_texts(texts(ontology.synonyms["text"])))
    return hashes


def _hash_edges(edges: Indices, size: int) -> Hashes:
    """Of each concept's relations and targets, in any order."""
    hashes = np.zeros(size, np.uint64)
    np.add.at(hashes, edges[:, 0], rehash(edges[:, 2].astype(np.uint64), edges[:, 1].astype(np.uint64)))
    return hashes
