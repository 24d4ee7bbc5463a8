"""Compares the names and definitions of subjects with those of an ontology's concepts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ontoembed.core.matrices import Dense, row_of_entries, scaled_rows
from ontoembed.embedding.metrics import dense
from ontoembed.methods.hashes import hash_texts
from ontoembed.methods.text_graph.features import MAX_CHARACTERS, first_synonyms, labels_or_id_words
from ontoembed.methods.text_graph.tokens import BUCKET_BITS, Occurrences, Tokens
from ontoembed.ontology.columns import Indices, Texts, texts, to_numpy
from ontoembed.ontology.model import Ontology

MAX_SYNONYMS = 6
SYNONYM_WEIGHT = 0.5
OPENING_WORDS = 8
"""A definition usually names the parent within this many words."""
_ENDINGS = r"^([a-z]{4,}?)(?:ity|ies|ism|ia|al|ic|ed|ar|um|us|s|e|y|a)+$"
"""Taken off a word, so that `phenols` meets `phenol`, and `abnormality` meets `abnormal`."""
_BETWEEN_WORDS = r"[^a-z0-9\x{c0}-\x{1fff}\x{3040}-\x{10ffff}]+"
"""Of lower-case text. Unicode's classes of letters would take far longer to compile than to apply."""


def find_stems(values: Texts) -> Occurrences:
    """The row and bucket of each word's stem, in the order of the text."""
    lowered = pc.utf8_lower(pc.utf8_slice_codeunits(values, 0, MAX_CHARACTERS))
    chunks = pc.utf8_split_whitespace(lowered)
    distinct = pc.dictionary_encode(pc.list_flatten(chunks))
    # Regular expressions are slow, so they see each distinct chunk only once.
    words = pc.split_pattern_regex(distinct.dictionary, _BETWEEN_WORDS)
    distinct_words = pc.dictionary_encode(pc.list_flatten(words))
    stems = texts(pc.replace_substring_regex(distinct_words.dictionary, _ENDINGS, r"\1"))
    buckets = (hash_texts(stems) >> (64 - BUCKET_BITS)).astype(np.int32)
    buckets[to_numpy(pc.equal(stems, ""))] = -1
    by_chunk = pa.ListArray.from_arrays(words.offsets, buckets[to_numpy(distinct_words.indices)]).take(distinct.indices)
    rows = to_numpy(pc.list_parent_indices(chunks))[to_numpy(pc.list_parent_indices(by_chunk))]
    buckets = to_numpy(pc.list_flatten(by_chunk))
    return rows[buckets >= 0], buckets[buckets >= 0]


def find_trigrams(values: Texts) -> Occurrences:
    return Tokens(pc.utf8_slice_codeunits(values, 0, MAX_CHARACTERS)).trigrams()


class TokenSpace:
    """The tokens of one kind that an ontology's texts have, each with its inverse document frequency."""

    def __init__(self, find_tokens: Callable[[Texts], Occurrences], values: Texts) -> None:
        self._find_tokens = find_tokens
        rows, buckets = find_tokens(values)
        self._buckets, columns = np.unique(buckets, return_inverse=True)
        self.presence = self._matrix(rows, columns, len(values))
        """Of the ontology's texts. The last column counts a subject's tokens that the ontology lacks."""
        counts = np.bincount(self.presence.indices, minlength=len(self._buckets) + 1)
        self._idf = np.log((len(values) + 2) / (counts + 1)).astype(np.float32)

    def presence_in(self, values: Texts, first: int | None = None) -> sparse.csr_array:
        """With `first`, only that many tokens of each text count."""
        rows, buckets = self._find_tokens(values)
        if first:
            is_early = np.arange(len(rows)) - np.searchsorted(rows, rows) < first
            rows, buckets = rows[is_early], buckets[is_early]
        columns = np.searchsorted(self._buckets, buckets)
        columns[np.append(self._buckets, [-1])[columns] != buckets] = len(self._buckets)
        return self._matrix(rows, columns, len(values))

    def weigh(self, presence: sparse.csr_array, power: int) -> sparse.csr_array:
        """TF-IDF rows that sum to 1 (power 1) or have length 1 (power 2)."""
        weighted = presence.copy()
        weighted.data *= self._idf[weighted.indices]
        return scaled_rows(weighted, power)

    def _matrix(self, rows: Indices, columns: Indices, size: int) -> sparse.csr_array:
        cells = rows.astype(np.int32), columns.astype(np.int32)
        matrix = sparse.csr_array((np.ones(len(rows), np.float32), cells), shape=(size, len(self._buckets) + 1))
        matrix.data[matrix.indices < len(self._buckets)] = 1
        return matrix


