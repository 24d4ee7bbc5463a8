"""Remembers an integer for each word in an array, so that a text's words are looked up all at once."""

from collections.abc import Callable

import numpy as np

from ontoembed.matching.arrays import Keys
from ontoembed.ontology.columns import Indices

_WIDTH, _BITS = 8, 17
_MIX = np.uint64(0x9E3779B97F4A7C15)
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(_WIDTH + 1)], np.uint64)


class WordCache:
    """It is exact, but may forget. `compute` gives the integer of a word that it lacks, or that is over 16 bytes."""

    def __init__(self, compute: Callable[[bytes], int]) -> None:
        self._compute = compute
        self._slots = np.zeros((1 << _BITS, 3), np.uint64)
        """A word's first eight bytes, its next eight, and its integer."""

    def look_up(self, text: bytes, starts: Indices, ends: Indices) -> Keys:
        """The integer of each word. No word may be empty, or hold a zero byte."""
        windows = np.ndarray((len(text) + _WIDTH,), "<u8", text + bytes(2 * _WIDTH), strides=(1,))
        lengths = ends - starts
        heads = windows[starts] & _MASKS.take(lengths, mode="clip")
        tails = windows[starts + _WIDTH] & _MASKS.take(lengths - _WIDTH, mode="clip")
        slots = ((heads * _MIX + tails) * _MIX >> np.uint64(64 - _BITS)).astype(np.intp)
        kept_heads, kept_tails, values = self._slots.take(slots, axis=0).T
        is_long = lengths > 2 * _WIDTH
        missing = np.flatnonzero((kept_heads != heads) | (kept_tails != tails) | is_long)
        bounds = zip(starts[missing].tolist(), ends[missing].tolist(), strict=True)
        values[missing] = np.array([self._compute(text[start:end]) for start, end in bounds], np.uint64)
        new = missing[~is_long[missing]]
        self._slots[slots[new]] = np.column_stack([heads[new], tails[new], values[new]])
        return np.ascontiguousarray(values)
