"""Each concept's label, synonyms and definition as one sparse TF-IDF row."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from ontoembed.core.matrices import Dense, row_of_entries, scaled_rows, unit
from ontoembed.io.tensors import Array
from ontoembed.methods.text_graph.tokens import BUCKET_BITS, Occurrences, Tokens
from ontoembed.ontology.columns import Indices, Texts, changed_where, texts, to_numpy
from ontoembed.ontology.id_labels import in_words
from ontoembed.ontology.model import Ontology


class Part(NamedTuple):
    """One kind of token of one kind of text."""

    field: str
    tokens: Callable[[Tokens], Occurrences]
    weight: float
    """The part's length in a row, before the row is scaled to length 1."""


# Saved models rely on these weights: a change needs a new format version.
PARTS = (
    Part("label", Tokens.trigrams, 0.8),
    Part("label", Tokens.words, 0.7),
    Part("label", Tokens.pairs, 0.5),
    Part("synonyms", Tokens.words, 0.5),
    Part("definition", Tokens.words, 0.8),
    Part("definition", Tokens.pairs, 0.5),
)
PRETRAINED_WEIGHT = 0.6
"""The length of a pretrained encoder's vector in a row, beside the tokens at 1."""
IDF_POWER = 0.8
MAX_CHARACTERS = 600
MAX_SYNONYMS = 20
MIN_FEATURES, MAX_FEATURES = 70_000, 500_000
"""The vocabulary keeps the most frequent features: as many as there are concepts, within these bounds."""
_BLOCK_ROWS = 4096
_PART_BITS = 8


@dataclass(frozen=True)
class Vocabulary:
    """The columns of the rows: the kept buckets, and then the dimensions of any pretrained encoder."""

    buckets: Indices
    """Sorted."""
    idf: Dense
    pretrained_mean: Dense | None = None

    @classmethod
    def of_state(cls, state: Mapping[str, Array]) -> "Vocabulary":
        return cls(state["buckets"], state["rarity"], state.get("pretrained_mean"))

    def as_state(self) -> dict[str, Array]:
        pretrained = {} if self.pretrained_mean is None else {"pretrained_mean": self.pretrained_mean}
        return {"buckets": self.buckets, "rarity": self.idf, **pretrained}

    def keys(self) -> Indices:
        """For each column, a number that stands for the same feature in any vocabulary."""
        pretrained_dim = 0 if self.pretrained_mean is None else len(self.pretrained_mean)
        return np.concatenate([self.buckets, (1 << BUCKET_BITS) + np.arange(pretrained_dim)])

    def rows(self, ontology: Ontology, encoder: str | None = None) -> sparse.csr_array:
        rows = self.weigh(find_occurrences(ontology))
        return self.append_pretrained(rows, _encode_pretrained(ontology, encoder)) if encoder else rows

    def weigh(self, blocks: list[sparse.csr_array]) -> sparse.csr_array:
        column_plus_one = np.zeros(1 << BUCKET_BITS, np.int32)  # zeros cost no memory until they are written
        column_plus_one[self.buckets] = np.arange(1, len(self.buckets) + 1)
        return sparse.vstack([self._weigh_block(block, column_plus_one[block.indices] - 1) for block in blocks], "csr")

    def append_pretrained(self, rows: sparse.csr_array, vectors: Dense) -> sparse.csr_array:
        centred = sparse.csr_array(PRETRAINED_WEIGHT * unit(vectors - np.asarray(self.pretrained_mean)))
        return sparse.hstack([rows, centred], "csr") / np.float32(np.hypot(1, PRETRAINED_WEIGHT))

    def _weigh_block(self, block: sparse.csr_array, columns: Indices) -> sparse.csr_array:
        is_known = columns >= 0
        rows, part_bits, columns = row_of_entries(block)[is_known], block.data[is_known], columns[is_known]
        idf = self.idf[columns]
        values = np.zeros(len(rows), np.float32)
        for bit, part in enumerate(PARTS):
            entries = np.flatnonzero(part_bits & (1 << bit))
            lengths = np.sqrt(np.bincount(rows[entries], idf[entries] ** 2))
            values[entries] += part.weight * idf[entries] / lengths[rows[entries]]
        indptr = np.searchsorted(rows, np.arange(block.shape[0] + 1)).astype(np.int32)
        return scaled_rows(sparse.csr_array((values, columns, indptr), shape=(block.shape[0], len(self.buckets))), 2)


