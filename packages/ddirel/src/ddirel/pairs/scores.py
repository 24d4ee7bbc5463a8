"""Compares predicted relations with annotated ones."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ddirel.data.document import Document, Mention, Relation

NONE = "(none)"

Pair = tuple[Any, Any]
"""Two arguments, in order: the spans of mentions, or the ids of entities."""


@dataclass(frozen=True)
class Comparison:
    """One document's annotated and predicted relations, by pair and label."""

    document: Document
    gold: dict[tuple[Pair, str], Relation]
    predicted: dict[tuple[Pair, str], Relation]

    @classmethod
    def of(cls, gold: Document, predicted: Document, symmetric: Sequence[str]) -> "Comparison":
        return cls(gold, _facts(gold, symmetric), _facts(predicted, symmetric))

    def counts(self, label: str | None = None) -> tuple[int, int, int]:
        """The numbers of right, predicted and annotated relations, of one label or of all."""
        gold, predicted = ({key for key in x if label in (None, key[1])} for x in (self.gold, self.predicted))
        return len(gold & predicted), len(predicted), len(gold)

    def detection(self) -> tuple[int, int, int]:
        """The same for pairs that are related at all."""
        gold, predicted = ({frozenset(pair) for pair, _ in x} for x in (self.gold, self.predicted))
        return len(gold & predicted), len(predicted), len(gold)


def _facts(document: Document, symmetric: Sequence[str]) -> dict[tuple[Pair, str], Relation]:
    # By spans, so that mentions found in raw text can be compared. Annotated ones may share theirs.
    seen: Counter[Any] = Counter()
    keys: dict[Any, Any] = {}
    for mention in document.mentions or ():
        keys[mention] = (mention.spans, seen[mention.spans])
        seen[mention.spans] += 1
    facts = {}
    for relation in document.relations or ():
        # Corpora write MeSH ids with and without their prefix.
        head, tail = (
            keys[x] if isinstance(x, Mention) else x.id.removeprefix("MESH:") for x in (relation.head, relation.tail)
        )
        pair = (tail, head) if relation.type in symmetric and tail < head else (head, tail)
        facts[pair, relation.type] = relation
    return facts


def measures(counts: Iterable[Sequence[int]]) -> dict[str, float]:
    """Micro-averaged precision, recall and F1 from (right, predicted, annotated) counts."""
    right, predicted, gold = map(sum, zip((0, 0, 0), *counts, strict=True))
    return {
        "precision": right / max(predicted, 1),
        "recall": right / max(gold, 1),
        "f1": 2 * right / max(predicted + gold, 1),
        "annotated": gold,
        "predicted": predicted,
    }


def score(comparisons: Sequence[Comparison]) -> dict[str, Any]:
    """The scores of the DDI and CDR challenges. A relation that was never a candidate counts as missed."""
    labels = sorted({label for c in comparisons for _, label in (*c.gold, *c.predicted)})
    sources: dict[str, list[tuple[int, int, int]]] = {}
    for comparison in comparisons:
        sources.setdefault(comparison.document.source, []).append(comparison.counts())
    return {
        "documents": len(comparisons),
        "relations": measures(c.counts() for c in comparisons),
        "detection": measures(c.detection() for c in comparisons),
        "by_type": {label: measures(c.counts(label) for c in comparisons) for label in labels},
        "by_source": {source: measures(sources[source]) for source in sorted(sources) if source},
        "confusion": _confusion(comparisons, [*labels, NONE]),
    }


def _confusion(comparisons: Sequence[Comparison], labels: Sequence[str]) -> dict[str, dict[str, int]]:
    """Counts by annotated and then by predicted label."""
    table = {gold: dict.fromkeys(labels, 0) for gold in labels}
    for comparison in comparisons:
        spare: dict[Pair, list[str]] = {}
        for pair, label in sorted(comparison.predicted.keys() - comparison.gold.keys()):
            spare.setdefault(pair, []).append(label)
        for pair, label in comparison.gold:
            found = (pair, label) in comparison.predicted
            table[label][label if found else spare[pair].pop() if spare.get(pair) else NONE] += 1
        for label in (label for rest in spare.values() for label in rest):
            table[NONE][label] += 1
    return table


def mention_counts(gold: Document, predicted: Document) -> tuple[int, int, int]:
    """The numbers of right, predicted and annotated mentions, by exact spans and type."""
    wanted, found = ({(m.spans, m.type) for m in document.mentions or ()} for document in (gold, predicted))
    return len(wanted & found), len(found), len(wanted)
