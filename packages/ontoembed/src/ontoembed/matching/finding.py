"""Finds names in running text: the longest ones as they are written, then abbreviations, then rewordings."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from ontoembed.matching.english import abbreviations
from ontoembed.matching.english.context import read_context
from ontoembed.matching.english.spelling import plain
from ontoembed.matching.index.ignored import Ignored
from ontoembed.matching.lexicon import Lexicon, Sense
from ontoembed.matching.rewording.overlaps import resolve_overlaps
from ontoembed.matching.rewording.reworder import Reworder, Rewording
from ontoembed.matching.ties import TieBreaker

_REMEMBERED_PHRASES = 200_000
_REMEMBERED_ABBREVIATIONS = 250
_MOST_TIED = 100
"""Each document weighs every concept of a tie, so only the most prominent take part."""
_NAMES_IN_REACH = 8
_NON = re.compile(r"(?i)(?<![^\W_])non(?:[-\u2010-\u2013\u2212]\s?|\s)\Z")


class Match(NamedTuple):
    """A concept that a text names."""

    start: int
    end: int
    """Exclusive. Offsets count code points."""
    text: str
    """What stands from `start` to `end`."""
    id: str
    label: str
    score: float
    """From 0 to 1. It orders readings, and is not a probability."""
    negated: bool = False
    """Whether the text denies it: "no seizures"."""
    uncertain: bool = False
    """Whether the text doubts it: "possible seizures"."""
    family: bool = False
    """Whether the text says it of a relative: "her mother had seizures"."""


class Meaning(NamedTuple):
    """The best senses of a phrase. Several concepts are a tie, with the likeliest first."""

    concepts: tuple[int, ...]
    score: float
    lead: str
    trail: str
    doubtful: bool
    negated: bool = False
    """Whether "not" stands among its words."""


Span = tuple[int, int, Meaning]
Glossary = dict[str, Meaning | None]
"""The abbreviations that a document has defined. None where the long form is no concept."""


class Finder:
    """Without a `reworder`, it keeps to names as they are written, and to abbreviations after "long form (LF)"."""

    def __init__(self, lexicon: Lexicon, ties: TieBreaker, reworder: Reworder | None, min_score: float) -> None:
        self._lexicon, self._ties, self._reworder, self._min_score = lexicon, ties, reworder, min_score
        self._meanings: dict[str, list[Meaning]] = {}
        self._ignored = Ignored()

    def find(self, texts: Sequence[str], glossaries: Iterable[Glossary]) -> Iterator[list[Match]]:
        """The matches of each text. All are scanned at once; each one's glossary is read, and added to."""
        joined = "\0".join(texts)
        all_spans = self._longest(joined)
        all_rewordings = self._reworder.find(joined, [span[:2] for span in all_spans]) if self._reworder else []
        offset = 0
        for text, glossary in zip(texts, glossaries, strict=False):
            bounds = (offset,), (offset + len(text),)
            first, last = (bisect_left(all_spans, bound) for bound in bounds)
            spans = [(start - offset, end - offset, meaning) for start, end, meaning in all_spans[first:last]]
            spans = _drop_unconfirmed(self._with_abbreviations(text, spans, glossary))
            first, last = (bisect_left(all_rewordings, bound) for bound in bounds)
            if first < last:
                spans = self._with_rewordings(spans, all_rewordings[first:last], offset)
            yield self._to_matches(text, [span for span in spans if not _follows_non(text, span[0])])
            offset += len(text) + 1

    def name_spans(self, parts: Iterable[str]) -> Iterator[list[Span]]:
        """The names and abbreviations in each part of one text."""
        glossary: Glossary = {}
        for text in parts:
            yield _drop_unconfirmed(self._with_abbreviations(text, self._longest(text), glossary))

    def _with_rewordings(self, spans: list[Span], rewordings: list[Rewording], offset: int) -> list[Span]:
        """The rewordings count their places from `offset` before the text."""
        rewordings = [rewording for rewording in rewordings if rewording.score >= self._min_score]
        replaced, rewordings = resolve_overlaps([(start + offset, end + offset) for start, end, _ in spans], rewordings)
        spans = [span for at, span in enumerate(spans) if at not in replaced]
        for rewording in rewordings:
            concepts = tuple(self._ties.by_prominence(rewording.concepts))
            meaning = Meaning(concepts, rewording.score, "", "", doubtful=False, negated=rewording.is_negated)
            spans.append((rewording.start - offset, rewording.end - offset, meaning))
        return sorted(spans)

    def _longest(self, text: str) -> list[Span]:
        if len(self._meanings) > _REMEMBERED_PHRASES:
            self._meanings = {}
        remembered, spans, free = self._meanings, [], 0
        for start, end, key in zip(*self._lexicon.index.scan(text, self._ignored), strict=True):
            if start < free:
                continue
            phrase = text[start:end]
            if (meanings := remembered.get(phrase)) is None:
                meanings = remembered[phrase] = self._read(phrase, key)
            if not meanings:
                self._ignored.add(phrase)
            for meaning in meanings:
                if meaning.lead or meaning.trail:
                    if start - len(meaning.lead) < free or not _has_edges(text, start, end, meaning):
                        continue
                    start, end = start - len(meaning.lead), end + len(meaning.trail)
                spans.append((start, end, meaning))
                free = end
                break
        return spans

    def _read(self, phrase: str, key: int) -> list[Meaning]:
        """One meaning for each way that the phrase may be bracketed or signed, the longest first."""
        groups: dict[tuple[str, str], list[Sense]] = {}
        for sense in self._lexicon.senses(phrase, key) if "\0" not in phrase else ():
            if sense.evident and round(sense.score, 3) >= self._min_score:
                groups.setdefault((sense.lead, sense.trail), []).append(sense)
        meanings = []
        for (lead, trail), senses in groups.items():
            best = max(sense.score for sense in senses)
            tied = self._ties.by_prominence({sense.concept for sense in senses if sense.score == best})
            doubtful = all(sense.doubtful for sense in senses)
            meanings.append(Meaning(tuple(tied[:_MOST_TIED]), round(best, 3), lead, trail, doubtful))
        return sorted(meanings, key=lambda meaning: (-len(meaning.lead + meaning.trail), meaning.lead, meaning.trail))

    def _with_abbreviations(self, text: str, spans: list[Span], glossary: Glossary) -> list[Span]:
        """An abbreviation that the document defines means what its long form does, and nothing else."""
        senses: dict[str, list[tuple[int, Meaning | None]]] = {
            short: [(0, glossary[short])] for short in abbreviations.present(glossary, text)
        }
        definitions = abbreviations.definitions_either_way if self._reworder else abbreviations.definitions
        for short, start, end in definitions(text):
            meaning = self._meaning_of_definition(text, spans, short, start, end)
            singular, _ = abbreviations.forms_of(short)
            glossary.pop(singular, None)
            glossary[singular] = meaning if meaning and self._lexicon.allows(short, meaning.concepts[0]) else None
            holds_from = end
            if self._reworder:  # the first definition also holds before it, as in a title
                holds_from = max(start - len(short) - 2, 0) if singular in senses else 0
            senses.setdefault(singular, []).append((holds_from, glossary[singular]))
        if not senses:
            return spans
        for short in list(glossary)[:-_REMEMBERED_ABBREVIATIONS]:
            del glossary[short]
        uses = [
            (start, end, meanings[bisect_right(meanings, start, key=itemgetter(0)) - 1][1])  # by the latest definition
            for short, meanings in senses.items()
            for start, end in abbreviations.occurrences(short, text, meanings[0][0])
        ]
        if not uses:
            return spans
        merged = sorted([*uses, *spans], key=lambda span: (span[0], -span[1]))  # LDL-C wins over LDL
        kept, free = [], 0
        for start, end, meaning in merged:
            if start >= free:
                free = end
                if meaning:
                    kept.append((start, end, meaning))
        return kept

    def _meaning_of_definition(self, text: str, spans: list[Span], short: str, start: int, end: int) -> Meaning | None:
        """The meaning of the long form from `start` to `end`, or the abbreviation's own if the two agree."""
        at = bisect_left(spans, (end,))
        if at and spans[at - 1][0] <= start and spans[at - 1][1] == end:
            return None if _follows_non(text, spans[at - 1][0]) else spans[at - 1][2]._replace(doubtful=False)
        before = bisect_left(spans, (start,))
        for first, last, meaning in spans[at : at + 1] + spans[max(before - 1, 0) : before]:
            if text[first:last] == short:
                agreed = tuple(c for c in meaning.concepts if self._lexicon.resembles(c, text[start:end]))
                return meaning._replace(concepts=agreed, doubtful=False) if agreed else None
        return None

    def _to_matches(self, text: str, spans: list[Span]) -> list[Match]:
        if not spans:
            return []
        chosen = {}
        if ties := {meaning.concepts for _, _, meaning in spans if len(meaning.concepts) > 1}:
            support = self._ties.support(unambiguous_concepts(spans))
            chosen = {tie: max(tie, key=lambda concept: self._ties.fit(concept, support)) for tie in ties}
        matches = []
        for at, (start, end, meaning) in enumerate(spans):
            concept, label = self._lexicon.describe(chosen.get(meaning.concepts, meaning.concepts[0]))
            negated, uncertain, family = read_context(text, start, end, spans[max(at - _NAMES_IN_REACH, 0) : at])
            negated |= meaning.negated
            matches.append(
                Match(start, end, text[start:end], concept, label, meaning.score, negated, uncertain, family)
            )
        return matches


