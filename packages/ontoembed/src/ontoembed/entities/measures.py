"""What `rank` and `compare` ask of a measure, and the measures by name."""

from typing import Protocol

from scipy import sparse

from ontoembed.core.arrays import Floats, Ints
from ontoembed.core.errors import SettingError
from ontoembed.embedding.model import Embedding
from ontoembed.entities.common_ancestors import Lin, Resnik
from ontoembed.entities.likelihood import Likelihood
from ontoembed.entities.reference import Reference

ANCESTOR_MEASURES = {"resnik": Resnik, "lin": Lin}
_CELLS_AT_ONCE = 24_000_000


class Measure(Protocol):
    """A set of terms scores an entity by the weighted mean of the entity's scores for those terms."""

    def term_scores(self, terms: Ints) -> Floats:
        """(entity, each of `terms`): how well the entity explains the term."""

    def term_weights(self, sets: sparse.csr_array) -> sparse.csr_array:
        """From the (set, term) frequencies, the weight of each term within its set."""

    def exclusion_scores(self, excluded: sparse.csr_array) -> sparse.csr_array:
        """From the (set, term) exclusions, what each (set, entity) loses before the mean is taken."""

    def closeness(self, annotated: Ints, terms: Ints) -> Floats:
        """How well each annotated term, given by its place in `used_terms`, stands for each of `terms`."""


def open_measure(name: str, entities: Embedding, reference: Reference) -> Measure:
    if name == "likelihood":
        return Likelihood(reference, entities.state["kernel_sums"])
    if name not in ANCESTOR_MEASURES:
        raise SettingError(f"Sets of terms are scored by likelihood, {' or '.join(ANCESTOR_MEASURES)}, not {name!r}.")
    return ANCESTOR_MEASURES[name](reference)


def terms_at_once(reference: Reference) -> int:
    """For how many terms `term_scores` can be asked in bounded memory."""
    return max(_CELLS_AT_ONCE // max(reference.used_frequencies.shape), 1)
