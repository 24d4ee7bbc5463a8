"""The names as bags of stems, without their order: "small head" is "head is small"."""

import hashlib
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from ontoembed.core.arrays import Floats
from ontoembed.matching.arrays import Keys, pair_keys, search
from ontoembed.matching.english import word_lists
from ontoembed.matching.english.stems import split_words, stem
from ontoembed.matching.folding import fold
from ontoembed.matching.names import DERIVED, Names
from ontoembed.ontology.columns import Indices, Texts, changed_where, texts, to_numpy

_BLOCK_NAMES = 100_000
_MOST_STEMS = 32
"""A longer name is a systematic one, which nobody rewords."""


@dataclass(frozen=True)
class Bags:
    """The distinct bags of each concept, in the order of the concepts."""

    stem_hashes: Keys
    """Sorted. A stem's number is its place here."""
    idf: Floats
    """Of each stem, over the concepts: 1 for a stem that none has."""
    offsets: Indices
    """Where each bag starts in `stems`, and where the last one ends."""
    stems: Indices
    concepts: Indices
    sources: Indices
    names: Indices
    """For each bag, the row in `Names` of the best name that has it."""

    def __len__(self) -> int:
        return len(self.concepts)

    @cached_property
    def matrix(self) -> sparse.csr_array:
        """(bags, stems), weighted by IDF."""
        shape = len(self), len(self.stem_hashes)
        return sparse.csr_array((self.idf[self.stems], self.stems, self.offsets), shape=shape)

    def numbers(self, stems: list[str]) -> Indices:
        """The number of each stem, or -1."""
        return search(self.stem_hashes, np.array([hash_stem(word_stem) for word_stem in stems], np.uint64))

    def number(self, word_stem: str) -> int:
        wanted = hash_stem(word_stem)
        place = bisect_left(self._hash_view, wanted)
        return place if place < len(self.stem_hashes) and self._hash_view[place] == wanted else -1

    @cached_property
    def _hash_view(self) -> memoryview:
        return self.stem_hashes.data.cast("B").cast("Q")

    def stems_of(self, bag: int) -> list[int]:
        return list(self.stems[self.offsets[bag] : self.offsets[bag + 1]].tolist())

    def keys(self, hashes: Keys) -> Keys:
        """The sum over each bag of a hash for each stem, which no order changes."""
        return _sums(hashes[self.stems], self.offsets)


def hash_stem(word_stem: str) -> int:
    """64 bits, of which the lowest four are 0 and so stay free in any sum."""
    return int.from_bytes(hashlib.blake2b(word_stem.encode(errors="replace"), digest_size=8).digest(), "little") & ~15


def collect_bags(names: Names) -> tuple[Bags, dict[str, str]]:
    """The bags of all names but those that a rule derived, and the stems in order, each with a word that has it."""
    vocabulary = _Vocabulary()
    for group in word_lists.SIMILAR_WORDS:
        for word in group:
            vocabulary.add(word)
    matrix = vocabulary.count(names.texts, names.sources < DERIVED)
    hashes = np.array([hash_stem(word_stem) for word_stem in vocabulary.numbers], np.uint64)
    by_hash = np.argsort(hashes)
    keys, sizes = _sums(hashes[matrix.indices], matrix.indptr), np.diff(matrix.indptr)

    rows = np.flatnonzero((sizes > 0) & (sizes <= _MOST_STEMS))
    rows = rows[np.lexsort((names.sources[rows], keys[rows], names.concepts[rows]))]
    is_first = np.ones(len(rows), bool)
    is_first[1:] = (keys[rows[1:]] != keys[rows[:-1]]) | (names.concepts[rows[1:]] != names.concepts[rows[:-1]])
    rows = rows[is_first]

    matrix, concepts = matrix[rows], names.concepts[rows]
    stems = np.argsort(by_hash).astype(np.int32)[matrix.indices]
    idf = _idf(stems, np.repeat(concepts, np.diff(matrix.indptr)), len(hashes))
    bags = Bags(hashes[by_hash], idf, matrix.indptr, stems, concepts, names.sources[rows], rows.astype(np.int32))
    stems_and_words = list(zip(vocabulary.numbers, vocabulary.words, strict=True))
    return bags, dict(stems_and_words[number] for number in by_hash.tolist())


class _Vocabulary:
    """Numbers the stems as they are met. Python sees each distinct token once; Arrow does the rest."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.words: list[str] = []
        self._tokens: dict[str, list[int]] = {}

    def add(self, token: str) -> list[int]:
        """The numbers of the token's stems. HER2 has two, and "of" has none."""
        if token not in self._tokens:
            stems = {word_stem: word for word in split_words(token) if (word_stem := stem(word))}
            for word_stem, word in stems.items():
                if self.numbers.setdefault(word_stem, len(self.words)) == len(self.words):
                    self.words.append(word.lower())
            self._tokens[token] = [self.numbers[word_stem] for word_stem in stems]
        return self._tokens[token]

    def count(self, names: pa.ChunkedArray, wanted: NDArray[np.bool_]) -> sparse.csr_array:
        """Boolean (names, stems). The rows of names that are not wanted are empty."""
        blocks = []
        for start in range(0, len(names), _BLOCK_NAMES):
            block = texts(names[start : start + _BLOCK_NAMES])
            blocks.append(self._count_block(pc.if_else(wanted[start : start + _BLOCK_NAMES], block, "")))
        for block in blocks:
            block.resize(block.shape[0], len(self.words))
        return sparse.vstack(blocks, "csr") if blocks else sparse.csr_array((0, len(self.words)), dtype=bool)

    def _count_block(self, names: Texts) -> sparse.csr_array:
        names = changed_where(
            names, pc.invert(pc.string_is_ascii(names)), lambda odd: texts(map(fold, odd.to_pylist()))
        )
        parts = pc.split_pattern_regex(names, r"[^\pL\pN]+")
        tokens = pc.dictionary_encode(parts.flatten())
        stems = [self.add(token) for token in tokens.dictionary.to_pylist()]
        of_names = _boolean(to_numpy(tokens.indices), to_numpy(parts.offsets), len(stems))
        flat = np.array([number for numbers in stems for number in numbers], np.int32)
        return of_names @ _boolean(flat, np.cumsum([0, *map(len, stems)]), len(self.words))


def _boolean(columns: Indices, offsets: Indices, width: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(columns), bool), columns, offsets), shape=(len(offsets) - 1, width))


def _sums(hashes: Keys, offsets: Indices) -> Keys:
    running = np.zeros(len(hashes) + 1, np.uint64)
    np.cumsum(hashes, out=running[1:])
    return np.asarray(running[offsets[1:]] - running[offsets[:-1]])


def _idf(stems: Indices, concepts: Indices, size: int) -> Floats:
    pairs = np.sort(pair_keys(stems, concepts))
    counts = np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] >> 32, minlength=size)
    total = np.count_nonzero(np.diff(concepts)) + 10  # so that no stem of a tiny ontology counts for nothing
    return np.asarray(np.log(total / (counts + 1)) / np.log(total), np.float32)
