"""Ranks the concepts that a mention may mean: by rule, else by its document, else by the learnt linker."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ontoembed.matching.document import Document
from ontoembed.matching.english import abbreviations
from ontoembed.matching.english.opposites import contradicts
from ontoembed.matching.finding import Finder, Span, unambiguous_concepts
from ontoembed.matching.index.name_index import LONGEST_NAME
from ontoembed.matching.learnt.ranking import LOWEST_PROBABILITY, Ranker
from ontoembed.matching.lexicon import ANY_CONCEPT, Lexicon
from ontoembed.matching.rules import Reading, Readings, Rules
from ontoembed.matching.ties import TieBreaker

GLOSS_SCORE, UNDEFINED_ABBREVIATION_SCORE = 0.7, 0.6
_REMEMBERED_WORDINGS = 1 << 16
_PHRASE = re.compile(r" [a-z]{3}")
"""Brackets beside a phrase hold an example or a part more often than another name."""


class Candidate(NamedTuple):
    """A concept that a mention may mean."""

    id: str
    label: str
    score: float
    """From 0 to 1."""
    text: str
    """The wording that was found: the mention, its long form, a variant, or one part of a split mention."""
    calibrated: bool = False
    """Whether the score is a probability. It is not for a rule, whose score is fixed, nor with a pretrained encoder."""


Question = tuple[str, Document]
"""A mention, and the document that it stands in."""


class Linker:
    """Each step takes all the open questions at once, since a look-up costs little more for many than for one."""

    def __init__(
        self, lexicon: Lexicon, finder: Finder, ties: TieBreaker, ranker: Ranker | None, min_score: float
    ) -> None:
        self._lexicon, self._finder, self._ties, self._ranker = lexicon, finder, ties, ranker
        self._min_score = min_score
        self._rules = Rules(lexicon, reorder=ranker is None)
        self._by_rule: dict[str, list[Readings]] = {}

    def link(self, mentions: Sequence[str], texts: Sequence[str], count: int) -> list[list[Candidate]]:
        """`texts` holds each mention's document."""
        documents = {text: Document(text, self._finder, either_way=self._ranker is not None) for text in set(texts)}
        questions = [(mention.strip(), documents[text]) for mention, text in zip(mentions, texts, strict=True)]
        answers = self._answer_by_rule([question for question in dict.fromkeys(questions) if self._is_fit(question[0])])
        if self._ranker:
            answers = {question: self._answer_by_document(*question, parts) for question, parts in answers.items()}
            answers |= self._answer_by_ranker(self._ranker, [question for question in answers if not answers[question]])
        answers = {question: self._filter(question[0], parts) for question, parts in answers.items()}
        support = self._support(answers)
        ranked = {question: self._rank(parts, support.get(question[1]))[:count] for question, parts in answers.items()}
        return [list(ranked.get(question, ())) for question in questions]

    def _is_fit(self, mention: str) -> bool:
        return 0 < len(mention) <= LONGEST_NAME and self._lexicon.allows(mention, ANY_CONCEPT)

    def _answer_by_rule(self, questions: list[Question]) -> dict[Question, list[Readings]]:
        wordings = [document.long_forms.get(mention, mention) for mention, document in questions]
        answers = dict(zip(questions, self._read(wordings), strict=True))
        unread = [question for question in questions if not answers[question] and question[1].long_forms]
        defined = [(mention, document) for mention, document in unread if mention in document.long_forms]
        for (mention, document), named in zip(defined, self._rules.read_names([m for m, _ in defined]), strict=True):
            # An abbreviation's own meaning holds only if the long form agrees with it.
            long_form = document.long_forms[mention]
            agreed = {concept: named[concept] for concept in named if self._lexicon.resembles(concept, long_form)}
            answers[mention, document] = [agreed] if agreed else []
        others = [(mention, document) for mention, document in unread if mention not in document.long_forms]
        return answers | dict(zip(others, self._read([document.expand(m) for m, document in others]), strict=True))

    def _read(self, wordings: list[str]) -> list[list[Readings]]:
        if len(self._by_rule) > _REMEMBERED_WORDINGS:
            self._by_rule = {}
        remembered = self._by_rule
        if new := [wording for wording in dict.fromkeys(wordings) if wording not in remembered]:
            remembered.update(zip(new, self._rules.read(new), strict=True))
        return [remembered[wording] for wording in wordings]

    def _answer_by_document(self, mention: str, document: Document, parts: list[Readings]) -> list[Readings]:
        """The rules' `parts`, unless the document shows better what a short form or an unknown name stands for."""
        is_short = abbreviations.is_short_form(mention) or len(mention) == 1
        if not document.text or mention in document.long_forms or (parts and not (is_short and len(mention) <= 3)):
            return parts
        if gloss := document.gloss(mention):
            name = document.text[gloss[0] : gloss[1]]
            if is_short and abbreviations.may_abbreviate(mention, name):
                return [_readings_of(gloss, document, GLOSS_SCORE)]
            if not parts and not _PHRASE.search(mention) and not contradicts(mention, name):
                return [_readings_of(gloss, document, GLOSS_SCORE)]
        if not parts and is_short and not mention[-1].isdigit() and (span := document.abbreviated(mention)):
            return [_readings_of(span, document, UNDEFINED_ABBREVIATION_SCORE)]
        return parts

    def _answer_by_ranker(self, ranker: Ranker, questions: list[Question]) -> dict[Question, list[Readings]]:
        wordings = [document.expand_fully(mention) for mention, document in questions]
        distinct = list(dict.fromkeys(wordings))
        ranked = dict(zip(distinct, ranker.rank(distinct), strict=True))
        own_meanings = self._rules.read_names([mention for mention, _ in questions])
        answers = {}
        for (mention, document), wording, named in zip(questions, wordings, own_meanings, strict=True):
            probabilities = ranked[wording]
            # A defined abbreviation keeps its own meaning if its long form may mean that too.
            answers[mention, document] = [
                {concept: named[concept] for concept in named if concept in probabilities}
                or {
                    concept: Reading(round(probability, 3), wording, ranker.is_calibrated)
                    for concept, probability in probabilities.items()
                    if probability >= LOWEST_PROBABILITY
                }
            ]
        return answers

    def _filter(self, mention: str, parts: list[Readings]) -> list[Readings]:
        return [
            {
                concept: reading
                for concept, reading in part.items()
                if reading.score >= self._min_score and self._lexicon.allows(mention, concept)
            }
            for part in parts
        ]

    def _support(self, answers: dict[Question, list[Readings]]) -> dict[Document, Counter[int]]:
        """For each document that has a tie to settle, where its other concepts point."""
        settled: dict[Document, list[int]] = {}
        tied = set()
        for (_, document), parts in answers.items():
            for best in map(_best_concepts, parts):
                if len(best) == 1:
                    settled.setdefault(document, []).extend(best)
                elif best and document.text:
                    tied.add(document)
        return {
            document: self._ties.support([*unambiguous_concepts(document.spans), *settled.get(document, ())])
            for document in tied
        }

    def _rank(self, parts: list[Readings], support: Counter[int] | None) -> list[Candidate]:
        """The best concept of every part, then the second best of every part, and so on."""
        places: dict[int, tuple[int, Candidate]] = {}
        for part in parts:
            fits = {concept: self._ties.fit(concept, support) if support else 0 for concept in part}
            order = sorted(self._ties.by_prominence(part), key=lambda concept: (-part[concept].score, -fits[concept]))
            for place, concept in enumerate(order):
                concept_id, label = self._lexicon.describe(concept)
                places.setdefault(concept, (place, Candidate(concept_id, label, *part[concept])))
        return [candidate for _, candidate in sorted(places.values(), key=lambda pair: (pair[0], -pair[1].score))]


def _best_concepts(readings: Readings) -> list[int]:
    top = max((reading.score for reading in readings.values()), default=0)
    return [concept for concept, reading in readings.items() if reading.score == top]


def _readings_of(span: Span, document: Document, score: float) -> Readings:
    start, end, meaning = span
    return dict.fromkeys(meaning.concepts, Reading(score, document.text[start:end]))
