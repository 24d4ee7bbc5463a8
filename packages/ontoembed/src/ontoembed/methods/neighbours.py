"""Gives a vector to the concepts that a method could learn nothing about."""

import numpy as np

from ontoembed.core.matrices import Dense, scaled_rows
from ontoembed.ontology.columns import Mask
from ontoembed.ontology.model import Ontology


def fill_from_neighbours(vectors: Dense, known: Mask, ontology: Ontology) -> None:
    """In place: each unknown concept gets the mean of its nearest known neighbours in the graph.

    One that has no path to any gets the mean of all known vectors: it is a concept, and no more can be said.
    """
    known = known.copy()
    mean = vectors.mean(axis=0, where=known[:, None]) if known.any() else np.ones(vectors.shape[1], np.float32)
    vectors[~known] = mean
    frontier = np.flatnonzero(known)
    while len(frontier):
        frontier = np.unique(ontology.graph[frontier].indices)
        frontier = frontier[~known[frontier]]
        links = ontology.graph[frontier]
        links.data &= known[links.indices]
        vectors[frontier] = scaled_rows(links) @ vectors
        known[frontier] = True
