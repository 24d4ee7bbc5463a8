"""Words, tags and concepts as 64-bit hashes, so that features need no vocabulary and a saved model holds no word."""

import hashlib
import re
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from ontoembed.core.arrays import Ints

TOKEN = re.compile(r"\d+(?:[.,]\d+)+|\w+|\S")
_NUMBER = re.compile(r"\d[\d.,]*")


@lru_cache(maxsize=1 << 17)
def normal(word: str) -> str:
    """In lower case, and with all numbers alike."""
    return "0" if _NUMBER.fullmatch(word) else word.lower()


@lru_cache(maxsize=1 << 17)
def key(symbol: str) -> int:
    hashed = hashlib.blake2b(symbol.encode(errors="replace"), digest_size=8)
    return int.from_bytes(hashed.digest(), "little", signed=True)


def keys(symbols: Iterable[str]) -> Ints:
    return np.fromiter(map(key, symbols), np.int64)


def rows_in(vocabulary: Ints, wanted: Ints) -> Ints:
    """The place of each key in a sorted vocabulary, counted from 1; 0 for a key that it lacks."""
    if not len(vocabulary):
        return np.zeros_like(wanted)
    places = np.minimum(np.searchsorted(vocabulary, wanted), len(vocabulary) - 1)
    return np.where(vocabulary[places] == wanted, places + 1, 0)
