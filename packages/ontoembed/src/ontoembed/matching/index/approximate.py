"""Finds names that a mention may be a misspelling of."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from ontoembed.matching.arrays import expand_ranges
from ontoembed.matching.english.spelling import has_one_misspelling
from ontoembed.matching.index.keys import Hashes, Keys
from ontoembed.matching.index.name_index import key_phrases, keyed_blocks, sorted_by
from ontoembed.matching.names import Names
from ontoembed.ontology.columns import Indices

_INTACT = 3
_MOST_OTHER_LETTERS = 4
"""A slip adds or removes two letters of a name's set at most, and the respelling of its neighbours two more."""


class MisspellingIndex:
    """Compares a mention only with names of about its length and letters that start or end as it does."""

    def __init__(self, names: Names) -> None:
        self._names = names
        marks, letter_sets = [np.empty((0, 2), np.uint32)], [np.empty(0, np.uint32)]
        for _, keys, starts, ends in keyed_blocks(names.texts):
            marks.append(_marks(keys, starts, ends))
            letter_sets.append(_letter_sets(keys, starts))
        self._marks, places = sorted_by(np.concatenate(marks).ravel())
        self._rows = places // 2
        self._letter_sets = np.concatenate(letter_sets)[self._rows]

    def close_names(self, mentions: Sequence[str]) -> list[list[str]]:
        """For each mention, the names that it is one slip away from."""
        keys, starts, ends = key_phrases(mentions)
        wanted = (_marks(keys, starts, ends)[:, :, None] + np.arange(-2, 3)).astype(np.uint32).ravel()
        slots, places = expand_ranges(self._marks.searchsorted(wanted), self._marks.searchsorted(wanted, "right"))
        owners = slots // (len(wanted) // len(mentions))
        is_near = (
            np.bitwise_count(self._letter_sets[places] ^ _letter_sets(keys, starts)[owners]) <= _MOST_OTHER_LETTERS
        )
        owners, names = owners[is_near].tolist(), self._names.take(self._rows[places[is_near]])
        ours = [mentions[owner] for owner in owners]
        distances = process.cpdist(ours, names, scorer=OSA.distance, processor=str.lower, score_cutoff=4)
        close: list[list[str]] = [[] for _ in mentions]
        for at in np.flatnonzero(distances <= 4).tolist():
            if has_one_misspelling(ours[at], names[at]):
                close[owners[at]].append(names[at])
        return close


def _letter_sets(keys: Keys, starts: Indices) -> Hashes:
    """For each phrase, a bit for each letter that it has."""
    bits = np.uint32(1) << (np.append(keys.letters, np.uint8(0)) & 31).astype(np.uint32)
    return np.asarray(np.bitwise_or.reduceat(bits, starts) & ~np.uint32(1))


def _marks(keys: Keys, starts: Indices, ends: Indices) -> Hashes:
    """(phrases, 2): a hash of the first letters and one of the last, each plus the length."""
    lengths = ends - starts
    size = np.minimum(lengths, _INTACT)
    marks = np.column_stack([keys.hashes(starts, starts + size), ~keys.hashes(ends - size, ends)])
    return np.asarray(marks + lengths.astype(np.uint32)[:, None])
