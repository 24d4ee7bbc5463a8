"""Finds names that a mention may be a misspelling of."""

from collections.abc import Iterator

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from ontoembed.matching.english.spelling import Phrase, parse
from ontoembed.matching.index.keys import Hashes, Keys
from ontoembed.matching.index.name_index import keyed_blocks, sorted_by
from ontoembed.matching.names import Names
from ontoembed.ontology.columns import Indices

_INTACT = 3
_SHORTEST_WORD = 7


class MisspellingIndex:
    """Compares a mention only with names of about its length that start or end as it does."""

    def __init__(self, names: Names) -> None:
        self._chunks = [chunk for chunk in names.texts.chunks if len(chunk)]  # `take` on the whole would copy it
        self._firsts = np.cumsum([0, *map(len, self._chunks)])[:-1]
        marks = [_marks(keys, starts, ends) for _, keys, starts, ends in keyed_blocks(names.texts)]
        self._marks, self._places = sorted_by(np.concatenate([np.empty((0, 2), np.uint32), *marks]).ravel())

    def close_names(self, mention: str) -> Iterator[str]:
        if len(mention) < _SHORTEST_WORD:
            return
        keys = Keys(mention)
        marks = _marks(keys, np.array([0]), np.array([len(keys.letters)])).reshape(2, 1)
        wanted = (marks + np.arange(-2, 3)).astype(np.uint32).ravel()
        ranges = zip(self._marks.searchsorted(wanted), self._marks.searchsorted(wanted, "right"), strict=True)
        numbers = np.unique(np.concatenate([self._places[start:end] for start, end in ranges]) // 2)
        parts = np.split(numbers, numbers.searchsorted(self._firsts[1:]))
        for chunk, first, own in zip(self._chunks, self._firsts, parts, strict=True):
            names = chunk.take(own - first).to_pylist() if len(own) else []
            close = process.extract(
                mention, names, scorer=OSA.distance, processor=str.lower, limit=None, score_cutoff=4
            )
            yield from (name for name, _, _ in close if _is_slip(parse(mention), parse(name)))


def _marks(keys: Keys, starts: Indices, ends: Indices) -> Hashes:
    """(phrases, 2): a hash of the first letters and one of the last, each plus the length."""
    lengths = ends - starts
    size = np.minimum(lengths, _INTACT)
    marks = np.column_stack([keys.hashes(starts, starts + size), ~keys.hashes(ends - size, ends)])
    return np.asarray(marks + lengths.astype(np.uint32)[:, None])


def _is_slip(written: Phrase, name: Phrase) -> bool:
    """One slip in one long word. Two turn too many names into others: prednisone into prednisolone."""
    if len(written.words) != len(name.words):
        return False
    pairs = [(a.removesuffix("s"), b.removesuffix("s")) for a, b in zip(written.words, name.words, strict=True)]
    pairs = [(ours, theirs) for ours, theirs in pairs if ours != theirs]
    if len(pairs) != 1:
        return False
    ours, theirs = pairs[0]
    if min(len(ours), len(theirs)) < _SHORTEST_WORD or ours.isdigit() or OSA.distance(ours, theirs) > 1:
        return False
    # The first letter and the ending carry meaning: ethanol and methanol, sulfate and sulfite, lactose and lactase.
    return ours[0] == theirs[0] and (ours[-3:] == theirs[-3:] or ours.removesuffix("e") == theirs.removesuffix("e"))
