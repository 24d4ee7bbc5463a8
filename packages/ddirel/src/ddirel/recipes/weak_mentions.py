"""Distant supervision: marks the mentions that a corpus leaves unmarked, by the ontology and the recipe's rules."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ddirel.data.document import Document, Mention, Span
from ddirel.knowledge.combined import Knowledge
from ddirel.mentions.document_rules import apply_document_rules, repeat_spans
from ddirel.mentions.implied import tag_subject
from ddirel.mentions.names import NameList, add_mentions, overlap
from ddirel.mentions.spans import TaggedSpan
from ddirel.recipes.recipe import MentionRules, compile_rule

_CONTEXT = 40
_SHORTEST_NAME = 4
_USUALLY_MARKED = 0.6


class WeakLabeller:
    """Its names come from the ontology, from patterns, and from what the annotated documents usually mark."""

    def __init__(self, rules: MentionRules, knowledge: Knowledge, annotated: Sequence[Document]) -> None:
        self._rules, self._knowledge = rules, knowledge
        self._patterns = [(type, compile_rule(x)) for type, patterns in rules.patterns.items() for x in patterns]
        self._never, self._never_before = compile_rule(rules.never), compile_rule(rules.never_before)
        self._given_before = compile_rule(rules.given_before and rf"\b(?:{rules.given_before})\s\Z")
        self._given_after = compile_rule(rules.given_after)
        self._corpus_names = NameList(_usual_names(annotated))

    def complete(self, documents: Sequence[Document]) -> list[Document]:
        """The documents with the mentions that the rules find beside those that they have."""
        texts = [document.text for document in documents]
        matches = [source.find(texts) for source in self._knowledge.sources]
        return [
            self._complete(document, [match for of_source in matches for match in of_source[number]])
            for number, document in enumerate(documents)
        ]

    def _complete(self, document: Document, matches: Sequence[tuple[int, int, str]]) -> Document:
        text = document.text
        semantic_types = self._knowledge.types([concept for _, _, concept in matches])
        known = {(start, end): kinds for (start, end, _), kinds in zip(matches, semantic_types, strict=True)}
        proposals = [
            *self._by_pattern(text),
            *(_mention(text, *span, type) for span in known if (type := self._type_of(text, *span, known[span]))),
            *(mention for mention in self._corpus_names.find(text) if not known.get(mention.spans[0])),
        ]
        proposals = [mention for mention in proposals if not self._is_ruled_out(text, mention)]
        longest_first = sorted(proposals, key=lambda mention: mention.start - mention.end)
        document = self._without_doubtful(document, proposals, known)
        annotated = {(mention.start, mention.end) for mention in document.mentions or ()}
        merged = [mention for mention in add_mentions(document, longest_first).mentions or () if not mention.implied]
        types = sorted({mention.type for mention in merged})
        spans = [TaggedSpan(m.start, m.end, types.index(m.type), 1) for m in merged]
        spans = apply_document_rules(text, spans if document.subject else repeat_spans(text, spans))
        added = [_mention(text, x.start, x.end, types[x.type]) for x in spans if (x.start, x.end) not in annotated]
        added = [m for m in added if document.sentence_number(m.start) == document.sentence_number(m.end - 1)]
        added = [mention for mention in added if not self._is_ruled_out(text, mention)]
        return tag_subject(add_mentions(document, added), next(iter(self._rules.types.values()), "drug"))

    def _is_ruled_out(self, text: str, mention: Mention) -> bool:
        return bool(self._never.fullmatch(mention.text) or self._never_before.match(text, mention.end))

    def _without_doubtful(
        self, document: Document, proposals: Sequence[Mention], known: Mapping[Span, frozenset[str]]
    ) -> Document:
        """Less the annotated mentions that are in no relation and that the rules would not have marked so.

        Corpora differ in whether they mark the body's own substances, and some mark only "valproic" of "valproic acid".
        """
        proposed_end = {mention.start: mention.end for mention in sorted(proposals, key=lambda mention: mention.end)}
        related = {end for relation in document.relations or () for end in (relation.head, relation.tail)}

        def is_doubtful(mention: Mention) -> bool:
            if mention.start in proposed_end:
                return proposed_end[mention.start] > mention.end
            is_also_other = known.get(mention.spans[0], frozenset()) - self._rules.types.keys()
            return bool(is_also_other and not document.subject) or self._is_ruled_out(document.text, mention)

        kept = [m for m in document.mentions or () if m in related or m.implied or not is_doubtful(m)]
        return replace(document, mentions=tuple(kept))

    def _by_pattern(self, text: str) -> Iterator[Mention]:
        for type, pattern in self._patterns:
            yield from (_mention(text, *match.span(), type) for match in pattern.finditer(text) if match[0])

    def _type_of(self, text: str, start: int, end: int, semantic_types: frozenset[str]) -> str | None:
        if end - start < _SHORTEST_NAME:  # an abbreviation follows its long form
            return None
        if len(semantic_types) == 1 and (type := self._rules.types.get(*semantic_types)):
            return type
        if self._given_after.match(text, end) or self._given_before.search(text, max(start - _CONTEXT, 0), start):
            return next((type for kind, type in self._rules.types_if_given.items() if kind in semantic_types), None)
        return None


def _mention(text: str, start: int, end: int, type: str) -> Mention:
    return Mention("", ((start, end),), type, text[start:end])


def _usual_names(documents: Sequence[Document]) -> dict[str, str]:
    """The commonest type of each name that is mostly marked where it occurs in a sentence with annotated mentions."""
    types: dict[str, Counter[str]] = defaultdict(Counter)
    for mention in (mention for document in documents for mention in document.mentions or ()):
        if len(mention.spans) == 1 and not mention.implied and len(mention.name) >= _SHORTEST_NAME:
            types[mention.name][mention.type] += 1
    names = NameList(dict.fromkeys(types, "any"))
    marks: dict[str, list[bool]] = defaultdict(list)
    for document in documents:
        by_sentence = defaultdict(list)
        for mention in document.mentions or ():
            by_sentence[document.sentence_number(mention.start)].append(mention)
        for use in names.find(document.text):
            if marked := by_sentence.get(document.sentence_number(use.start)):
                marks[use.name].append(any(overlap(use, mention) for mention in marked))
    return {
        name: counts.most_common(1)[0][0]
        for name, counts in types.items()
        if marks[name] and sum(marks[name]) >= _USUALLY_MARKED * len(marks[name])
    }
