"""What a model looks for: labels, entity types, allowed pairs and how far a relation reaches."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ddirel.data.document import QUALIFIERS, Document, Entity, Mention, Relation, gap
from ddirel.data.sentences import resplit
from ontoembed import SettingError

Scope = Literal["sentence", "window", "document"]
Argument = Mention | Entity

Outcome = tuple[tuple[str, bool], ...]
"""All that holds for one ordered pair: each label, and whether it runs from second to first."""

PRECIPITANTS = (None, "first", "second")
"""Which of a pair's two mentions acts on the other, in the order of a model's columns."""
CHANGES: tuple[Literal["increase", "decrease"] | None, ...] = (None, "increase", "decrease")

# A corpus counts as sentence-level despite a few crossings, which are mostly wrong boundaries.
_WITHIN_SENTENCE = 0.98
# A few far-flung relations would multiply the candidates of a whole corpus.
_WINDOW_QUANTILE = 0.995
# In characters. Keeps a small corpus of short sentences from ruling out ordinary ones.
_SHORTEST_SENTENCE_REACH = 300
_MOST_LISTED = 20


@dataclass(frozen=True)
class Schema:
    """The relations of a corpus, in general terms."""

    labels: tuple[str, ...]
    """The types of relation."""
    entity_types: tuple[str, ...]
    """The types of mention, the commonest first."""
    type_pairs: tuple[tuple[str, str], ...]
    """Each (head type, tail type) that may be related, in both orders for symmetric labels."""
    symmetric: tuple[str, ...]
    """The labels whose head and tail could change places."""
    scope: Scope
    """With "document", relations join entities. Otherwise they join mentions."""
    max_distance: int
    """The number of characters that may lie between two mentions."""
    outcomes: tuple[Outcome, ...]
    """The classes that a model chooses from. The first is "no relation"; one with two labels stands for both."""
    sentences: str = "found"
    """It is "given" if the input's own sentences are used; "found" if ours are, whatever the format."""
    qualifiers: tuple[str, ...] = ()
    """Those of precipitant, change and negated that the model also predicts."""
    implied: bool = False
    """A document's subject, and what "it" refers to, can be an end of a relation."""
    distinct: bool = False
    """A thing is never related to itself, under whatever name, nor to what it turns into."""

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Schema:
        """The inverse of `dataclasses.asdict` and a trip through JSON.

        Args:
            data: The fields by name, with lists for tuples.
        """
        return cls(**{name: _as_tuples(value) for name, value in data.items()})

    @property
    def qualifier_columns(self) -> dict[str, slice]:
        """Where each qualifier's logits lie, after those of the outcomes. "negated" has one for each outcome."""
        sizes = {"precipitant": len(PRECIPITANTS), "change": len(CHANGES), "negated": len(self.outcomes)}
        columns, start = {}, len(self.outcomes)
        for name in self.qualifiers:
            columns[name] = slice(start, start + sizes[name])
            start += sizes[name]
        return columns

    @property
    def width(self) -> int:
        """The number of logits for a pair. Without qualifiers, that of the outcomes."""
        return max((columns.stop for columns in self.qualifier_columns.values()), default=len(self.outcomes))

    def __str__(self) -> str:
        labels = [f"{label} (symmetric)" if label in self.symmetric else label for label in self.labels]
        pairs = [
            f"{head}-{tail}" if (tail, head) in self.type_pairs else f"{head}>{tail}"
            for head, tail in self.type_pairs
            if head <= tail or (tail, head) not in self.type_pairs
        ]
        listed = ", ".join(pairs) if len(pairs) <= _MOST_LISTED else f"{len(pairs)}, listed in the model's ddirel.json"
        lines = [
            f"Labels: {', '.join(labels)}",
            f"Entity types: {', '.join(self.entity_types)}",
            f"Type pairs: {listed}",
            f"Scope: {self.scope}, mentions at most {self.max_distance:,} characters apart; sentences {self.sentences}",
        ]
        if self.qualifiers:
            lines.append(f"Also predicts: {', '.join(self.qualifiers)}")
        return "\n".join(lines)


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value


def rank(argument: Argument) -> tuple[Any, ...]:
    """The key that puts a pair in order: mentions as in the text, entities by type and id."""
    if isinstance(argument, Mention):
        return (argument.spans, argument.id)
    return (argument.type, argument.id)


def runs_backwards(relation: Relation) -> bool:
    return rank(relation.tail) < rank(relation.head)


def ordered_pair(relation: Relation) -> tuple[Argument, Argument]:
    return (relation.tail, relation.head) if runs_backwards(relation) else (relation.head, relation.tail)


def outcomes_of(relations: Iterable[Relation], symmetric: Sequence[str]) -> dict[tuple[Argument, Argument], Outcome]:
    """Gather relations by their pair of arguments, taken in the order of `rank`."""
    labels_of: dict[tuple[Argument, Argument], set[tuple[str, bool]]] = defaultdict(set)
    for relation in relations:
        backwards = runs_backwards(relation) and relation.type not in symmetric
        labels_of[ordered_pair(relation)].add((relation.type, backwards))
    return {pair: tuple(sorted(labels)) for pair, labels in labels_of.items()}


