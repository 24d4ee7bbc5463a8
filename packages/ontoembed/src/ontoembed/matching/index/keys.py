"""Coarse keys for any stretch of a text, computed on arrays.

A key ignores case, accents, spaces, punctuation, British spelling and endings. It only proposes: two texts that
`spelling` takes for one name have the same key, and `spelling` has the last word, so a collision does no harm.
"""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from ontoembed.matching.folding import fold_character
from ontoembed.ontology.columns import Indices, Mask

Bytes = NDArray[np.uint8]
Hashes = NDArray[np.uint32]

_BASE = 0x9E3779B1
_GAP, _ACCENT, _UNKNOWN = 0, 1, ord("?")
_SHORTEST_STEM = 3
_LETTERS = bytes(
    ord(chr(byte).lower().replace("y", "i").replace("z", "s")) if chr(byte).isalnum() else _GAP for byte in range(128)
) + bytes(range(128, 256))
_ENDING = bytes(byte in b"aeioum" for byte in range(256))


class Keys:
    """`letters` holds what counts of a text. Stretches are given as positions in it."""

    def __init__(self, text: str) -> None:
        folded, self._added = _folded(text)
        self._in_word = folded != _GAP
        if text.isascii() or (plain := folded != _ACCENT).all():
            kept = _respell(folded)
        else:  # the rules look at a letter's neighbours, so combining accents must be out of the way
            kept, letters = np.zeros(len(folded), bool), folded[plain]
            kept[plain] = _respell(letters)
            folded[plain] = letters
        self._counts, self._kept = kept, np.flatnonzero(kept)
        self.letters: Bytes = folded.take(self._kept)
        powers, self._inverses = _powers(max(len(self.letters).bit_length(), 12))
        self._sums = np.zeros(len(self.letters) + 1, np.uint32)
        np.cumsum(powers[: len(self.letters)] * self.letters, dtype=np.uint32, out=self._sums[1:])

    def of_offsets(self, offsets: Indices) -> Indices:
        """Code point offsets as positions in `letters`."""
        return np.searchsorted(self._kept, offsets + np.searchsorted(self._added, offsets) + 1)

    def words(self) -> tuple[Indices, Indices]:
        """Where each run of letters and digits starts and ends, both (2, words): in code points, and in `letters`."""
        bounds = np.flatnonzero(self._in_word[1:] != self._in_word[:-1])
        in_letters = np.cumsum(self._counts, dtype=np.int32).take(bounds).astype(int)
        if len(self._added):
            added = self._added + np.arange(len(self._added))
            inside = bounds.copy()
            inside[1::2] -= 1  # an end is placed by the byte before it
            bounds -= np.cumsum(np.bincount(inside.searchsorted(added, "right"), minlength=len(bounds)))[: len(bounds)]
        return np.ascontiguousarray(bounds.reshape(-1, 2).T), np.ascontiguousarray(in_letters.reshape(-1, 2).T)

    def hashes(self, starts: Indices, ends: Indices) -> Hashes:
        """A polynomial hash of each stretch, the same wherever it stands. Its high bits are the well-mixed ones."""
        return np.asarray((self._sums.take(ends) - self._sums.take(starts)) * self._inverses.take(starts))

    def stem_ends(self, starts: Indices, ends: Indices) -> Indices:
        """`ends` less any ending, so that artery and arteries, or ovum and ova, have one stem."""
        ending = np.frombuffer(b"\0" + self.letters.tobytes().translate(_ENDING), bool)
        stems = ends.copy()
        active = np.flatnonzero(ending.take(ends))
        while len(active):
            stems[active] -= 1
            active = active.compress(ending.take(stems[active]) & (stems[active] > starts[active]))
        return np.maximum(stems, np.minimum(ends, starts + _SHORTEST_STEM))


def _respell(folded: Bytes) -> Mask:
    """Turns ph into f, in place. Returns which bytes count."""
    this, following = folded[:-1], folded[1:]
    kept: Mask = (folded != _GAP) & (folded != ord("s"))  # without any s, plurals and possessives need no rule
    kept[:-1] &= ~((following == ord("e")) & ((this == ord("a")) | (this == ord("o"))))  # haem, oedema
    kept[1:-1] &= ~((this[:-1] == ord("o")) & (this[1:] == ord("u")) & (following[1:] == ord("r")))  # tumour
    digraphs = np.flatnonzero((this == ord("p")) & (following == ord("h")))
    folded[digraphs], kept[digraphs + 1] = ord("f"), False
    return kept


def _folded(text: str) -> tuple[Bytes, Indices]:
    """Lower-case bytes between two gaps, and the offset of the code point behind each byte that folding added."""
    raw = bytearray(b" " + text.encode("ascii", "replace") + b" ")
    folded = np.frombuffer(raw.translate(_LETTERS), np.uint8)
    if text.isascii():
        return folded, np.empty(0, int)
    odd = np.flatnonzero(np.frombuffer(raw, np.uint8) == _UNKNOWN)
    pieces = [_folded_character(text[at]) for at in (odd - 1).tolist()]
    sizes = np.fromiter(map(len, pieces), int, len(pieces))
    added, places = np.repeat(odd, sizes - 1), np.repeat(odd - np.arange(len(odd)), sizes) + np.arange(sizes.sum())
    folded = np.insert(folded, added, _GAP)
    folded[places] = np.frombuffer(b"".join(pieces), np.uint8)
    for at in places[folded[places] == _ACCENT].tolist():
        if folded[at - 1] == _GAP:  # an accent belongs to a word only behind a letter
            folded[at] = _GAP
    return folded, added - 1


@lru_cache(maxsize=1 << 15)
def _folded_character(character: str) -> bytes:
    plain = "".join(part if part.isalnum() else " " for part in fold_character(character).lower())
    return plain.encode().translate(_LETTERS) or bytes([_ACCENT])


@cache
def _powers(bits: int) -> tuple[Hashes, Hashes]:
    """The base to the powers 1, 2, ... and its inverse to the powers 0, 1, ..., modulo 2**32."""
    powers, inverses = (np.full(1 << bits, base, np.uint32) for base in (_BASE, pow(_BASE, -1, 1 << 32)))
    inverses[0] = 1
    return np.cumprod(powers, dtype=np.uint32), np.cumprod(inverses, dtype=np.uint32)