def _all_names(ontology: Ontology) -> tuple[Texts, sparse.csr_array]:
    """The labels and then the synonyms, and a (concepts, names) matrix of whose they are."""
    synonyms, concepts = first_synonyms(ontology, MAX_SYNONYMS)
    concepts = np.concatenate([np.arange(len(ontology)), concepts]).astype(np.int32)
    cells = concepts, np.arange(len(concepts), dtype=np.int32)
    names = pa.concat_arrays([labels_or_id_words(ontology), synonyms])
    return names, sparse.csr_array((np.ones(len(concepts), np.float32), cells))


def _end_stems(labels: Texts) -> tuple[Indices, Indices]:
    """The bucket of each label's first stem and of its last; -1 if it has none."""
    rows, buckets = find_stems(labels)
    first, last = np.full((2, len(labels)), -1)
    first[rows[::-1]] = buckets[::-1]
    last[rows] = buckets
    return first, last


@dataclass(frozen=True, eq=False)
class Wording:
    """The texts of some concepts, a row each, as the presence of tokens."""

    label_trigrams: sparse.csr_array
    label_stems: sparse.csr_array
    name_stems: sparse.csr_array
    """Of the label and the synonyms together."""
    definition_stems: sparse.csr_array
    opening_stems: sparse.csr_array
    first_stem: Indices
    last_stem: Indices


class NameIndex:
    """An ontology's labels and synonyms as TF-IDF rows of stems, and its labels as such rows of letter trigrams."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        names, names_of_concepts = _all_names(ontology)
        labels = names[: len(ontology)]
        self.stems = TokenSpace(find_stems, names)
        self.trigrams = TokenSpace(find_trigrams, labels)
        self.label_stems = self.stems.presence[: len(ontology)]
        self.name_stems = (names_of_concepts @ self.stems.presence).sign()
        self.name_shares = self.stems.weigh(self.stems.presence, 1)
        self.trigram_shares = self.trigrams.weigh(self.trigrams.presence, 1)
        self.first_stem, self.last_stem = _end_stems(labels)
        stems = self.label_stems + SYNONYM_WEIGHT * self.name_stems
        self._labels = self._label_vectors(stems, self.trigrams.presence)
        self._labels_by_token = self._labels.T.tocsr()
        self._names_by_stem = self.name_shares.T.tocsr()
        self.labels_by_stem = self._names_by_stem[:, : len(ontology)]
        self._concept_of_name = names_of_concepts.tocsc().indices

    @cached_property
    def definition_stems(self) -> sparse.csr_array:
        presence = self.stems.presence_in(self._ontology.column("definition"))
        presence.data[presence.indices == presence.shape[1] - 1] = 0  # unknown stems are not the same stems
        return presence

    def read(self, subjects: Ontology) -> Wording:
        names, names_of_subjects = _all_names(subjects)
        labels, definitions = names[: len(subjects)], subjects.column("definition")
        stems = self.stems.presence_in(names)
        return Wording(
            self.trigrams.presence_in(labels),
            stems[: len(subjects)],
            (names_of_subjects @ stems).sign(),
            self.stems.presence_in(definitions),
            self.stems.presence_in(definitions, OPENING_WORDS),
            *_end_stems(labels),
        )

    def label_cosines(self, wording: Wording) -> Dense:
        """(subjects, concepts)"""
        return dense(self._label_vectors(wording.label_stems, wording.label_trigrams) @ self._labels_by_token)

    def cosines_within(self, groups: Indices) -> Dense:
        """(groups, members, members): the cosines of the labels of each row's concepts."""
        cosines = np.empty((*groups.shape, groups.shape[1]), np.float32)
        labels = self._labels[groups.ravel()]
        rows = row_of_entries(labels) % groups.shape[1]
        for group, (start, stop) in enumerate(pairwise(labels.indptr[:: groups.shape[1]])):
            tokens, columns = np.unique(labels.indices[start:stop], return_inverse=True)
            vectors = np.zeros((groups.shape[1], len(tokens)), np.float32)
            vectors[rows[start:stop], columns] = labels.data[start:stop]
            cosines[group] = vectors @ vectors.T
        return cosines

    def containment(self, stems: sparse.csr_array) -> Dense:
        """(texts, concepts): the largest share of any of the concept's names that occurs in the text."""
        shares = (stems @ self._names_by_stem).tocoo()
        largest = np.zeros((stems.shape[0], len(self._ontology)), np.float32)
        cells = shares.row.astype(np.int64) * largest.shape[1] + self._concept_of_name[shares.col]
        np.maximum.at(largest.ravel(), cells, shares.data)
        return largest

    def _label_vectors(self, stems: sparse.csr_array, trigrams: sparse.csr_array) -> sparse.csr_array:
        halves = [self.stems.weigh(stems, 2), self.trigrams.weigh(trigrams, 2)]
        return sparse.hstack(halves, "csr") * np.float32(0.5**0.5)
