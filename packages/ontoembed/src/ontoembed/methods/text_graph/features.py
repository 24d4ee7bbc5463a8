"""Each concept's label, synonyms and definition as one sparse TF-IDF row."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from ontoembed.core.matrices import Dense, row_of_entries, scaled_rows
from ontoembed.methods.text_graph.tokens import BUCKET_BITS, Tokens
from ontoembed.ontology.columns import Indices, Texts, changed_where, texts, to_numpy
from ontoembed.ontology.id_labels import in_words
from ontoembed.ontology.model import Ontology

WEIGHTS = {
    ("label", "trigrams"): 0.8,
    ("label", "words"): 0.7,
    ("label", "pairs"): 0.5,
    ("synonyms", "words"): 0.5,
    ("definition", "words"): 0.8,
    ("definition", "pairs"): 0.5,
}
"""Each of these parts of a row has this length, before the row is scaled to length 1."""
IDF_POWER = 0.8
MAX_CHARACTERS = 600
MAX_SYNONYMS = 20
MIN_FEATURES, MAX_FEATURES = 70_000, 500_000
"""The vocabulary keeps the most frequent features: as many as there are concepts, within these bounds."""
_BLOCK_ROWS = 4096


@dataclass(frozen=True)
class Vocabulary:
    buckets: Indices
    """Sorted."""
    rarity: Dense
    """Inverse document frequencies."""

    def rows(self, ontology: Ontology) -> sparse.csr_array:
        return self.weighted(occurrences(ontology))

    def weighted(self, blocks: list[sparse.csr_array]) -> sparse.csr_array:
        column = np.zeros(1 << BUCKET_BITS, np.int32)  # from 1, so that most of it is never touched
        column[self.buckets] = np.arange(1, len(self.buckets) + 1)
        return sparse.vstack([self._weighted(block, column[block.indices] - 1) for block in blocks], "csr")

    def _weighted(self, block: sparse.csr_array, columns: Indices) -> sparse.csr_array:
        known = columns >= 0
        rows, parts, columns = row_of_entries(block)[known], block.data[known], columns[known]
        rarity, values = self.rarity[columns], np.zeros(len(rows), np.float32)
        for bit, weight in enumerate(WEIGHTS.values()):
            at = np.flatnonzero(parts & 1 << bit)
            values[at] += weight * rarity[at] / np.sqrt(np.bincount(rows[at], rarity[at] ** 2))[rows[at]]
        indptr = np.searchsorted(rows, np.arange(block.shape[0] + 1)).astype(np.int32)
        return scaled_rows(sparse.csr_array((values, columns, indptr), shape=(block.shape[0], len(self.buckets))), 2)


def text_features(ontology: Ontology) -> tuple[sparse.csr_array, Vocabulary]:
    blocks = occurrences(ontology)
    buckets, counts = np.unique(np.concatenate([block.indices for block in blocks]), return_counts=True)
    frequent = np.argsort(-counts, kind="stable")[: np.clip(len(ontology), MIN_FEATURES, MAX_FEATURES)]
    kept = np.sort(frequent[counts[frequent] > 1])  # what one concept alone has links it to no other
    rarity = np.log((len(ontology) + 1) / (counts[kept] + 0.5)) ** IDF_POWER
    vocabulary = Vocabulary(buckets[kept].astype(np.int32), rarity.astype(np.float32))
    return vocabulary.weighted(blocks), vocabulary


def occurrences(ontology: Ontology) -> list[sparse.csr_array]:
    """Blocks of (concept, bucket). Bit i of an entry tells that the bucket occurs in part i of `WEIGHTS`."""
    owners = to_numpy(ontology.synonyms["concept"])
    order = np.argsort(owners, kind="stable")
    order = order[np.arange(len(order)) - np.searchsorted(owners[order], owners[order]) < MAX_SYNONYMS]
    everyone = np.arange(len(ontology), dtype=np.int32)
    fields: dict[str, tuple[Texts, Indices, Indices]] = {
        "label": (_names(ontology), everyone, everyone),
        "definition": (ontology.column("definition"), everyone, everyone),
        "synonyms": (texts(ontology.synonyms["text"]), order, owners[order]),
    }
    blocks = []
    for start in range(0, len(ontology), _BLOCK_ROWS):
        size = min(_BLOCK_ROWS, len(ontology) - start)
        keys = []
        for field, (column, rows, concepts) in fields.items():
            some = slice(*np.searchsorted(concepts, np.array([start, start + size], concepts.dtype)))
            tokens = Tokens(pc.utf8_slice_codeunits(column.take(rows[some]), 0, MAX_CHARACTERS))
            for bit, (name, kind) in enumerate(WEIGHTS):
                if name == field:
                    at, buckets = getattr(tokens, kind)()
                    keys.append((((concepts[some] - np.int64(start))[at] << BUCKET_BITS | buckets) << 8) | 1 << bit)
        blocks.append(_merged(np.sort(np.concatenate(keys)), size))
    return blocks


def _merged(keys: Indices, size: int) -> sparse.csr_array:
    """`keys` are sorted, and hold row, bucket and a byte of parts."""
    first = np.flatnonzero(np.diff(keys >> 8, prepend=-1))
    parts, keys = np.bitwise_or.reduceat(keys.astype(np.uint8), first), keys[first] >> 8
    indptr = np.searchsorted(keys >> BUCKET_BITS, np.arange(size + 1)).astype(np.int32)
    buckets = (keys & (1 << BUCKET_BITS) - 1).astype(np.int32)
    return sparse.csr_array((parts, buckets, indptr), shape=(size, 1 << BUCKET_BITS))


def _names(ontology: Ontology) -> Texts:
    """The labels. Where there is none, the words of the id."""
    labels = ontology.column("label")
    unlabelled = pc.equal(labels, "")
    return changed_where(labels, unlabelled, lambda _: in_words(ontology.column("id").filter(unlabelled)))
