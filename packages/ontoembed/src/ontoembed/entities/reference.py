"""The annotated entities that queries are scored against, and how a model of entities keeps them."""

import json
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ontoembed.core.arrays import Floats, Ints
from ontoembed.core.errors import InputError
from ontoembed.core.matrices import unit
from ontoembed.embedding.model import Embedding
from ontoembed.io.tensors import Array
from ontoembed.ontology import storage
from ontoembed.ontology.ancestors import ancestor_counts, with_ancestors

_TERMS = "terms."
"""How the names of the term ontology's arrays start."""


@dataclass(frozen=True, eq=False)
class Reference:
    """Entities as sets of terms."""

    terms: Embedding
    frequencies: sparse.csr_array
    """(entity, term): how often the entity shows the term, above 0 and up to 1."""
    absences: sparse.csr_array
    """(entity, term): the annotations that say the entity does not show the term."""

    @classmethod
    def of_terms(cls, terms: Embedding) -> "Reference":
        """Each term as an entity, so that information content comes from the hierarchy alone."""
        identity = sparse.eye_array(len(terms), dtype=np.float32, format="csr")
        return cls(terms, identity, sparse.csr_array(identity.shape, dtype=np.float32))

    @cached_property
    def used_terms(self) -> Ints:
        """The rows of the terms that annotate any entity."""
        return np.unique(self.frequencies.indices).astype(np.int64)

    @cached_property
    def used_frequencies(self) -> sparse.csr_array:
        """`frequencies`, with a column for each of `used_terms` only."""
        return self.frequencies[:, self.used_terms]

    @cached_property
    def used_directions(self) -> Floats:
        return self.directions(self.used_terms)

    @cached_property
    def used_ancestors(self) -> sparse.csr_array:
        return self.ancestors(self.used_terms)

    @cached_property
    def information(self) -> Floats:
        """Each term's information content: -log of the share of entities that have it or an `is_a` descendant.

        A term that none has counts as if one had it.
        """
        counts = ancestor_counts(self.frequencies, self.terms.ontology)
        return np.asarray(np.log(self.frequencies.shape[0] / np.maximum(counts, 1)), np.float32)

    def directions(self, terms: Ints) -> Floats:
        """These terms' vectors, at length 1."""
        return np.asarray(unit(self.terms.rows(terms)), np.float32)

    def ancestors(self, terms: Ints) -> sparse.csr_array:
        """Boolean (each of `terms`, any term): itself and its `is_a` ancestors."""
        places = np.arange(len(terms)), terms
        singles = sparse.csr_array((np.ones(len(terms), bool), places), shape=(len(terms), len(self.terms)))
        return with_ancestors(singles, self.terms.ontology)

    def pack(self) -> dict[str, Array]:
        """The arrays for the `state` of a model of entities."""
        tables, facts = storage.pack(self.terms.ontology)
        arrays = {_TERMS + name: array for name, array in tables.items()}
        arrays["term_facts"] = np.frombuffer(json.dumps(facts).encode(), np.uint8)
        matrices = {"term_vectors": self.terms.vectors, "frequencies": self.frequencies, "absences": self.absences}
        for name, matrix in matrices.items():
            if isinstance(matrix, sparse.csr_array):
                arrays |= {f"{name}.{part}": getattr(matrix, part) for part in ("data", "indices", "indptr")}
                arrays[f"{name}.shape"] = np.array(matrix.shape)
            else:
                arrays[name] = matrix
        return arrays

    @staticmethod
    def is_in(model: Embedding) -> bool:
        """Whether a model has a packed reference."""
        return "term_facts" in model.state

    @classmethod
    def unpack(cls, entities: Embedding) -> "Reference":
        """The inverse of `pack`."""
        state = entities.state
        if not cls.is_in(entities):
            raise InputError(
                "This model does not hold its entities' terms. Make one with `ontoembed entities TERMS ANNOTATIONS`; "
                "a model of entities from version 0.1.0, or a selection from one, must be made again."
            )

        def matrix(name: str) -> sparse.csr_array:
            parts = tuple(np.array(state[f"{name}.{part}"]) for part in ("data", "indices", "indptr"))
            return sparse.csr_array(parts, shape=tuple(state[f"{name}.shape"]))

        tables = {name.removeprefix(_TERMS): array for name, array in state.items() if name.startswith(_TERMS)}
        ontology = storage.unpack(tables, json.loads(state["term_facts"].tobytes()))
        vectors = state["term_vectors"] if "term_vectors" in state else matrix("term_vectors")
        return cls(Embedding(ontology, vectors, entities.metric), matrix("frequencies"), matrix("absences"))
