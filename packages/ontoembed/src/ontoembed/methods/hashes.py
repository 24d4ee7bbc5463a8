"""Random numbers that follow from a concept's id and the seed, and not from its row.

A method that draws from these gives nearly the same vectors after a small change of the ontology.
"""

import numpy as np
from numpy.typing import NDArray

from ontoembed.core.matrices import Dense
from ontoembed.ontology.columns import Texts
from ontoembed.ontology.storage import pack_texts

Hashes = NDArray[np.uint64]

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_BLOCK_TEXTS = 1 << 16
_BLOCK_ROWS = 1024


def mix(hashes: Hashes) -> Hashes:
    """Spread each bit over the higher ones. Saved vocabularies rely on this: a change needs a new format version."""
    hashes = hashes * _MULTIPLIER
    hashes ^= hashes >> 29
    hashes *= _MULTIPLIER
    return hashes


def rehash(hashes: Hashes, salt: int | Hashes) -> Hashes:
    """New hashes, which are independent for each salt."""
    mixed = mix(hashes ^ mix(np.array(salt, np.uint64, ndmin=1) + np.uint64(1)))
    mixed ^= mixed >> 32
    return mixed


def hash_texts(values: Texts) -> Hashes:
    """One hash per text: the sum of those of its bytes at their positions."""
    hashes = np.empty(len(values), np.uint64)
    for start in range(0, len(values), _BLOCK_TEXTS):
        content, bounds = pack_texts("", values.slice(start, _BLOCK_TEXTS)).values()
        positions = np.arange(len(content)) - np.repeat(bounds[:-1], np.diff(bounds))
        sums = np.zeros(len(content) + 1, np.uint64)
        np.cumsum(rehash((positions * 256 + content).astype(np.uint64), 0), out=sums[1:])
        hashes[start : start + _BLOCK_TEXTS] = np.diff(sums[bounds])
    return hashes


def weighted_sample(hashes: Hashes, weights: NDArray[np.number], count: int) -> NDArray[np.intp]:
    """The positions of `count` items, drawn without replacement in proportion to their positive weights.

    This is the method of Efraimidis and Spirakis, in which each item's key depends on that item alone.
    """
    eligible = np.flatnonzero(weights)
    uniform = ((hashes[eligible] >> 11) + 0.5) / 2**53
    return eligible[np.argsort(-np.log(uniform) / weights[eligible], kind="stable")[:count]]


def random_rows(hashes: Hashes, dim: int) -> Dense:
    """For each hash, `dim` uniform numbers that together have a length of about 1."""
    rows = np.empty((len(hashes), dim), np.float32)
    salts = np.arange(-(-dim // 8), dtype=np.uint64)  # each hash gives eight bytes
    for start in range(0, len(hashes), _BLOCK_ROWS):
        block = rows[start : start + _BLOCK_ROWS]
        block[:] = rehash(hashes[start : start + _BLOCK_ROWS, None], salts).view(np.uint8)[:, :dim]
        block -= 127.5
        block *= (3 / max(dim, 1)) ** 0.5 / 128
    return rows
