"""The one generator of the pairs that models score."""

from __future__ import annotations

import itertools
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ddirel.data.document import Document, Entity, Mention
from ddirel.data.schema import Argument, Schema, outcomes_of, rank
from ddirel.data.sentences import resplit, sentence_numbers
from ontoembed.core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Candidates:
    """The pairs of one document that may be related.

    A model scores each row of `pairs`, two indices into `mentions`. What is decided is each row
    of `decisions`, two indices into `arguments`, and `groups` gives each pair's decision. Between
    mentions the two are the same. Between entities a decision pools all its pairs of mentions.
    """

    document: Document
    schema: Schema
    arguments: tuple[Mention, ...] | tuple[Entity, ...]
    pairs: Ints
    groups: Ints
    decisions: Ints

    @property
    def mentions(self) -> tuple[Mention, ...]:
        return self.document.mentions or ()

    @cached_property
    def targets(self) -> Ints:
        """For each decision, the index of its true outcome in the schema; 0 is no relation."""
        classes = {outcome: index for index, outcome in enumerate(self.schema.outcomes)}
        gold = outcomes_of(self.document.affirmed, self.schema.symmetric)
        return np.array([classes.get(gold.get(pair, ()), 0) for pair in self.argument_pairs()], dtype=np.int64)

    def argument_pairs(self) -> list[tuple[Argument, Argument]]:
        """The two arguments of each decision."""
        return [(self.arguments[first], self.arguments[second]) for first, second in self.decisions.tolist()]

    def out_of_reach(self) -> int:
        """The number of annotated relations that no candidate stands for."""
        reached = set(self.argument_pairs())
        return sum((r.head, r.tail) not in reached and (r.tail, r.head) not in reached for r in self.document.affirmed)

    def pool(self, logits: Floats) -> tuple[Floats, Ints]:
        """Turn the logits of pairs into those of decisions, and give each decision's best pair.

        The odds of an outcome against "no relation" add up over the pairs of a decision.

        Args:
            logits: A row for each of `pairs`.
        """
        odds = logits[:, : len(self.schema.outcomes)] - logits[:, :1]
        if self.schema.scope != "document" or not len(odds):
            return odds, np.arange(len(odds))
        order = np.lexsort((-odds[:, 1:].max(axis=1), self.groups))
        starts = np.searchsorted(self.groups[order], np.arange(len(self.decisions)))
        pooled = np.logaddexp.reduceat(odds[order], starts)
        pooled[:, 0] = 0
        return pooled, order[starts]


def find_candidates(document: Document, schema: Schema) -> Candidates:
    """List the pairs that the schema allows in a document that has sentences and mentions."""
    document = resplit(document) if schema.sentences == "found" else document
    mentions = document.mentions or ()
    pairs = _mention_pairs(document, schema)
    if schema.scope != "document":
        return Candidates(document, schema, mentions, pairs, np.arange(len(pairs)), pairs)
    entities = tuple(sorted(document.entities, key=rank))
    number = {(entity.id, entity.type): index for index, entity in enumerate(entities)}
    entities_of = [[number[concept, m.type] for concept in dict.fromkeys(m.concepts)] for m in mentions]
    rows = []  # two mentions and their two entities, in the order of the entities
    for first, second in pairs.tolist():
        for one, other in itertools.product(entities_of[first], entities_of[second]):
            if one != other:
                rows.append((first, second, one, other) if one < other else (second, first, other, one))
    table = np.array(rows, dtype=np.int64).reshape(-1, 4)
    decisions, groups = np.unique(table[:, 2:], axis=0, return_inverse=True)
    return Candidates(document, schema, entities, table[:, :2], groups.ravel(), decisions)


def _mention_pairs(document: Document, schema: Schema) -> Ints:
    """Pairs in the order of the text. Only those within reach are ever built."""
    mentions = document.mentions or ()
    if len(mentions) < 2:
        return np.zeros((0, 2), dtype=np.int64)
    starts = np.array([mention.start for mention in mentions], dtype=np.int64)
    ends = np.array([mention.end for mention in mentions], dtype=np.int64)
    stops = np.searchsorted(starts, ends + schema.max_distance, side="right")
    if schema.scope == "sentence":
        sentence = sentence_numbers(document, mentions)
        stops = np.minimum(stops, np.searchsorted(sentence, sentence, side="right"))
    counts = stops - np.arange(len(mentions)) - 1
    first = np.repeat(np.arange(len(mentions)), counts)
    second = first + 1 + np.arange(len(first)) - np.repeat(np.cumsum(counts) - counts, counts)

    code = {name: index for index, name in enumerate(schema.entity_types)}
    allowed = np.zeros((len(code) + 1, len(code) + 1), dtype=bool)
    for head, tail in schema.type_pairs:
        allowed[code[head], code[tail]] = allowed[code[tail], code[head]] = True
    types = np.array([code.get(mention.type, -1) for mention in mentions], dtype=np.int64)
    return np.stack([first, second], axis=1).compress(allowed[types[first], types[second]], axis=0)
