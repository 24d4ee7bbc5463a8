"""Learns vectors of words from their letter n-grams, so that the names of one concept lie together.

A name's vector is the IDF-weighted sum of its words'. The n-grams start as random vectors, which makes the untrained
encoder a random projection of TF-IDF, and training is contrastive (InfoNCE, with the rest of the batch as negatives).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ontoembed.core.matrices import Dense, unit
from ontoembed.matching.arrays import search
from ontoembed.matching.learnt.bags import Bags, hash_stem
from ontoembed.ontology.columns import Indices

DIM = 128
_NGRAM_SIZES = (3, 4)
_BUCKET_BITS = 19
_WHOLE_WORD = 0.4
"""The weight of a stem's own feature, beside 1 for all its n-grams."""
_BATCH, _EPOCHS, _MOST_STEPS = 512, 6, 1500
_TEMPERATURE, _LEARNING_RATE = 0.1, 0.25
_PARENT_SHARE = 0.35
"""Of the pairs in a batch, those of a concept and its parent."""
_SIBLINGS = 4
"""A batch holds runs of this many neighbours in the hierarchy, as hard negatives."""
_BLOCK_STEMS = 50_000


@dataclass(frozen=True)
class Encoder:
    buckets: Indices
    """Sorted: the hashed features that the ontology's stems have."""
    table: NDArray[np.float16]
    """(buckets, DIM)"""

    def encode(self, stems: Sequence[str]) -> Dense:
        """(stems, DIM). Features that the ontology lacks add nothing."""
        features = _features(stems)
        used, features = _used_columns(features)
        rows = search(self.buckets, used)
        return np.asarray(features[:, rows >= 0] @ self.table[rows[rows >= 0]].astype(np.float32))


def train_encoder(bags: Bags, stems: list[str], parents: sparse.csr_array) -> tuple[Encoder, Dense]:
    """The encoder, and the vector of each stem. `parents` is boolean (child, parent)."""
    random = np.random.default_rng(0)
    blocks = [_features(stems[start : start + _BLOCK_STEMS]) for start in range(0, len(stems), _BLOCK_STEMS)]
    buckets, features = _used_columns(sparse.vstack(blocks, "csr"))
    table = random.standard_normal((len(buckets), DIM), np.float32) / np.float32(np.sqrt(DIM))
    squares = np.full(len(buckets), 1e-4, np.float32)
    for batch in _batches(bags, parents, random):
        used_stems, of_names = _used_columns(bags.matrix[batch])
        used, of_stems = _used_columns(features[used_stems])
        rows = table[used]
        gradient = of_stems.T @ (of_names.T @ _contrastive_gradient(of_names @ (of_stems @ rows), bags.concepts[batch]))
        squares[used] += np.einsum("ij,ij->i", gradient, gradient)  # AdaGrad, with one step size for each row
        gradient *= (_LEARNING_RATE / np.sqrt(squares[used]))[:, None]
        table[used] = rows - gradient
    return Encoder(buckets, table.astype(np.float16)), features @ table


def _contrastive_gradient(vectors: Dense, concepts: Indices) -> Dense:
    """Of the summed loss, by the vectors. Row i of their first half is to pick row i of their second."""
    half = len(vectors) // 2
    directions = unit(vectors)
    anchors, positives = directions[:half], directions[half:]
    odds = np.exp(anchors @ positives.T / np.float32(_TEMPERATURE))
    is_false_negative = (concepts[:half, None] == concepts[half:]) | (concepts[half:, None] == concepts[half:])
    np.fill_diagonal(is_false_negative, False)
    odds[is_false_negative] = 0
    errors = odds / odds.sum(axis=1, keepdims=True) + odds / odds.sum(axis=0, keepdims=True)
    errors[np.diag_indices(half)] -= 2
    gradient = np.concatenate([errors @ positives, errors.T @ anchors])
    gradient -= directions * np.einsum("ij,ij->i", gradient, directions)[:, None]
    return np.asarray(gradient / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6))


def _batches(bags: Bags, parents: sparse.csr_array, random: np.random.Generator) -> Iterator[Indices]:
    """Bags in two halves: each of the first has a synonym, or a name of its parent, at its place in the second."""
    offsets = bags.concepts.searchsorted(np.arange(parents.shape[0] + 1))
    counts = np.diff(offsets)
    children, above = parents.nonzero()
    is_named = (counts[children] > 0) & (counts[above] > 0)
    children, above = children[is_named], above[is_named]
    family = np.zeros(len(counts), int)
    family[children] = above
    with_synonyms = np.flatnonzero(counts > 1)
    with_synonyms = with_synonyms[np.argsort(family[with_synonyms], kind="stable")]
    size = min(_BATCH, len(with_synonyms))
    if size < _SIBLINGS:
        return
    for _ in range(min(_EPOCHS * counts[with_synonyms].sum() // size, _MOST_STEPS)):
        runs = random.integers(len(with_synonyms), size=(size // _SIBLINGS, 1)) + np.arange(_SIBLINGS)
        concepts = with_synonyms.take(runs.ravel(), mode="wrap")
        first = random.integers(counts[concepts])
        second = (first + random.integers(1, counts[concepts])) % counts[concepts]
        edges = random.integers(max(len(children), 1), size=min(int(_PARENT_SHARE * size), len(children)))
        child, parent = (offsets[ends[edges]] + random.integers(counts[ends[edges]]) for ends in (children, above))
        yield np.concatenate([offsets[concepts] + first, child, offsets[concepts] + second, parent])


def _features(stems: Sequence[str]) -> sparse.csr_array:
    """(stems, buckets): each stem as a whole, and its n-grams."""
    lengths = np.array([len(word_stem) + 2 for word_stem in stems], int)
    marked = "".join(f"<{word_stem}>" for word_stem in stems)
    letters = np.frombuffer(marked.encode("utf-32-le", "replace"), np.uint32).astype(np.uint64)
    owners = np.repeat(np.arange(len(stems)), lengths)
    rows, hashes = [], []
    for size in _NGRAM_SIZES:
        starts = np.flatnonzero(owners[size - 1 :] == owners[: 1 - size])
        ngrams = np.zeros(len(starts), np.uint64)
        for place in range(size):
            ngrams = (ngrams + letters[starts + place]) * np.uint64(0x9E3779B97F4A7C15)
            ngrams ^= ngrams >> np.uint64(29)
        rows.append(owners[starts])
        hashes.append(ngrams)
    ngram_rows = np.concatenate(rows)
    weights = np.append(np.bincount(ngram_rows)[ngram_rows] ** -0.5, np.full(len(stems), _WHOLE_WORD))
    hashes.append(np.array([hash_stem(word_stem) for word_stem in stems], np.uint64))
    buckets = (np.concatenate(hashes) >> np.uint64(64 - _BUCKET_BITS)).astype(np.int32)
    places = np.append(ngram_rows, np.arange(len(stems))).astype(np.int32), buckets
    return sparse.csr_array((weights.astype(np.float32), places), shape=(len(stems), 1 << _BUCKET_BITS))


def _used_columns(matrix: sparse.csr_array) -> tuple[Indices, sparse.csr_array]:
    """The columns that have entries, and the matrix of only those."""
    used, columns = np.unique(matrix.indices, return_inverse=True)
    return used, sparse.csr_array((matrix.data, columns, matrix.indptr), shape=(matrix.shape[0], len(used)))
