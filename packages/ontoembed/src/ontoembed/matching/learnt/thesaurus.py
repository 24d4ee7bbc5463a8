"""Learns which words an ontology lets stand for each other, and finds the names that a bag of words may reword.

Two names that differ in one word are evidence: for the swap if they name one concept ("small nose", "hypoplastic
nose"), and against it if they name two ("small nose", "small chin").
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ontoembed.core.arrays import Floats
from ontoembed.matching.arrays import Keys, expand_ranges, pair_keys, search
from ontoembed.matching.english import word_lists
from ontoembed.matching.english.opposites import are_opposed
from ontoembed.matching.english.stems import stem
from ontoembed.matching.learnt.bags import Bags
from ontoembed.ontology.columns import Indices

_MOST_STEMS = 6
_MOST_ALTERNATIVES = 8
"""Of one word in one name."""
_MOST_TRIALS = 300
"""How many names of a word are searched for evidence against a swap."""
_LISTED_EVIDENCE = 3
"""What an entry in `SIMILAR_WORDS` counts for, in concepts."""
_LOWEST_PROBABILITY, _LOWEST_IN_CLASS, _LARGEST_CLASS = 0.3, 0.6, 16
_DOUBT_PER_USE = 0.01
"""Common words are swapped by chance more often, so they need more evidence."""
_MOST_PER_KEY = 24


@dataclass(frozen=True)
class Thesaurus:
    pairs: Indices
    """The sorted `pair_keys` of stems that may be swapped, in both directions."""
    probabilities: Floats
    """For each pair, the smoothed share of its swaps that kept the concept."""
    class_hashes: Keys
    """For each stem. It is the same for the members of a small class of swappable stems."""
    keys: Keys
    """Sorted: for each bag, the sum of its class hashes."""
    bags: Indices
    """The bag behind each key."""

    def similarity(self, firsts: Indices, seconds: Indices) -> Floats:
        """For pairs of stem numbers: 1 if they are the same, else the probability of their swap, or 0."""
        places = search(self.pairs, pair_keys(firsts, seconds))
        similarity: Floats = (firsts == seconds).astype(np.float32)
        similarity[places >= 0] = self.probabilities[places[places >= 0]]
        return similarity

    def alternatives(self, number: int) -> dict[int, float]:
        """The stems that may stand for this one, itself among them, each with its similarity."""
        start, end = self.pairs.searchsorted([number << 32, (number + 1) << 32])
        others = (self.pairs[start:end] & 0xFFFFFFFF).tolist()
        return {number: 1.0, **dict(zip(others, self.probabilities[start:end].tolist(), strict=True))}

    def bags_with(self, key: int) -> list[int]:
        start, end = self.keys.searchsorted(np.array([key, key + 1], np.uint64))
        return list(self.bags[start:end][:_MOST_PER_KEY].tolist())

    def propose(self, keys: Keys) -> tuple[Indices, Indices]:
        """The bags that have any of these sums of class hashes: the key's place, and the bag."""
        starts = search(self.keys, keys)
        hits = np.flatnonzero(starts >= 0)
        ends = np.minimum(self.keys.searchsorted(keys[hits], "right"), starts[hits] + _MOST_PER_KEY)
        owners, places = expand_ranges(starts[hits], ends)
        return hits[owners], self.bags[places]


def learn_thesaurus(bags: Bags, words: list[str], vocabularies: Indices) -> Thesaurus:
    """`words` holds a word for each stem, and `vocabularies` a number for each concept.

    Concepts of two vocabularies may be the same, so their names are no evidence against a swap.
    """
    slots = _Slots(bags, vocabularies)
    pairs, evidence = _with_listed_pairs(bags, *slots.swaps())
    firsts, seconds = pairs >> 32, pairs & 0xFFFFFFFF
    uses = np.bincount(bags.stems, minlength=len(words))
    doubt = 1 + _DOUBT_PER_USE * np.minimum(uses[firsts], uses[seconds])
    probabilities = evidence / (evidence + slots.contrasts(firsts, seconds) + doubt)
    kept = [
        at
        for at in np.flatnonzero(probabilities >= _LOWEST_PROBABILITY).tolist()
        if _may_swap(words[firsts[at]], words[seconds[at]])
    ]
    firsts, seconds, probabilities = firsts[kept], seconds[kept], probabilities[kept].astype(np.float32)
    class_hashes = bags.stem_hashes[_classes(firsts, seconds, probabilities, len(words))]
    keys = bags.keys(class_hashes)
    by_key = np.lexsort((bags.sources, keys)).astype(np.int32)
    pairs = np.concatenate([pair_keys(firsts, seconds), pair_keys(seconds, firsts)])
    by_pair = np.argsort(pairs)
    return Thesaurus(pairs[by_pair], np.tile(probabilities, 2)[by_pair], class_hashes, keys[by_key], by_key)


