"""Checks each proposed set of words against the names that it may reword."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ontoembed.matching.english.everyday_words import COMMON_WORDS
from ontoembed.matching.english.opposites import contradicts
from ontoembed.matching.english.stems import stems_of
from ontoembed.matching.learnt.model import LearntModel
from ontoembed.matching.lexicon import ANY_CONCEPT, SOURCE_SCORES, Lexicon
from ontoembed.matching.rewording import grammar
from ontoembed.matching.rewording.proposals import Proposal, Proposer
from ontoembed.matching.rewording.words import LINKS, WordCodes, Words

REWORDED_LOSS, SKIPPED_WORD_LOSS, COORDINATION_LOSS, HEADING_LOSS = 0.2, 0.05, 0.03, 0.05
SWAP_LOSS = 0.4
"""For each swapped word, times the chance that its swap changes the concept."""
LOWEST_SCORE = 0.6
_CONDITION = re.compile(r"\w+(?:ia|ism|sis|y|ema|sion)")
_ADJECTIVE_OF_CONDITION = re.compile(r"\w{2,}(?:ic|ous|ese|sive)")
_SIGN = re.compile(r"\+|\w-(?!\w)|\(-\)")
"""Words hold no signs, so a name that has one is found only as it is written."""
_CONJUNCTION = re.compile(r"(?i) (?:and|or) |[/,]")


class Rewording(NamedTuple):
    start: int
    end: int
    concepts: tuple[int, ...]
    score: float
    words: tuple[int, ...]
    """Where each of its own words starts, that of a heading too."""
    skipped: tuple[int, ...]
    """Where each other word of content starts that stands among them."""
    is_coordinated: bool
    is_negated: bool


class _Name(NamedTuple):
    score: float
    concept: int
    text: str
    has_swap: bool


class Reworder:
    def __init__(self, model: LearntModel, lexicon: Lexicon) -> None:
        self._model, self._lexicon = model, lexicon
        self._codes = WordCodes(model, self._may_stand_alone)
        self._names = lru_cache(maxsize=1 << 16)(self._find_names)
        self._alternatives = lru_cache(maxsize=1 << 14)(self._find_alternatives)

    def find(self, text: str, names: Sequence[tuple[int, int]]) -> list[Rewording]:
        """In order, and with overlaps. What lies within one of the exact `names` is left out."""
        words = Words(text, self._codes)
        if not len(words.starts):
            return []
        starts, ends = np.array([(0, 0), *names]).T
        name_ends = ends[starts.searchsorted(words.starts, "right") - 1]
        checked = (self._check(words, proposal) for proposal in self._proposer.propose(words, name_ends))
        return sorted(rewording for rewording in checked if rewording)

    @cached_property
    def _proposer(self) -> Proposer:
        return Proposer(self._model.thesaurus)

    @cached_property
    def _keys_of_one_word(self) -> frozenset[int]:
        bags = self._model.bags
        stems = bags.stems[bags.offsets[:-1][np.diff(bags.offsets) == 1]]
        return frozenset(self._model.thesaurus.class_hashes[stems].tolist())

    def _check(self, words: Words, proposal: Proposal) -> Rewording | None:
        places, key, heading = proposal
        if not (shape := grammar.shape_of(words, places)):
            return None
        wording = shape.wording
        loss = COORDINATION_LOSS if shape.is_coordinated else SKIPPED_WORD_LOSS * len(shape.skipped)
        if heading is not None:
            if not grammar.may_take_heading(words, places):
                return None
            wording, loss = f"{wording} of {words.word(heading).lower()}", loss + HEADING_LOSS
        elif len(places) == 1 and not grammar.may_stand_alone(words, places[0]):
            return None
        names = self._names(wording, key, words.ends_phrase(places[-1]))
        if shape.skipped and not shape.is_coordinated:  # two liberties at once are too often wrong
            names = [name for name in names if not name.has_swap]
        if shape.joins_nouns:
            names = [name for name in names if _CONJUNCTION.search(name.text)]
        if not names or names[0].score - loss < LOWEST_SCORE:
            return None
        starts = words.starts
        return Rewording(
            start=starts.item(places[0]),
            end=words.ends.item(places[-1]),
            concepts=tuple({name.concept for name in names if name.score == names[0].score}),
            score=round(names[0].score - loss, 3),
            words=tuple(map(starts.item, places if heading is None else (heading, *places))),
            skipped=tuple(map(starts.item, shape.skipped)),
            is_coordinated=shape.is_coordinated,
            is_negated=shape.is_negated,
        )

    def _find_names(self, wording: str, key: int, ends_phrase: bool) -> list[_Name]:
        """The names that the wording may reword, the best first."""
        model, lexicon = self._model, self._lexicon
        stems = stems_of(" ".join(word for word in wording.split() if word not in LINKS))
        if max(map(len, stems), default=0) < 3 or not lexicon.allows(wording, ANY_CONCEPT):
            return []
        names = []
        for bag in model.thesaurus.bags_with(key):
            theirs = model.bags.stems_of(bag)
            if (swap_loss := self._swap_loss(stems, theirs)) is None:
                continue
            text, concept = model.text_of(bag), model.bags.concepts.item(bag)
            is_allowed = lexicon.allows(text, concept) and lexicon.allows(wording, concept)
            if not is_allowed or _SIGN.search(text) or len(stems_of(text)) != len(theirs):
                continue
            fits = _is_form_of(wording, text) if " " not in wording else grammar.fits_order(wording, text, ends_phrase)
            if fits and not contradicts(wording, text, lexicon.describe(concept)[1]):
                score = SOURCE_SCORES[model.bags.sources.item(bag)] - REWORDED_LOSS - swap_loss
                names.append(_Name(score, concept, text, swap_loss > 0))
        return sorted(names, reverse=True)

    def _swap_loss(self, ours: list[str], theirs: list[int]) -> float | None:
        """None unless the stems pair off, and one of them at least is the same."""
        unpaired, similarities = set(theirs), []
        for alternatives in map(self._alternatives, ours):
            if not (partners := unpaired & alternatives.keys()):
                return None
            partner = max(partners, key=alternatives.__getitem__)
            unpaired.remove(partner)
            similarities.append(alternatives[partner])
        if unpaired or max(similarities) < 1:
            return None
        return SWAP_LOSS * sum(1 - similarity for similarity in similarities)

    def _may_stand_alone(self, word: str, key: int) -> bool:
        if key not in self._keys_of_one_word:
            return False
        is_everyday = word.lower() in COMMON_WORDS or word.lower().removesuffix("s") in COMMON_WORDS
        if len(word) <= 3 or not word[1:].islower() or is_everyday:
            return False
        names = map(self._model.text_of, self._model.thesaurus.bags_with(key))
        return any(_is_form_of(word, name) for name in names) and bool(self._names(word, key, True))

    def _find_alternatives(self, word_stem: str) -> dict[int, float]:
        return self._model.thesaurus.alternatives(self._model.bags.number(word_stem))


def _is_form_of(word: str, name: str) -> bool:
    """Yes for microcephalic and microcephaly, and for scars and scarring. No for acidic and acid."""
    if not name.isalpha() or not name[1:].islower():
        return False
    if name.endswith("ing"):
        noun = word.lower().removesuffix("s")
        return name.lower()[:-3] in (noun, noun + noun[-1], noun.removesuffix("e"))
    return bool(_ADJECTIVE_OF_CONDITION.fullmatch(word) and _CONDITION.fullmatch(name))
