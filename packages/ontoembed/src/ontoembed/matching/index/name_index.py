"""Looks names up by key: a sorted table of hashes, and a filter of prefixes that says when to read on.

Together they do a trie's job, and are built from Arrow columns without a Python object per name.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoembed.matching.index.ignored import Ignored
from ontoembed.matching.index.keys import Hashes, Keys
from ontoembed.matching.names import Names
from ontoembed.ontology.columns import TEXT, Indices, Texts, texts, to_numpy

LONGEST_NAME = 1000
"""In code points. A longer name is never matched."""
_MOST_WORDS = 100
_BLOCK_BYTES = 1 << 18  # small enough for a block's arrays to stay in the processor's cache
_CHECKED_LENGTHS = np.array([0, 3, 5, 8, 16, 32, 64])
_LAST_CHECKED = _CHECKED_LENGTHS[np.searchsorted(_CHECKED_LENGTHS, np.arange(65), "right") - 1]


class NameIndex:
    def __init__(self, names: Names) -> None:
        self.names = names
        size = len(names.concepts)
        bits = min(max(size.bit_length() + 4, 12), 27)
        self._shift = np.uint32(32 - bits)
        self._prefixes, self._wholes = np.zeros(1 << bits, bool), np.zeros(1 << bits, bool)
        hashes = np.empty(size, np.uint32)
        for first, keys, starts, ends in keyed_blocks(names.texts):
            hashes[first : first + len(starts)] = keys.hashes(starts, keys.stem_ends(starts, ends))
            for length in _CHECKED_LENGTHS:
                long_enough = starts[ends - starts >= length]
                self._prefixes[keys.hashes(long_enough, long_enough + length) >> self._shift] = True
        self._hashes, self._numbers = sorted_by(hashes)
        self._wholes[self._hashes >> self._shift] = True

    def named(self, key: int) -> list[tuple[str, int, int]]:
        """The text, concept and source of each name with this key."""
        wanted = np.uint32(key)
        numbers = self._numbers[self._hashes.searchsorted(wanted) : self._hashes.searchsorted(wanted, "right")]
        names = self.names
        return [(names.texts[n].as_py(), names.concepts.item(n), names.sources.item(n)) for n in numbers.tolist()]

    def keys_of(self, phrases: Sequence[str]) -> list[int]:
        """The key of each whole phrase, or -1 where no name can have it."""
        keys, starts, ends = key_phrases(phrases)
        hashes = keys.hashes(starts, keys.stem_ends(starts, ends))
        return list(np.where(self._wholes.take(hashes >> self._shift), hashes.astype(int), -1).tolist())

    def scan(self, text: str, ignored: Ignored) -> tuple[list[int], list[int], list[int]]:
        """The start, end and key of each run of words that may be a name: by start, and the longest first."""
        keys = Keys(text)
        offsets, positions = keys.words()
        first, last = self._runs(keys, *positions)
        starts, ends = offsets[0].take(first), offsets[1].take(last)
        kept = np.flatnonzero((ends - starts <= LONGEST_NAME) & ~ignored.holds(text, starts, ends))
        low, high = positions[0].take(first.take(kept)), positions[1].take(last.take(kept))
        hashes = keys.hashes(low, keys.stem_ends(low, high))
        hits = self._known(hashes)
        hits = hits[np.argsort(starts[kept[hits]], kind="stable")]
        return starts[kept[hits]].tolist(), ends[kept[hits]].tolist(), hashes[hits].tolist()

    def _runs(self, keys: Keys, starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
        """The first and last word of each run that starts as some name does, the longest runs first."""
        first = np.arange(len(starts))
        firsts, lasts = [first], [first]
        for more in range(1, _MOST_WORDS):
            first = first[: first.searchsorted(len(starts) - more)]
            start = starts.take(first)
            checked = _LAST_CHECKED.take(ends.take(first + (more - 1)) - start, mode="clip")
            first = first.compress(self._prefixes.take(keys.hashes(start, start + checked) >> self._shift))
            if not len(first):
                break
            firsts.append(first)
            lasts.append(first + more)
        return np.concatenate(firsts[::-1]), np.concatenate(lasts[::-1])

    def _known(self, hashes: Hashes) -> Indices:
        hits = np.flatnonzero(self._wholes.take(hashes >> self._shift))
        likely = hashes[hits]
        return hits.compress(self._hashes.take(self._hashes.searchsorted(likely), mode="clip") == likely)


def sorted_by(hashes: Hashes) -> tuple[Hashes, Hashes]:
    """The hashes in order, and where each stood. Sorting packed pairs is several times faster than `argsort`."""
    pairs = hashes.astype(np.uint64) << np.uint64(32)
    pairs |= np.arange(len(pairs), dtype=np.uint32)
    pairs.sort()
    return (pairs >> np.uint64(32)).astype(np.uint32), pairs.astype(np.uint32)


def key_phrases(phrases: Sequence[str]) -> tuple[Keys, Indices, Indices]:
    """The keys of all the phrases, and where each phrase starts and ends among them."""
    keys = Keys("\n".join(phrases))
    return keys, *_bounds(keys, np.fromiter(map(len, phrases), int, len(phrases)))


def keyed_blocks(names: pa.ChunkedArray) -> Iterator[tuple[int, Keys, Indices, Indices]]:
    """Block by block: the number of its first name, its keys, and where each name starts and ends among them."""
    first = 0
    for chunk in names.chunks:
        sizes = np.cumsum(to_numpy(pc.binary_length(chunk)) + 1)
        cuts = np.searchsorted(sizes, np.arange(0, sizes.max(initial=0), _BLOCK_BYTES))
        for start, end in pairwise(np.unique([*cuts, len(chunk)]).tolist()):
            block = chunk[start:end]
            keys = Keys(text := _join(block))
            lengths = pc.binary_length(block) if text.isascii() else pc.utf8_length(block)
            yield first + start, keys, *_bounds(keys, to_numpy(lengths))
        first += len(chunk)


def _join(names: Texts) -> str:
    return str(pc.binary_join(pa.ListArray.from_arrays([0, len(names)], texts(names)), pa.scalar("\n", TEXT))[0])


def _bounds(keys: Keys, lengths: Indices) -> tuple[Indices, Indices]:
    """Of phrases that were joined by one character."""
    bounds = keys.of_offsets(np.concatenate([[0], np.cumsum(lengths + 1)]))
    return bounds[:-1], bounds[1:]
