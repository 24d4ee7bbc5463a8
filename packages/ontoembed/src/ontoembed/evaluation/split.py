"""Holds edges and whole leaves out of an ontology."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from ontoembed.embedding.new_concepts import NewConcept
from ontoembed.ontology.columns import Indices, Mask, to_numpy
from ontoembed.ontology.model import Ontology

SHARE = 0.1
MAX_LEAVES = 500


@dataclass(frozen=True, eq=False)
class Split:
    """An ontology, and what is hidden from training."""

    whole: Ontology
    hidden: Mask
    """Over `whole.edges`: the edges held out between concepts that stay."""
    leaves: Indices
    """The rows of the concepts that are held out with all their edges, in order."""

    @classmethod
    def of_nothing(cls, ontology: Ontology) -> "Split":
        return cls(ontology, np.zeros(len(ontology.edges), bool), np.empty(0, int))

    @cached_property
    def kept(self) -> Indices:
        """The row in `whole` of each concept of `train`."""
        return np.delete(np.arange(len(self.whole)), self.leaves)

    @cached_property
    def of_leaves(self) -> Mask:
        """Over `whole.edges`: the edges of the held-out leaves."""
        return np.isin(self.whole.edges[:, 0], self.leaves)

    @cached_property
    def train(self) -> Ontology:
        visible = replace(self.whole, edges=self.whole.edges[~self.hidden])
        return visible.subset(self.kept) if len(self.leaves) else visible

    def counts(self) -> dict[str, int]:
        """How many `parents`, other `relations` and `leaves` are held out."""
        is_a = self.whole.edges[self.hidden, 1] == 0
        return {"parents": int(is_a.sum()), "relations": int((~is_a).sum()), "leaves": len(self.leaves)}

    def as_new(self, leaves: Indices, with_parents: bool = False) -> list[NewConcept]:
        """Held-out leaves, given by their rows in `whole`, as a user would describe them."""
        chosen, ids = self.whole.subset(leaves), self.whole.column("id")
        synonyms: list[list[str]] = [[] for _ in leaves]
        for synonym in chosen.synonyms.to_pylist():
            synonyms[synonym["concept"]].append(synonym["text"])
        parents = self.whole.parents[leaves].tolil().rows
        return [
            NewConcept(
                concept["label"], ids.take(rows).to_pylist() if with_parents else (), concept["definition"], names
            )
            for concept, rows, names in zip(chosen.concepts.to_pylist(), parents, synonyms, strict=True)
        ]


def edge_keys(edges: Indices) -> Indices:
    """One comparable value per edge."""
    return np.ascontiguousarray(edges, np.int32).view("V12").ravel()


def hold_out(ontology: Ontology, seed: int = 0, leaves: bool = True) -> Split:
    """Hide a tenth of the edges, and a tenth of the labelled leaves (at most 500).

    Each concept that stays keeps one parent. A pair that is linked twice, as by a relation and its inverse, is never
    hidden. A logical definition cannot restate a hidden edge, since reading makes the two one and the same edge.

    Args:
        ontology: The whole ontology.
        seed: Each seed gives another split.
        leaves: Whether to hold out leaves as well as edges.

    Returns:
        The split, whose `train` is the ontology to train on.
    """
    rng = np.random.default_rng(seed)
    held_out_leaves = _draw_leaves(ontology, rng) if leaves else np.empty(0, int)
    subjects, relations, targets = ontology.edges.astype(np.int64).T
    pairs = np.minimum(subjects, targets) * len(ontology) + np.maximum(subjects, targets)
    _, pair, links = np.unique(pairs, return_inverse=True, return_counts=True)
    stays = ~np.isin(subjects, held_out_leaves)
    order = rng.permutation(np.flatnonzero(stays & (links[pair] == 1)))

    # In this order a concept gives up its parents, until one is left.
    is_parent = relations[order] == 0
    children = subjects[order[is_parent]]
    allowed = np.ones(len(order), bool)
    allowed[is_parent] = _times_seen_before(children) < np.diff(ontology.parents.indptr)[children] - 1
    hidden = np.zeros(len(pairs), bool)
    hidden[order[allowed][: int(np.ceil(SHARE * stays.sum()))]] = True
    return Split(ontology, hidden, held_out_leaves)


def _draw_leaves(ontology: Ontology, rng: np.random.Generator) -> Indices:
    """No edge points to these, so nothing that stays speaks of them."""
    is_leaf = (np.diff(ontology.parents.indptr) > 0) & to_numpy(pc.not_equal(ontology.column("label"), ""))
    is_leaf[ontology.edges[:, 2]] = False
    return np.sort(rng.choice(np.flatnonzero(is_leaf), min(int(SHARE * is_leaf.sum()), MAX_LEAVES), replace=False))


def _times_seen_before(values: Indices) -> Indices:
    order = np.argsort(values, kind="stable")
    times = np.empty(len(values), int)
    times[order] = np.arange(len(values)) - np.searchsorted(values[order], values[order])
    return times