def unambiguous_concepts(spans: list[Span]) -> list[int]:
    return [meaning.concepts[0] for _, _, meaning in spans if len(meaning.concepts) == 1]


def _drop_unconfirmed(spans: list[Span]) -> list[Span]:
    """Doubtful spans stay only for a concept that another span names."""
    if not any(meaning.doubtful for _, _, meaning in spans):
        return spans
    named = {concept for _, _, meaning in spans if not meaning.doubtful for concept in meaning.concepts}
    kept = []
    for start, end, meaning in spans:
        if concepts := tuple(concept for concept in meaning.concepts if concept in named):
            kept.append((start, end, meaning._replace(concepts=concepts)))
    return kept


def _follows_non(text: str, start: int) -> bool:
    """A non-opioid is not an opioid."""
    first = max(start - 5, 0)
    return "non" in text[first:start].lower() and bool(_NON.search(text, first, start))


def _has_edges(text: str, start: int, end: int, meaning: Meaning) -> bool:
    after = end + len(meaning.trail)
    if meaning.trail.endswith("-") and text[after : after + 1].isalnum():
        return False  # a hyphen, not a charge
    if meaning.lead.startswith("-") and text[start - len(meaning.lead) - 1 : start - len(meaning.lead)].isalnum():
        return False
    return plain(text[start - len(meaning.lead) : start]) == meaning.lead and plain(text[end:after]) == meaning.trail
