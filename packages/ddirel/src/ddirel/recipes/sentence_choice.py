"""Chooses the sentences from which the classifier learns, and says what their annotation leaves open."""

import itertools
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ddirel.data.document import Document, Mention, Relation, Sentence
from ddirel.data.provenance import digest
from ddirel.recipes.recipe import CorpusEntry, SentenceRules, compile_rule


class Example(NamedTuple):
    """A sentence that has a candidate pair."""

    document: int
    mentions: list[Mention]
    relations: list[Relation]
    fingerprint: str
    complete: tuple[str, ...]


class SentenceChooser:
    """Each sentence is chosen at most once, whichever corpus repeats it."""

    def __init__(self, rules: SentenceRules) -> None:
        self._plain, self._doubtful = list(map(compile_rule, rules.plain)), list(map(compile_rule, rules.doubtful))
        self._denial, self._direction = compile_rule(rules.denial or "^"), compile_rule(rules.direction or "^")
        self._states = {label: compile_rule(rule) for label, rule in rules.states.items()}
        self._roleless = rules.roleless
        self._seen: set[str] = set()

    def choose(self, documents: Sequence[Document], entry: CorpusEntry, most_unrelated: int | None) -> list[Document]:
        """Versions of the documents that have the mentions and relations of the chosen sentences only."""
        examples = [x for number, d in enumerate(documents) for x in self._examples(number, d, entry.doubt)]
        unrelated = sorted((x.fingerprint for x in examples if not x.relations), key=digest)
        surplus = set(unrelated[most_unrelated:] if most_unrelated is not None else ())
        examples = sorted((x for x in examples if x.fingerprint not in surplus), key=lambda x: (x.document, x.complete))
        chosen = []
        # A document says for all its sentences which qualifiers are complete, so it gets a version for each case.
        for (number, complete), group in itertools.groupby(examples, lambda x: (x.document, x.complete)):
            members = list(group)
            document = replace(
                documents[number],
                id=f"{documents[number].id} ({', '.join(complete) or 'labels'})",
                mentions=tuple(mention for example in members for mention in example.mentions),
                relations=tuple(relation for example in members for relation in example.relations),
                complete=complete,
                partial=True,
            )
            chosen.append(document)
        return chosen

    def _examples(self, number: int, document: Document, doubt: bool) -> Iterator[Example]:
        for sentence, mentions in document.mentions_by_sentence():
            text = document.text[sentence.start : sentence.end]
            fingerprint = _fingerprint(document, sentence)
            if fingerprint in self._seen or not (len(mentions) > 1 or document.subject):
                continue
            relations = [r for r in document.relations or () if r.head in mentions and r.tail in mentions]
            if doubt and not relations and self._is_doubtful(masked := _mask(document, sentence, mentions)):
                relations = self._stated_relations(masked, mentions)
                if not relations:
                    continue
            self._seen.add(fingerprint)
            complete = set(document.complete)
            if doubt or not self._denial.search(text):
                complete.add("negated")
            if not self._direction.search(text):
                complete.add("change")
                relations = [replace(relation, change=None) for relation in relations]
                if all(relation.type in self._roleless for relation in relations):
                    complete.add("precipitant")
                    relations = [replace(relation, precipitant=None) for relation in relations]
            yield Example(number, mentions, relations, fingerprint, tuple(sorted(complete)))

    def _stated_relations(self, text: str, mentions: Sequence[Mention]) -> list[Relation]:
        if len(mentions) != 2 or mentions[0].name == mentions[1].name or re.search(r"@\W{0,2}@", text):
            return []
        labels = [label for label, pattern in self._states.items() if pattern.search(text)]
        return [Relation(f"R{mentions[0].start}", label, mentions[0], mentions[1]) for label in labels[:1]]

    def _is_doubtful(self, text: str) -> bool:
        for pattern in self._plain:
            text = pattern.sub("", text)
        return any(pattern.search(text) for pattern in self._doubtful)


def _mask(document: Document, sentence: Sentence, mentions: Sequence[Mention]) -> str:
    """The sentence with @ for each mention."""
    starts = [sentence.start, *(mention.end for mention in mentions)]
    ends = [*(mention.start for mention in mentions), sentence.end]
    return "@".join(document.text[start:end] for start, end in zip(starts, ends, strict=True))


def blank_sentences(document: Document, fingerprints: Collection[str]) -> Document:
    """The document with spaces in place of these sentences, and without their annotations."""
    blanked = [sentence for sentence in document.sentences if _fingerprint(document, sentence) in fingerprints]
    if not blanked:
        return document
    text = document.text
    for sentence in blanked:
        text = text[: sentence.start] + " " * (sentence.end - sentence.start) + text[sentence.end :]
    mentions = tuple(m for m in document.mentions or () if document.sentence_at(m.start) not in blanked)
    relations = document.relations and tuple(r for r in document.relations if r.head in mentions and r.tail in mentions)
    return replace(document, text=text, mentions=mentions, relations=relations)


def _fingerprint(document: Document, sentence: Sentence) -> str:
    return Document("", document.text[sentence.start : sentence.end]).fingerprint
