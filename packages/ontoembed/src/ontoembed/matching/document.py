"""What a document says about its own mentions: its abbreviations, its glosses in brackets, and its other concepts."""

import re
from collections import Counter
from functools import cached_property

from ontoembed.matching.english import abbreviations
from ontoembed.matching.finding import Finder, Span
from ontoembed.matching.streaming import WINDOW

_COMPOUND = re.compile(r"\w[\w/-]*")
_WORD = re.compile(r"\w+")
_OPENING, _CLOSING = re.compile(r" ?[(\[]"), re.compile(r" ?[)\],;]")


class Document:
    """`either_way` also reads a definition that has its long form in the brackets."""

    def __init__(self, text: str, finder: Finder, *, either_way: bool) -> None:
        self.text, self._finder = text, finder
        defined = abbreviations.definitions_either_way(text) if either_way else abbreviations.definitions(text)
        self.long_forms = {
            form: text[start:end] for short, start, end in defined for form in abbreviations.forms_of(short)
        }

    @cached_property
    def spans(self) -> list[Span]:
        """Where the document names concepts."""
        starts = range(0, len(self.text), WINDOW)
        parts = self._finder.name_spans(self.text[start : start + WINDOW] for start in starts)
        return [
            (offset + start, offset + end, meaning)
            for offset, spans in zip(starts, parts, strict=True)
            for start, end, meaning in spans
        ]

    def expand(self, mention: str) -> str:
        """The mention with each abbreviation in it spelt out."""
        return _COMPOUND.sub(lambda word: self.long_forms.get(word[0], word[0]), mention)

    def expand_fully(self, mention: str) -> str:
        """Also those within a hyphenated word, or within another's long form."""
        return _WORD.sub(lambda word: self.long_forms.get(word[0], word[0]), self.expand(mention))

    def gloss(self, mention: str) -> Span | None:
        """The name that the mention follows in brackets, or that follows it so: "physostigmine (eserine)"."""
        for start, end in abbreviations.occurrences(mention, self.text, 0):
            before = self._spans_by_end.get(start - 2) or self._spans_by_end.get(start - 1)
            if before and _OPENING.fullmatch(self.text, before[1], start) and _CLOSING.match(self.text, end):
                return before
            opening = _OPENING.match(self.text, end)
            after = self._spans_by_start.get(opening.end()) if opening else None
            if after and self.text.startswith((")", "]"), after[1]):
                return after
        return None

    def abbreviated(self, mention: str) -> Span | None:
        """The most frequent of the document's names that the mention may be short for."""
        for name in self._long_names.get(_first_letter(mention), ()):
            if abbreviations.may_abbreviate(mention, self.text[name[0] : name[1]]):
                return name
        return None

    @cached_property
    def _long_names(self) -> dict[str, list[Span]]:
        """A span of each distinct name that is no abbreviation, by its first letter, the commonest concepts first."""
        counts = Counter(meaning.concepts for _, _, meaning in self.spans)
        distinct = {self.text[span[0] : span[1]]: span for span in self.spans}
        by_letter: dict[str, list[Span]] = {}
        for name, span in sorted(distinct.items(), key=lambda item: -counts[item[1][2].concepts]):
            if not abbreviations.is_short_form(name):
                by_letter.setdefault(_first_letter(name), []).append(span)
        return by_letter

    @cached_property
    def _spans_by_start(self) -> dict[int, Span]:
        return {span[0]: span for span in self.spans}

    @cached_property
    def _spans_by_end(self) -> dict[int, Span]:
        return {span[1]: span for span in self.spans}


def _first_letter(text: str) -> str:
    return next(filter(str.isalpha, text.lower()), "")
