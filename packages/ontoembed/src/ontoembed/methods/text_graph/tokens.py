"""Hashed words, word pairs and letter trigrams of a whole column of text at once, in any script."""

import unicodedata

import numpy as np
import pyarrow.compute as pc

from ontoembed.methods.hashes import Hashes, mix
from ontoembed.ontology.columns import Indices, Texts, changed_where, to_numpy

BUCKET_BITS = 23
Occurrences = tuple[Indices, Indices]
"""The row of each occurrence, and its bucket."""

_UNSPACED = (0x3040, 0xA000)  # kana and ideographs: each is a word


class Tokens:
    """Saved models rely on these hashes: a change needs a new format version."""

    def __init__(self, values: Texts) -> None:
        values = changed_where(values, pc.invert(pc.string_is_ascii(values)), lambda v: pc.utf8_normalize(v, "NFKD"))
        values = pc.utf8_lower(values)
        text = "  ".join(["", *values.to_pylist(), ""])[1:-1]  # a space on each side of each value
        self._points = np.frombuffer(text.encode("utf-32-le"), np.uint32)
        self._rows = np.repeat(np.arange(len(values), dtype=np.int32), to_numpy(pc.utf8_length(values)) + 2)
        self._word_rows, self._words = self._hash_words()

    def words(self) -> Occurrences:
        return self._word_rows, _buckets(self._words)

    def pairs(self) -> Occurrences:
        rows, words = self._word_rows, self._words
        inside = rows[:-1] == rows[1:]
        return rows[1:][inside], _buckets((mix(words[:-1]) + words[1:])[inside])

    def trigrams(self) -> Occurrences:
        rows, points = self._rows, self._points.astype(np.uint64)
        inside = rows[:-2] == rows[2:]
        return rows[2:][inside], _buckets((points[:-2] << 42 | points[1:-1] << 21 | points[2:])[inside])

    def _hash_words(self) -> tuple[Indices, Hashes]:
        points = self._points
        present = np.flatnonzero(np.bincount(points))
        is_letter = np.zeros(points.max(initial=0) + 1, bool)
        is_letter[present] = [unicodedata.category(chr(point))[0] in "LMN" for point in present]
        letter = is_letter[points]
        alone = (points >= _UNSPACED[0]) & (points < _UNSPACED[1])
        opens = letter & (alone | np.roll(alone | ~letter, 1))
        starts = np.flatnonzero(opens[letter])
        letters = points[letter].astype(np.uint64)
        places = np.arange(len(letters)) - np.repeat(starts, np.diff(starts, append=len(letters)))
        letters |= places.astype(np.uint64) << np.uint64(21)
        return self._rows[opens], np.add.reduceat(mix(letters), starts)


def _buckets(hashes: Hashes) -> Indices:
    return (mix(hashes) >> (64 - BUCKET_BITS)).astype(np.int32)
