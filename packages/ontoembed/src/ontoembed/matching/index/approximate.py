"""Finds names that a mention may be a misspelling of."""

from collections.abc import Iterator

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from ontoembed.matching.english.spelling import SHORTEST_MISSPELT_WORD, has_one_misspelling
from ontoembed.matching.index.keys import Hashes, Keys
from ontoembed.matching.index.name_index import keyed_blocks, sorted_by
from ontoembed.matching.names import Names
from ontoembed.ontology.columns import Indices

_INTACT = 3


class MisspellingIndex:
    """Compares a mention only with names of about its length that start or end as it does."""

    def __init__(self, names: Names) -> None:
        self._names = names
        marks = [_marks(keys, starts, ends) for _, keys, starts, ends in keyed_blocks(names.texts)]
        self._marks, self._places = sorted_by(np.concatenate([np.empty((0, 2), np.uint32), *marks]).ravel())

    def close_names(self, mention: str) -> Iterator[str]:
        if len(mention) < SHORTEST_MISSPELT_WORD:
            return
        keys = Keys(mention)
        marks = _marks(keys, np.array([0]), np.array([len(keys.letters)])).reshape(2, 1)
        wanted = (marks + np.arange(-2, 3)).astype(np.uint32).ravel()
        ranges = zip(self._marks.searchsorted(wanted), self._marks.searchsorted(wanted, "right"), strict=True)
        numbers = np.unique(np.concatenate([self._places[start:end] for start, end in ranges]) // 2)
        names = self._names.take(numbers)
        close = process.extract(mention, names, scorer=OSA.distance, processor=str.lower, limit=None, score_cutoff=4)
        yield from (name for name, _, _ in close if has_one_misspelling(mention, name))


def _marks(keys: Keys, starts: Indices, ends: Indices) -> Hashes:
    """(phrases, 2): a hash of the first letters and one of the last, each plus the length."""
    lengths = ends - starts
    size = np.minimum(lengths, _INTACT)
    marks = np.column_stack([keys.hashes(starts, starts + size), ~keys.hashes(ends - size, ends)])
    return np.asarray(marks + lengths.astype(np.uint32)[:, None])
