"""Compares predicted relations with annotated ones."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from ddirel.data.document import Document, Entity, Mention, Relation
from ddirel.data.record import Record
from ddirel.mentions.scores import Measures
from ddirel.mentions.scores import measures as measures

NONE = "(none)"

PairKey = tuple[Any, Any]
"""Two arguments, in order: the spans of mentions, or the ids of entities."""


@dataclass(frozen=True, eq=False)
class Scores(Record):
    """What `evaluate` returns. `scores["relations"]["f1"]` is `scores.relations.f1`, and `json.dumps` takes it."""

    documents: int
    """The number of documents that were scored."""
    relations: Measures
    """Over all labels: a relation is right if its pair, label and direction are."""
    detection: Measures
    """For pairs that are related at all."""
    by_type: dict[str, Measures]
    """For each label."""
    by_source: dict[str, Measures]
    """For each part of the corpus that has a name."""
    confusion: dict[str, dict[str, int]]
    """Counts by annotated and then by predicted label."""
    mentions: Measures | None = None
    """With `find_mentions`: of the tagger, by exact spans and type."""
    out_of_reach: float | None = None
    """With mentions given: the share of the relations that no candidate pair stands for."""
    calibration_error: dict[str, float] | None = None
    """With mentions given: over `all` pairs, and over the `likely` ones."""
    seen_in_training: int = 0
    """The number of documents that the model was trained on."""


@dataclass(frozen=True)
class Comparison:
    """One document's annotated and predicted relations, by pair and label."""

    document: Document
    gold: dict[tuple[PairKey, str], Relation]
    predicted: dict[tuple[PairKey, str], Relation]

    @classmethod
    def of(cls, gold: Document, predicted: Document, symmetric: Sequence[str]) -> "Comparison":
        ids = annotated_concepts(gold)
        return cls(gold, _by_key(gold, symmetric, ids), _by_key(predicted, symmetric, ids))

    def counts(self, label: str | None = None) -> tuple[int, int, int]:
        """The numbers of right, predicted and annotated relations, of one label or of all."""
        gold = {key for key in self.gold if label in (None, key[1])}
        predicted = {key for key in self.predicted if label in (None, key[1])}
        return len(gold & predicted), len(predicted), len(gold)

    def detection(self) -> tuple[int, int, int]:
        """The same for pairs that are related at all."""
        gold = {frozenset(pair) for pair, _ in self.gold}
        predicted = {frozenset(pair) for pair, _ in self.predicted}
        return len(gold & predicted), len(predicted), len(gold)


def annotated_concepts(document: Document) -> list[str]:
    """The ids at the ends of a document's relations between concepts."""
    return sorted({end.id for r in document.affirmed for end in (r.head, r.tail) if isinstance(end, Entity)})


def as_annotated(concept: str, annotated: Collection[str]) -> str:
    """An id in the corpus's spelling, where one of the two leaves out the prefix: `D001241` for `X:D001241`."""
    if concept in annotated:
        return concept
    local = concept.partition(":")[2]
    return next((known for known in annotated if known == local or known.partition(":")[2] == concept), concept)


def _by_key(
    document: Document, symmetric: Sequence[str], annotated: Collection[str]
) -> dict[tuple[PairKey, str], Relation]:
    # By spans, so that mentions found in raw text can be compared. Annotated ones may share theirs.
    seen: Counter[Any] = Counter()
    key_of: dict[Mention, Any] = {}
    for mention in document.mentions or ():
        key_of[mention] = (mention.spans, seen[mention.spans])
        seen[mention.spans] += 1
    relations = {}
    for relation in document.affirmed:
        head, tail = (
            key_of[end] if isinstance(end, Mention) else as_annotated(end.id, annotated)
            for end in (relation.head, relation.tail)
        )
        pair = (tail, head) if relation.type in symmetric and tail < head else (head, tail)
        relations[pair, relation.type] = relation
    return relations


def score(comparisons: Sequence[Comparison]) -> Scores:
    """The scores of the DDI and CDR challenges. A relation that was never a candidate counts as missed."""
    labels = sorted({label for c in comparisons for _, label in (*c.gold, *c.predicted)})
    by_source: dict[str, list[tuple[int, int, int]]] = {}
    for comparison in comparisons:
        by_source.setdefault(comparison.document.source, []).append(comparison.counts())
    return Scores(
        documents=len(comparisons),
        relations=measures(c.counts() for c in comparisons),
        detection=measures(c.detection() for c in comparisons),
        by_type={label: measures(c.counts(label) for c in comparisons) for label in labels},
        by_source={source: measures(by_source[source]) for source in sorted(by_source) if source},
        confusion=_confusion(comparisons, [*labels, NONE]),
    )


def _confusion(comparisons: Sequence[Comparison], labels: Sequence[str]) -> dict[str, dict[str, int]]:
    table = {gold: dict.fromkeys(labels, 0) for gold in labels}
    for comparison in comparisons:
        wrong_labels: dict[PairKey, list[str]] = {}
        for pair, label in sorted(comparison.predicted.keys() - comparison.gold.keys()):
            wrong_labels.setdefault(pair, []).append(label)
        for pair, label in comparison.gold:
            if (pair, label) in comparison.predicted:
                table[label][label] += 1
            else:
                table[label][wrong_labels[pair].pop() if wrong_labels.get(pair) else NONE] += 1
        for unmatched in wrong_labels.values():
            for label in unmatched:
                table[NONE][label] += 1
    return table
