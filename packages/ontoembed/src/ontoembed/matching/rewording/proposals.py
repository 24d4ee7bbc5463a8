"""Proposes the sets of nearby words whose hashes add up to a name's. All of a text's words are tried at once."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ontoembed.matching.arrays import Keys, search
from ontoembed.matching.learnt.thesaurus import Thesaurus
from ontoembed.matching.rewording.words import MOST_SPANNED, Role, Words
from ontoembed.ontology.columns import Indices, Mask

MOST_WORDS, MOST_SKIPPED = 6, 4
_MOST_BESIDE_GAP, _MOST_AROUND_GAP = 3, 5
"""How many words of a name may stand on one side of a gap, and on both together."""
_HEADED_LINE = re.compile(rb"\0 *([A-Z][A-Za-z]+:[^\0]*)")
Runs = dict[int, tuple[Indices, Keys]]
"""By their length: where runs of known words start, and the sum of their hashes."""


class Proposal(NamedTuple):
    words: tuple[int, ...]
    """Their places in the text."""
    key: int
    heading: int | None = None
    """The place of a word of the line's heading that completes the name, as in "EARS: low-set"."""


class Proposer:
    def __init__(self, thesaurus: Thesaurus) -> None:
        self._keys = thesaurus.keys
        bits = min(len(self._keys).bit_length() + 5, 27)
        self._shift = np.uint64(64 - bits)
        self._filter = np.zeros(1 << bits, bool)
        self._filter[self._keys >> self._shift] = True

    def propose(self, words: Words, name_ends: Indices) -> Iterator[Proposal]:
        """Runs of known words with at most one gap, unless an exact name holds them.

        `name_ends` has for each word the end of the last exact name that starts at it or before it.
        """
        for at in np.flatnonzero(words.may_stand_alone & (name_ends <= words.starts)).tolist():
            yield Proposal((at,), words.hashes.item(at))
        known = np.flatnonzero(words.hashes)
        sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(words.hashes[known])])
        passage = _Passage(words, known)
        runs = _runs(passage, sums)
        for size, (firsts, keys) in runs.items():
            if size > 1:
                hits = self._hits(keys)
                hits = hits[name_ends[known[firsts[hits]]] < words.ends[known[firsts[hits] + size - 1]]]
                yield from _proposals(known[firsts[hits, None] + np.arange(size)], keys[hits])
        yield from self._with_gap(passage, sums)
        yield from self._with_heading(passage, runs)

    def _with_gap(self, passage: "_Passage", sums: Keys) -> Iterator[Proposal]:
        """`before` words stand on the left of the gap, and `after` words on its right."""
        gaps = [passage.gaps(skipped) for skipped in range(1, MOST_SKIPPED + 1)]
        lefts = np.concatenate(gaps)
        rights = np.concatenate([left + skipped + 1 for skipped, left in enumerate(gaps, 1)])
        for before in range(1, _MOST_BESIDE_GAP + 1):
            fits = np.flatnonzero(passage.reach_back[lefts] >= before)
            lefts, rights = lefts[fits], rights[fits]
            left_keys = sums[lefts + 1] - sums[lefts + 1 - before]
            reaches = passage.reach[rights]
            for after in range(1, min(_MOST_BESIDE_GAP, _MOST_AROUND_GAP - before) + 1):
                fits = np.flatnonzero(reaches >= after)
                right = rights[fits]
                keys = left_keys[fits] + sums[right + after] - sums[right]
                hits = self._hits(keys)
                left_places = lefts[fits[hits], None] + np.arange(1 - before, 1)
                right_places = right[hits, None] + np.arange(after)
                yield from _proposals(passage.known[np.hstack([left_places, right_places])], keys[hits])

    def _with_heading(self, passage: "_Passage", runs: Runs) -> Iterator[Proposal]:
        words, known = passage.words, passage.known
        lines = [line.span(1) for line in _HEADED_LINE.finditer(b"\0" + words.text.replace(b"\n", b"\0"))]
        if not lines:
            return
        headings, line_ends = words.starts.searchsorted(np.array(lines).T - 1)
        for size, (firsts, keys) in runs.items():
            line = headings.searchsorted(known[firsts]) - 1
            fits = (line >= 0) & (known[firsts] < line_ends[line]) & (words.hashes[headings[line]] > 0)
            firsts, heading = firsts[fits], headings[line[fits]]
            keys = keys[fits] + words.hashes[heading]
            for hit in self._hits(keys).tolist():
                places = known[firsts[hit] : firsts[hit] + size].tolist()
                yield Proposal(tuple(places), keys.item(hit), heading.item(hit))

    def _hits(self, keys: Keys) -> Indices:
        likely = np.flatnonzero(self._filter.take((keys >> self._shift).astype(np.intp)))
        return likely[search(self._keys, keys[likely]) >= 0] if len(likely) else likely


class _Passage:
    """The known words of a text, with how far a name may run from each."""

    def __init__(self, words: Words, known: Indices) -> None:
        self.words, self.known = words, known
        is_content, is_boundary = words.roles == Role.CONTENT.value, words.roles == Role.BOUNDARY.value
        is_conjunction = (words.roles == Role.CONJUNCTION.value) | words.after_comma[:-1]
        self._clauses = words.clauses[known]
        # Running counts at each known word: up to it, and with it.
        self._content_with = np.cumsum(is_content, dtype=np.int32)[known]
        self._content_before = self._content_with - is_content[known]
        self._boundaries_with = np.cumsum(is_boundary, dtype=np.int32)[known]
        self._boundaries_before = self._boundaries_with - is_boundary[known]
        self._conjunctions = np.cumsum(is_conjunction, dtype=np.int32)[known]
        joined = np.zeros(len(known), bool)
        joined[self.gaps(0)] = True
        breaks = np.flatnonzero(~joined)
        places = np.arange(len(known))
        stretch = np.cumsum(~joined) - ~joined
        self.reach = breaks[stretch] - places + 1
        self.reach_back = places - np.append(-1, breaks)[stretch]

    def gaps(self, skipped: int) -> Indices:
        """The known words from which a name may go on after so many others."""
        left, right = slice(None, -skipped - 1), slice(skipped + 1, None)
        fits: Mask = self._clauses[left] == self._clauses[right]
        fits &= self._boundaries_with[left] == self._boundaries_before[right]
        content = self._content_before[right] - self._content_with[left]
        has_conjunction = self._conjunctions[left] < self._conjunctions[right]
        fits &= (content <= 2) | ((content == 3) & has_conjunction)
        return np.flatnonzero(fits & (self.known[right] - self.known[left] < MOST_SPANNED))


def _runs(passage: _Passage, sums: Keys) -> Runs:
    runs: Runs = {}
    for size in range(1, MOST_WORDS + 1):
        firsts = np.flatnonzero(passage.reach >= size)
        runs[size] = firsts, sums[firsts + size] - sums[firsts]
    return runs


def _proposals(places: Indices, keys: Keys) -> Iterator[Proposal]:
    return map(Proposal, map(tuple, places.tolist()), keys.tolist())