class _Slots:
    """Each word of each short name, with the hash of the name's other words as its frame."""

    def __init__(self, bags: Bags, vocabularies: Indices) -> None:
        self._hashes, self._vocabularies = bags.stem_hashes, vocabularies
        keys = bags.keys(bags.stem_hashes)
        short = np.flatnonzero(np.diff(bags.offsets) <= _MOST_STEMS)
        owners, places = expand_ranges(bags.offsets[short], bags.offsets[short + 1])
        self._stems, self._concepts = bags.stems[places], bags.concepts[short[owners]]
        self._frames = keys[short[owners]] - bags.stem_hashes[self._stems]
        self._keys_in_vocabularies = np.sort(_within(keys[short], vocabularies[bags.concepts[short]]))
        self._keys_in_concepts = np.sort(_within(keys[short], bags.concepts[short]))

    def swaps(self) -> tuple[Indices, Indices]:
        """The pairs of stems that fill one frame of one concept, and in how many concepts they do."""
        groups = _within(self._frames, self._concepts)
        order = np.argsort(groups, kind="stable")
        groups, stems, concepts = groups[order], self._stems[order], self._concepts[order]
        pairs, witnesses = [], []
        for distance in range(1, _MOST_ALTERNATIVES):
            at = np.flatnonzero(groups[distance:] == groups[:-distance])
            pairs.append(_unordered(stems[at], stems[at + distance]))
            witnesses.append(concepts[at])
        all_pairs = np.concatenate(pairs)
        _, distinct = np.unique(_within(all_pairs.astype(np.uint64), np.concatenate(witnesses)), return_index=True)
        swapped, counts = np.unique(all_pairs[distinct], return_counts=True)
        return swapped[counts > 1], counts[counts > 1]

    def contrasts(self, firsts: Indices, seconds: Indices) -> Indices:
        """For each pair of stems, how often their swap turns a name into that of another concept."""
        by_stem = np.argsort(self._stems, kind="stable")
        offsets = self._stems[by_stem].searchsorted(np.arange(len(self._hashes) + 1))
        counts = np.diff(offsets)
        rarer = np.where(counts[firsts] <= counts[seconds], firsts, seconds)
        pair, places = expand_ranges(offsets[rarer], offsets[rarer] + np.minimum(counts[rarer], _MOST_TRIALS))
        slots = by_stem[places]
        swapped = self._frames[slots] + self._hashes[(firsts + seconds - rarer)[pair]]
        vocabularies = self._vocabularies[self._concepts[slots]]
        is_name = search(self._keys_in_vocabularies, _within(swapped, vocabularies)) >= 0
        is_synonym = search(self._keys_in_concepts, _within(swapped, self._concepts[slots])) >= 0
        witnesses = np.unique(pair_keys(pair, self._concepts[slots])[is_name & ~is_synonym])
        return np.bincount(witnesses >> 32, minlength=len(firsts))


def _within(keys: Keys, owners: Indices) -> Keys:
    """Keys that are equal only for the same owner."""
    return keys + owners.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)


def _unordered(firsts: Indices, seconds: Indices) -> Indices:
    return pair_keys(np.minimum(firsts, seconds), np.maximum(firsts, seconds))


def _with_listed_pairs(bags: Bags, pairs: Indices, counts: Indices) -> tuple[Indices, Floats]:
    listed = [pair for group in word_lists.SIMILAR_WORDS for pair in combinations({stem(word) for word in group}, 2)]
    listed_pairs = np.unique(_unordered(*(bags.numbers(list(stems)) for stems in zip(*listed, strict=True))))
    distinct, inverse = np.unique(np.concatenate([pairs, listed_pairs]), return_inverse=True)
    evidence = np.concatenate([counts, np.full(len(listed_pairs), _LISTED_EVIDENCE)])
    return distinct, np.bincount(inverse, evidence).astype(np.float32)


def _may_swap(one: str, other: str) -> bool:
    return min(len(one), len(other)) > 2 and one.isalpha() and other.isalpha() and not are_opposed(one, other)


def _classes(firsts: Indices, seconds: Indices, probabilities: Floats, size: int) -> Indices:
    """For each stem, the first of its class. The surest pairs are joined first, while their classes are small."""
    classes = np.arange(size)
    members: dict[int, list[int]] = {}
    for at in np.argsort(-probabilities, kind="stable")[: np.count_nonzero(probabilities >= _LOWEST_IN_CLASS)]:
        one, other = classes.item(firsts[at]), classes.item(seconds[at])
        joined = members.get(one, [one]) + members.get(other, [other])
        if one != other and len(joined) <= _LARGEST_CLASS:
            members[one] = joined
            classes[joined] = one
    return classes
