"""Ranks the concepts that a given mention may mean."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from ontoembed.matching.english import abbreviations
from ontoembed.matching.english.spelling import parse
from ontoembed.matching.english.variants import Variant, splits, variants
from ontoembed.matching.index.approximate import MisspellingIndex
from ontoembed.matching.index.name_index import LONGEST_NAME
from ontoembed.matching.lexicon import ANY_CONCEPT, Lexicon
from ontoembed.matching.ties import TieBreaker

VARIANT, SPLIT, APPROXIMATE = 0.15, 0.05, 0.35
"""What each step away from the mention's own words takes off the score."""
_OTHER_SIGN = 0.12
_TOKEN = re.compile(r"\w[\w/-]*")


class Candidate(NamedTuple):
    id: str
    label: str
    score: float
    text: str
    """The wording that was found: the mention, its long form, a variant, or one part of a split mention."""


Scored = dict[int, tuple[float, str]]
"""The score and the wording by which each concept was found."""


class Linker:
    def __init__(self, lexicon: Lexicon, ties: TieBreaker, min_score: float) -> None:
        self._lexicon, self._ties, self._min_score = lexicon, ties, min_score
        self._parts = lru_cache(maxsize=1 << 16)(self._scored_parts)

    def link(self, mentions: Sequence[str], document: str, others: Iterable[int], count: int) -> list[list[Candidate]]:
        """Mentions of one document. `others`, its further concepts, is read only if there is a tie to settle."""
        long_forms = {
            form: document[start:end]
            for short, start, end in abbreviations.definitions(document)
            for form in abbreviations.forms_of(short)
        }
        found = {mention: self._in_document(mention.strip(), long_forms) for mention in dict.fromkeys(mentions)}
        best = [_best(part) for parts in found.values() for part in parts]
        support: Counter[int] = Counter()
        if document and any(len(tie) > 1 for tie in best):
            support = self._ties.support([*others, *(tie[0] for tie in best if len(tie) == 1)])
        ranked = {mention: self._ranked(parts, support)[:count] for mention, parts in found.items()}
        return [list(ranked[mention]) for mention in mentions]

    def _in_document(self, mention: str, long_forms: dict[str, str]) -> list[Scored]:
        if len(mention) > LONGEST_NAME or not self._lexicon.allows(mention, ANY_CONCEPT):
            return []
        parts = self._parts(long_forms.get(mention, mention))
        if not parts and (long := long_forms.get(mention)):  # its own meaning holds only if the two agree
            own = self._looked_up([(mention, 0.0)])
            parts = [{c: scored for c, scored in own.items() if self._lexicon.resembles(c, long)}]
        elif not parts and long_forms:
            parts = self._parts(_TOKEN.sub(lambda word: long_forms.get(word[0], word[0]), mention))
        return [{c: scored for c, scored in part.items() if self._lexicon.allows(mention, c)} for part in parts]

    def _ranked(self, parts: list[Scored], support: Counter[int]) -> list[Candidate]:
        """The best concept of every part, then the second best of every part, and so on."""
        places: dict[int, tuple[int, Candidate]] = {}
        for part in parts:
            fits = {concept: self._ties.fit(concept, support) if support else 0 for concept in part}
            order = sorted(self._ties.by_prominence(part), key=lambda concept: (-part[concept][0], -fits[concept]))
            for place, concept in enumerate(order):
                places.setdefault(concept, (place, Candidate(*self._lexicon.described(concept), *part[concept])))
        return [candidate for _, candidate in sorted(places.values(), key=lambda pair: (pair[0], -pair[1].score))]

    def _scored_parts(self, mention: str) -> list[Scored]:
        if whole := self._scored(mention, 0.0):
            return [whole]
        readings = [[self._scored(part, SPLIT) for part in reading] for reading in splits(mention)]
        if found := max(([part for part in reading if part] for reading in readings), key=len, default=[]):
            return found
        close = self._looked_up((name, APPROXIMATE) for name in self._misspellings.close_names(mention))
        return [close] if close else []

    def _scored(self, mention: str, loss: float) -> Scored:
        return self._looked_up([(mention, loss)]) or self._looked_up(
            (variant, loss + VARIANT + more) for variant, more in variants(mention)
        )

    def _looked_up(self, wordings: Iterable[Variant]) -> Scored:
        wordings = list(wordings)
        scored: Scored = {}
        for (text, loss), key in zip(wordings, self._lexicon.index.keys_of([t for t, _ in wordings]), strict=True):
            if key < 0:
                continue
            written = parse(text)
            ours = _signs(written.lead, written.trail)
            for sense in self._lexicon.senses(text, key):
                theirs = _signs(sense.lead, sense.trail)
                if ours and theirs and ours != theirs:
                    continue
                score = round(sense.score - loss - _OTHER_SIGN * (ours != theirs), 3)
                if score >= self._min_score and score > scored.get(sense.concept, (0.0,))[0]:
                    scored[sense.concept] = score, text
        return scored

    @cached_property
    def _misspellings(self) -> MisspellingIndex:
        return MisspellingIndex(self._lexicon.index.names)


def _best(part: Scored) -> list[int]:
    top = max((score for score, _ in part.values()), default=0)
    return [concept for concept, (score, _) in part.items() if score == top]


def _signs(lead: str, trail: str) -> str:
    """What tells (+)-catechin from (-)-catechin, and an ion or a radical from its atom."""
    return "".join(sign for sign in lead.removesuffix("-") + trail if sign in "+-±.'")