def infer_schema(
    documents: Sequence[Document],
    scope: Scope | None = None,
    symmetric: Sequence[str] = (),
    directed: Sequence[str] = (),
    max_distance: int | None = None,
    type_pairs: Sequence[tuple[str, str]] = (),
    sentences: str | None = None,
) -> Schema:
    """Work out the schema of documents that have sentences and relations, except as given."""
    by_document = [[relation for relation in document.affirmed if relation.anchors] for document in documents]
    relations = [relation for group in by_document for relation in group]
    labels = sorted({relation.type for relation in relations})
    types = Counter(mention.type for document in documents for mention in document.mentions or ())
    _check_names("label", [*symmetric, *directed], labels)
    _check_names("entity type", [name for pair in type_pairs for name in pair], list(types))
    evident = {label for label in labels if _is_symmetric(label, by_document)}
    symmetric = sorted((evident | set(symmetric)) - set(directed))
    if not type_pairs:
        type_pairs = [(r.head.type, r.tail.type) for r in relations]
        type_pairs += [(r.tail.type, r.head.type) for r in relations if r.type in symmetric]
    natural = _scope(documents, relations)
    scope = scope or natural
    if (scope == "document") != (natural == "document"):
        joined, fitting = ("concepts", "document") if natural == "document" else ("mentions", "sentence or window")
        raise SettingError(f"The corpus relates {joined}, so the scope cannot be {scope}. Use {fitting}.")
    outcomes = {outcome for group in by_document for outcome in outcomes_of(group, symmetric).values()}
    return Schema(
        labels=tuple(labels),
        entity_types=tuple(sorted(types, key=lambda name: (-types[name], name))),
        type_pairs=tuple(sorted(set(type_pairs))),
        symmetric=tuple(symmetric),
        scope=scope,
        max_distance=_reach(relations, scope) if max_distance is None else max_distance,
        outcomes=((), *sorted(outcomes)),
        sentences=sentences or ("found" if _rule_suffices(documents) else "given"),
        implied=any(mention.implied for document in documents for mention in document.mentions or ()),
    )


def annotated_qualifiers(documents: Sequence[Document]) -> tuple[str, ...]:
    """The qualifiers that some relation between mentions has."""
    relations = [r for document in documents for r in document.relations or () if isinstance(r.head, Mention)]
    return tuple(name for name in QUALIFIERS if any(getattr(relation, name) for relation in relations))


def _check_names(what: str, given: Sequence[str], known: Sequence[str]) -> None:
    if unknown := sorted(set(given) - set(known)):
        raise SettingError(f"The corpus has no {what} '{unknown[0]}'. It has: {', '.join(known)}.")


def _is_symmetric(label: str, by_document: Sequence[Sequence[Relation]]) -> bool:
    """Whether most relations of the label are declared symmetric, or are annotated in both directions.

    That heads always come first in the text is no evidence: "A inhibits B" is worded so too.
    """
    evidence = []
    for relations in by_document:
        labelled = [relation for relation in relations if relation.type == label]
        pairs = {(relation.head, relation.tail) for relation in labelled}
        evidence += [relation.symmetric or (relation.tail, relation.head) in pairs for relation in labelled]
    return 2 * sum(evidence) > len(evidence)


def _scope(documents: Sequence[Document], relations: Sequence[Relation]) -> Scope:
    if any(isinstance(relation.head, Entity) for relation in relations):
        return "document"
    return "sentence" if _count_within_sentences(documents) >= _WITHIN_SENTENCE * len(relations) else "window"


def _count_within_sentences(documents: Sequence[Document]) -> int:
    return sum(
        document.sentence_at(anchors[0].start) == document.sentence_at(anchors[1].start)
        for document in documents
        for relation in document.affirmed
        if (anchors := relation.anchors)
    )


def _rule_suffices(documents: Sequence[Document]) -> bool:
    """Whether our sentences part hardly any relation that the corpus's hold, and are not much longer."""
    by_rule = [resplit(document) for document in documents]
    sentences_by_rule = sum(len(document.sentences) for document in by_rule)
    sentences_given = sum(len(document.sentences) for document in documents)
    if sentences_by_rule < 0.8 * sentences_given:
        return False
    return _count_within_sentences(by_rule) >= 0.998 * _count_within_sentences(documents)


def _reach(relations: Sequence[Relation], scope: Scope) -> int:
    gaps = [0, *(gap(*anchors) for relation in relations if (anchors := relation.anchors))]
    if scope == "sentence":
        return max(*gaps, _SHORTEST_SENTENCE_REACH)
    return int(np.quantile(gaps, _WINDOW_QUANTILE, method="higher"))
