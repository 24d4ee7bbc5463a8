"""Finds the longest names in running text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from ontoembed.matching.english import abbreviations
from ontoembed.matching.english.spelling import plain
from ontoembed.matching.index.ignored import Ignored
from ontoembed.matching.lexicon import Lexicon, Sense
from ontoembed.matching.ties import TieBreaker

_REMEMBERED_PHRASES = 200_000
_REMEMBERED_ABBREVIATIONS = 250
_MOST_TIED = 100
"""Each document weighs every concept of a tie, so only the most prominent take part."""


class Match(NamedTuple):
    """`text` is what stands from `start` to `end` (exclusive), counted in code points."""

    start: int
    end: int
    text: str
    id: str
    label: str
    score: float


class Meaning(NamedTuple):
    """The best senses of a phrase. Several concepts are a tie, with the likeliest first."""

    concepts: tuple[int, ...]
    score: float
    lead: str
    trail: str
    doubtful: bool


Span = tuple[int, int, Meaning]
Glossary = dict[str, Meaning | None]
"""The abbreviations that a document has defined. None where the long form is no concept."""


class Finder:
    def __init__(self, lexicon: Lexicon, ties: TieBreaker, min_score: float) -> None:
        self._lexicon, self._ties, self._min_score = lexicon, ties, min_score
        self._meanings: dict[str, list[Meaning]] = {}
        self._ignored = Ignored()

    def find(self, texts: Sequence[str], glossaries: Iterable[Glossary]) -> Iterator[list[Match]]:
        """The matches of each text. All are scanned at once; each one's glossary is read, and added to."""
        spans = self._longest("\0".join(texts))
        starts = [span[0] for span in spans]
        offset = first = 0
        for text, glossary in zip(texts, glossaries, strict=False):
            last = bisect_left(starts, offset + len(text), first)
            own = [(start - offset, end - offset, meaning) for start, end, meaning in spans[first:last]]
            yield self._settled(text, _borne_out(self._with_abbreviations(text, own, glossary)))
            offset, first = offset + len(text) + 1, last

    def certain(self, parts: Iterable[str]) -> Iterator[int]:
        """The concepts that the parts of a text name without ambiguity. They are scanned only when these are read."""
        glossary: Glossary = {}
        for text in parts:
            yield from _certain(_borne_out(self._with_abbreviations(text, self._longest(text), glossary)))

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
        """From its definition on, an abbreviation means what its long form does, and nothing else."""
        senses: dict[str, list[tuple[int, Meaning | None]]] = {
            short: [(0, glossary[short])] for short in abbreviations.present(glossary, text)
        }
        for short, start, end in abbreviations.definitions(text):
            meaning = self._defined(text, spans, short, start, end)
            singular, _ = abbreviations.forms_of(short)
            glossary.pop(singular, None)
            glossary[singular] = meaning if meaning and self._lexicon.allows(short, meaning.concepts[0]) else None
            senses.setdefault(singular, []).append((end, glossary[singular]))
        for short in list(glossary)[:-_REMEMBERED_ABBREVIATIONS]:
            del glossary[short]
        uses = [
            (start, end, own[bisect_right(own, start, key=itemgetter(0)) - 1][1])  # by the latest definition
            for short, own in senses.items()
            for start, end in abbreviations.occurrences(short, text, own[0][0])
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

    def _defined(self, text: str, spans: list[Span], short: str, start: int, end: int) -> Meaning | None:
        """The meaning of the long form from `start` to `end`, or the abbreviation's own if the two agree."""
        at = bisect_left(spans, (end,))
        if at and spans[at - 1][0] <= start and spans[at - 1][1] == end:
            return spans[at - 1][2]._replace(doubtful=False)
        if at < len(spans) and text[spans[at][0] : spans[at][1]] == short:
            own = spans[at][2]
            if agreed := tuple(c for c in own.concepts if self._lexicon.resembles(c, text[start:end])):
                return own._replace(concepts=agreed, doubtful=False)
        return None

    def _settled(self, text: str, spans: list[Span]) -> list[Match]:
        chosen = {}
        if ties := {meaning.concepts for _, _, meaning in spans if len(meaning.concepts) > 1}:
            support = self._ties.support(_certain(spans))
            chosen = {tie: max(tie, key=lambda concept: self._ties.fit(concept, support)) for tie in ties}
        described = self._lexicon.described
        return [
            Match(start, end, text[start:end], *described(chosen.get(concepts, concepts[0])), score)
            for start, end, (concepts, score, _, _, _) in spans
        ]


def _borne_out(spans: list[Span]) -> list[Span]:
    """Doubtful spans stay only for a concept that another span names."""
    if not any(meaning.doubtful for _, _, meaning in spans):
        return spans
    named = {concept for _, _, meaning in spans if not meaning.doubtful for concept in meaning.concepts}
    kept = []
    for start, end, meaning in spans:
        if concepts := tuple(concept for concept in meaning.concepts if concept in named):
            kept.append((start, end, meaning._replace(concepts=concepts)))
    return kept


def _certain(spans: list[Span]) -> list[int]:
    return [meaning.concepts[0] for _, _, meaning in spans if len(meaning.concepts) == 1]


def _has_edges(text: str, start: int, end: int, meaning: Meaning) -> bool:
    after = end + len(meaning.trail)
    if meaning.trail.endswith("-") and text[after : after + 1].isalnum():
        return False  # a hyphen, not a charge
    if meaning.lead.startswith("-") and text[start - len(meaning.lead) - 1 : start - len(meaning.lead)].isalnum():
        return False
    return plain(text[start - len(meaning.lead) : start]) == meaning.lead and plain(text[end:after]) == meaning.trail
