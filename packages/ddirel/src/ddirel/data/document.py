"""The one data model: documents, with their sentences, mentions, entities and relations."""

from __future__ import annotations

import bisect
import hashlib
import itertools
import re
from dataclasses import dataclass, field
from typing import Literal

Span = tuple[int, int]
"""Start and exclusive end, in code points into the document's text."""

QUALIFIERS = ("precipitant", "change", "negated")
"""The fields of a relation that a model can learn beside its type."""


@dataclass(frozen=True, slots=True)
class Sentence:
    """A stretch of a document's text. It is `given` by the corpus, or else was found by rule."""

    id: str
    start: int
    end: int
    given: bool = True


@dataclass(frozen=True, slots=True)
class Section:
    """A titled stretch of a document's text, such as "Drug interactions" in a label."""

    title: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Mention:
    """A place where the text names something. It has several spans if it is discontinuous."""

    id: str
    spans: tuple[Span, ...]
    type: str
    text: str
    concepts: tuple[str, ...] = field(default=(), compare=False)
    labels: tuple[str, ...] = field(default=(), compare=False)
    """The ontology's name for each of `concepts`; empty where no ontology knows them."""
    implied: bool = False
    """It stands for something that the sentence does not name, such as a label's own drug. `text` is then that
    name, and the span holds the words that refer to it ("the drug"), or is empty."""
    to_subject: Literal["same", "class"] | None = field(default=None, compare=False)
    """Whether it names the document's subject, or a class that the subject belongs to."""
    examples: tuple[Mention, ...] = field(default=(), compare=False)
    """Of a class at the end of a relation: the members that the sentence lists, unless they have that relation too."""

    @property
    def start(self) -> int:
        return self.spans[0][0]

    @property
    def end(self) -> int:
        return self.spans[-1][1]

    @property
    def name(self) -> str:
        """The text without differences of case and spacing."""
        return " ".join(self.text.casefold().split())

    @property
    def mentions(self) -> tuple[Mention, ...]:
        """Itself, so that a relation's arguments can be treated alike."""
        return (self,)


@dataclass(frozen=True, slots=True)
class Entity:
    """The mentions of one concept in a document."""

    id: str
    type: str
    mentions: tuple[Mention, ...] = field(default=(), compare=False)


@dataclass(frozen=True, slots=True)
class Relation:
    """A typed link between two mentions or two entities.

    It is `symmetric` if its head and tail could change places. Predictions have a `probability`, and have as
    `evidence` the two mentions that show them best.
    """

    id: str
    type: str
    head: Mention | Entity
    tail: Mention | Entity
    probability: float | None = None
    evidence: tuple[Mention, Mention] | None = None
    symmetric: bool = False
    precipitant: Literal["head", "tail"] | None = None
    """The end that acts on the other, if the text says which."""
    change: Literal["increase", "decrease"] | None = None
    """What happens to the other end's level or effect, if the text says."""
    size: str | None = None
    """How large the change is, in the text's words: "3-fold"."""
    negated: bool = False
    """The text states that the two are not related."""

    @property
    def anchors(self) -> tuple[Mention, Mention] | None:
        """The two mentions to show: the evidence, or else the closest. None if an entity is never mentioned."""
        pairs = itertools.product(self.head.mentions, self.tail.mentions)
        return self.evidence or min(pairs, key=lambda pair: gap(*pair), default=None)


def gap(first: Mention, second: Mention) -> int:
    """The number of characters between two mentions."""
    return max(first.start - second.end, second.start - first.end, 0)


@dataclass(frozen=True, slots=True)
class Document:
    """A text and what is known about it.

    `mentions` and `relations` are None where nobody has looked for them, and empty where there
    are none: only the latter is a negative example. `source` names the part of a corpus that
    the document belongs to, such as "MedLine". Mentions are kept in the order of the text.
    """

    id: str
    text: str
    sentences: tuple[Sentence, ...] = ()
    mentions: tuple[Mention, ...] | None = None
    relations: tuple[Relation, ...] | None = None
    source: str = ""
    subject: str = ""
    """What the whole text is about, and so may leave unnamed: a label's drug."""
    sections: tuple[Section, ...] = ()
    """In the order of the text, without overlaps."""
    url: str = ""
    """Where a reader finds the original, such as its page on PubMed or DailyMed."""
    aliases: tuple[str, ...] = ()
    """Other names of the subject, such as its brand."""
    licence: str = ""
    """The title and terms of the public corpus that it comes from, where that is certain."""
    partial: bool = False
    """Only some of its mentions are marked, so a tagger does not learn from it."""
    complete: tuple[str, ...] = ()
    """Those of `QUALIFIERS` that were annotated throughout. Of the others, a missing value teaches nothing."""

    def __post_init__(self) -> None:
        if self.mentions:
            ordered = tuple(sorted(self.mentions, key=lambda m: (m.spans, m.id)))
            object.__setattr__(self, "mentions", ordered)

    @property
    def affirmed(self) -> tuple[Relation, ...]:
        """The relations that are not negated."""
        return tuple(relation for relation in self.relations or () if not relation.negated)

    @property
    def entities(self) -> tuple[Entity, ...]:
        """The mentions grouped by type and concept, in order of first appearance.

        A mention of several concepts belongs to several entities; one of none, to none.
        """
        groups: dict[tuple[str, str], list[Mention]] = {}
        for mention in self.mentions or ():
            for concept in dict.fromkeys(mention.concepts):
                groups.setdefault((concept, mention.type), []).append(mention)
        return tuple(Entity(*key, tuple(mentions)) for key, mentions in groups.items())

    def sentence_number(self, offset: int) -> int:
        """The index of the sentence that holds the character at `offset`, in a document that has sentences."""
        return max(bisect.bisect_right(self.sentences, offset, key=lambda sentence: sentence.start) - 1, 0)

    def sentence_at(self, offset: int) -> Sentence:
        """The sentence that holds the character at `offset`."""
        return self.sentences[self.sentence_number(offset)]

    def mentions_by_sentence(self) -> list[tuple[Sentence, list[Mention]]]:
        """The sentences that have mentions, each with those."""
        groups = itertools.groupby(self.mentions or (), lambda mention: self.sentence_at(mention.start))
        return [(sentence, list(mentions)) for sentence, mentions in groups]

    def passage(self, a: Mention, b: Mention) -> Span:
        """From the start of the sentence of mention `a` or `b`, whichever is first, to the end of the other's."""
        start, end = min(a.start, b.start), max(a.end, b.end)
        return min(self.sentence_at(start).start, start), max(self.sentence_at(end - 1).end, end)

    @property
    def fingerprint(self) -> str:
        """A hash of the words, which is the same in every format and does not reveal them."""
        words = re.sub(r"\W+", "", self.text.casefold())
        return hashlib.sha256(words.encode()).hexdigest()[:16]
