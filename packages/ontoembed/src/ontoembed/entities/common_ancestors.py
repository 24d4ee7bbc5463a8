"""The measures of Resnik (1995) and Lin (1998), which go by two terms' most informative common ancestor."""

import numpy as np
from scipy import sparse

from ontoembed.core.arrays import Floats, Ints
from ontoembed.entities.reference import Reference


class Resnik:
    """Two terms are as similar as their most informative common ancestor is informative.

    An entity's score for a term is that of its best matching term.
    """

    def __init__(self, reference: Reference) -> None:
        self._reference = reference

    def term_scores(self, terms: Ints) -> Floats:
        annotated = np.arange(len(self._reference.used_terms))
        return _row_maxima(self._reference.used_frequencies, self.closeness(annotated, terms))

    def term_weights(self, sets: sparse.csr_array) -> sparse.csr_array:
        return sets.astype(bool).astype(np.float32)

    def exclusion_scores(self, excluded: sparse.csr_array) -> sparse.csr_array:
        return sparse.csr_array((excluded.shape[0], self._reference.frequencies.shape[0]), dtype=np.float32)

    def closeness(self, annotated: Ints, terms: Ints) -> Floats:
        reference = self._reference
        above_terms = reference.ancestors(terms)
        shared = np.unique(above_terms.indices)
        information = above_terms[:, shared].T.toarray(order="C") * reference.information[shared, None]
        similarities = _row_maxima(reference.used_ancestors[annotated][:, shared], information)
        return self._scaled(similarities, reference.used_terms[annotated, None], terms)

    def pair_scores(self, first: Ints, second: Ints) -> Floats:
        """The similarity of each term of `first` to the term in the same place of `second`."""
        terms, places = np.unique([first, second], return_inverse=True)
        ancestors = self._reference.ancestors(terms)
        of_first, of_second = places.reshape(2, -1)
        common = sparse.csr_array(ancestors[of_first] * ancestors[of_second])
        return self._scaled(_row_maxima(common, self._reference.information[:, None])[:, 0], first, second)

    def _scaled(self, information: Floats, first: Ints, second: Ints) -> Floats:
        return information


class Lin(Resnik):
    """Resnik's similarity as a share of the two terms' mean information content."""

    def _scaled(self, information: Floats, first: Ints, second: Ints) -> Floats:
        own_information = self._reference.information[first] + self._reference.information[second]
        return np.asarray(2 * information / np.maximum(own_information, 1e-12), np.float32)


def _row_maxima(members: sparse.csr_array, values: Floats) -> Floats:
    """For each row of `members`, the largest of its members' rows in `values`, column by column; 0 without members."""
    maxima = np.zeros((members.shape[0], values.shape[1]), np.float32)
    sizes = np.diff(members.indptr)
    for place in range(sizes.max(initial=0)):
        rows = np.flatnonzero(sizes > place)
        maxima[rows] = np.maximum(maxima[rows], values[members.indices[members.indptr[rows] + place]])
    return maxima
