"""The default measure: how much likelier a term is under one entity than under the average entity.

An entity gives rise to a query's term in three ways: through a term with a similar vector, through a term at or below
it in the hierarchy, and through the terms of the entities that it shares terms with.
"""

from functools import cached_property

import numpy as np
from scipy import sparse

from ontoembed.core.arrays import Floats, Ints
from ontoembed.core.matrices import scaled_rows
from ontoembed.entities.reference import Reference

TEMPERATURE = 0.07
"""A term stands in for another with a weight of exp((cosine - 1) / TEMPERATURE). Saved `kernel_sums` depend on it."""
HIERARCHY_SHARE = 0.4
BORROWED_SHARE = 0.3
NOISE = 0.1
"""Added to every likelihood ratio, so that one stray term cannot rule an entity out."""
SIZE_PRIOR, SIZE_POWER = 2.0, 0.85
"""Likelihoods are divided by (the sum of the entity's frequencies + SIZE_PRIOR) ** SIZE_POWER."""
REDUNDANCY_TEMPERATURE = 0.3
EXCLUSION_WEIGHT, EXCLUSION_POWER = 0.15, 4
"""An excluded term multiplies the likelihood by 1 - EXCLUSION_WEIGHT * frequency ** EXCLUSION_POWER."""
_KERNEL_ROWS = 512


def kernel_sums(reference: Reference) -> Floats:
    """For each used term, the sum of its weights towards all used terms, of which the common ones count more."""
    directions = reference.used_directions
    prior = np.sqrt(np.bincount(reference.used_frequencies.indices) + 1, dtype=np.float32)
    starts = range(0, len(directions), _KERNEL_ROWS)
    sums = [_kernel(directions[start : start + _KERNEL_ROWS], directions, TEMPERATURE) @ prior for start in starts]
    return np.maximum(np.concatenate(sums), 1)


class Likelihood:
    """Scores are log likelihood ratios: above 0, the entity explains a term better than the average entity does."""

    def __init__(self, reference: Reference, sums: Floats) -> None:
        self._reference = reference
        frequencies = reference.used_frequencies
        sizes = np.asarray(frequencies.sum(axis=1))
        self._size_weights = np.asarray((sizes + SIZE_PRIOR) ** -SIZE_POWER, np.float32)[:, None]
        self._emissions = sparse.csr_array(frequencies * self._size_weights / sums)
        self._inherited = sparse.csc_array(frequencies @ reference.used_ancestors)
        # A walk from an entity to one of its terms, more often a rare one, and on to an entity that has that term.
        self._to_terms = scaled_rows(sparse.csr_array(frequencies * reference.information[reference.used_terms]))
        self._to_entities = scaled_rows(sparse.csr_array(frequencies.T))

    def term_scores(self, terms: Ints) -> Floats:
        reference = self._reference
        kernel = _kernel(reference.used_directions, reference.directions(terms), TEMPERATURE)
        ratios = _against_the_mean(self._emissions @ kernel, 1 - HIERARCHY_SHARE)

        inherited = self._inherited[:, terms].tocoo()
        entities, columns = inherited.coords
        likelihoods = np.minimum(inherited.data, 1) * self._size_weights[entities, 0]
        means = np.bincount(columns, likelihoods, len(terms)) / len(ratios)
        ratios[entities, columns] += HIERARCHY_SHARE * likelihoods / means[columns]

        borrowed = self._to_terms @ (self._to_entities @ ratios)
        borrowed *= BORROWED_SHARE
        ratios *= 1 - BORROWED_SHARE
        ratios += borrowed
        ratios += NOISE
        return np.log(ratios, out=ratios)

    def term_weights(self, sets: sparse.csr_array) -> sparse.csr_array:
        """Near-synonyms in one set share their weight, since they are one piece of evidence."""
        terms, places = np.unique(sets.indices, return_inverse=True)
        directions = self._reference.directions(terms)
        weights = sets.astype(np.float32)
        for start, end in zip(sets.indptr[:-1].tolist(), sets.indptr[1:].tolist(), strict=True):
            members = directions[places[start:end]]
            overlap = _kernel(members, members, REDUNDANCY_TEMPERATURE).sum(axis=1)
            weights.data[start:end] /= np.maximum(overlap, 1)
        return weights

    def exclusion_scores(self, excluded: sparse.csr_array) -> sparse.csr_array:
        return sparse.csr_array(excluded @ self._exclusion_penalties)

    def closeness(self, annotated: Ints, terms: Ints) -> Floats:
        """The cosine, plus 1 where the annotated term is the query's term or lies below it."""
        reference = self._reference
        cosines = reference.used_directions[annotated] @ reference.directions(terms).T
        return np.asarray(cosines + reference.used_ancestors[annotated][:, terms].toarray())

    @cached_property
    def _exclusion_penalties(self) -> sparse.csr_array:
        """(term, entity): excluding a term also excludes all that lie below it."""
        penalties = self._reference.used_frequencies.copy()
        penalties.data = np.log(1 - EXCLUSION_WEIGHT * penalties.data**EXCLUSION_POWER)
        return sparse.csr_array((penalties @ self._reference.used_ancestors).T)


def _kernel(first: Floats, second: Floats, temperature: float) -> Floats:
    weights = first @ second.T
    weights -= 1
    weights /= temperature
    np.exp(weights, out=weights)
    return weights


def _against_the_mean(likelihoods: Floats, share: float) -> Floats:
    """Divide each column by its mean and multiply it by `share`, in place."""
    means = likelihoods.mean(axis=0, dtype=np.float64)
    likelihoods *= (share / np.maximum(means, 1e-30)).astype(np.float32)
    return likelihoods