def text_features(ontology: Ontology, encoder: str | None = None) -> tuple[sparse.csr_array, Vocabulary]:
    blocks = find_occurrences(ontology)
    buckets, counts = np.unique(np.concatenate([block.indices for block in blocks]), return_counts=True)
    frequent = np.argsort(-counts, kind="stable")[: np.clip(len(ontology), MIN_FEATURES, MAX_FEATURES)]
    kept = np.sort(frequent[counts[frequent] > 1])  # a feature of a single concept links it to no other
    idf = np.log((len(ontology) + 1) / (counts[kept] + 0.5)) ** IDF_POWER
    vocabulary = Vocabulary(buckets[kept].astype(np.int32), idf.astype(np.float32))
    rows = vocabulary.weigh(blocks)
    if encoder:
        vectors = _encode_pretrained(ontology, encoder)
        vocabulary = replace(vocabulary, pretrained_mean=vectors.mean(axis=0))
        rows = vocabulary.append_pretrained(rows, vectors)
    return rows, vocabulary


def _encode_pretrained(ontology: Ontology, encoder: str) -> Dense:
    from ontoembed.matching.pretrained import encode_texts

    pairs = zip(labels_or_id_words(ontology).to_pylist(), ontology.column("definition").to_pylist(), strict=True)
    return encode_texts([f"{label}. {definition}" if definition else label for label, definition in pairs], encoder)


def find_occurrences(ontology: Ontology) -> list[sparse.csr_array]:
    """Blocks of (concept, bucket). Bit i of an entry tells that the bucket occurs in `PARTS[i]`."""
    everyone = np.arange(len(ontology), dtype=np.int32)
    fields = {
        "label": (labels_or_id_words(ontology), everyone),
        "definition": (ontology.column("definition"), everyone),
        "synonyms": first_synonyms(ontology, MAX_SYNONYMS),
    }
    blocks = []
    for start in range(0, len(ontology), _BLOCK_ROWS):
        stop = min(start + _BLOCK_ROWS, len(ontology))
        keys = []
        for field, (values, concepts) in fields.items():
            first, last = np.searchsorted(concepts, np.array([start, stop], concepts.dtype))
            tokens = Tokens(pc.utf8_slice_codeunits(values[first:last], 0, MAX_CHARACTERS))
            rows = concepts[first:last].astype(np.int64) - start
            for bit, part in enumerate(PARTS):
                if part.field == field:
                    positions, buckets = part.tokens(tokens)
                    cells = (rows[positions] << BUCKET_BITS) | buckets
                    keys.append((cells << _PART_BITS) | (1 << bit))
        blocks.append(_merge_keys(np.sort(np.concatenate(keys)), stop - start))
    return blocks


def _merge_keys(keys: Indices, size: int) -> sparse.csr_array:
    """`keys` are sorted. From the highest bits down, each holds a row, a bucket and a byte with its part's bit."""
    cells = keys >> _PART_BITS
    first = np.flatnonzero(np.diff(cells, prepend=-1))
    part_bits = np.bitwise_or.reduceat(keys.astype(np.uint8), first)
    cells = cells[first]
    indptr = np.searchsorted(cells >> BUCKET_BITS, np.arange(size + 1)).astype(np.int32)
    buckets = (cells & ((1 << BUCKET_BITS) - 1)).astype(np.int32)
    return sparse.csr_array((part_bits, buckets, indptr), shape=(size, 1 << BUCKET_BITS))


def first_synonyms(ontology: Ontology, count: int) -> tuple[Texts, Indices]:
    """At most `count` synonyms of each concept, and whose they are, in the order of the concepts."""
    concepts = to_numpy(ontology.synonyms["concept"])
    order = np.argsort(concepts, kind="stable")
    number_within_concept = np.arange(len(order)) - np.searchsorted(concepts[order], concepts[order])
    order = order[number_within_concept < count]
    return texts(ontology.synonyms["text"]).take(order), concepts[order]


def labels_or_id_words(ontology: Ontology) -> Texts:
    """The labels. Where there is none, the words of the id."""
    labels = ontology.column("label")
    unlabelled = pc.equal(labels, "")
    return changed_where(labels, unlabelled, lambda _: in_words(ontology.column("id").filter(unlabelled)))
