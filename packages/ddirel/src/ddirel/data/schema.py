"""What a model looks for: labels, entity types, allowed pairs and how far a relation reaches."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ddirel.data.document import Document, Entity, Mention, Relation, gap
from ddirel.data.sentences import resplit
from ontoembed import SettingError

Scope = Literal["sentence", "window", "document"]

Outcome = tuple[tuple[str, bool], ...]
"""All that holds for one ordered pair: each label, and whether it runs from second to first."""

# A corpus counts as sentence-level despite a few crossings, which are mostly wrong boundaries.
_WITHIN_SENTENCE = 0.98
# A few far-flung relations would multiply the candidates of a whole corpus.
_WINDOW_QUANTILE = 0.995
# In characters. Keeps a small corpus of short sentences from ruling out ordinary ones.
_SHORTEST_SENTENCE_REACH = 300
_MOST_LISTED = 20


@dataclass(frozen=True)
class Schema:
    """The relations of a corpus, in general terms.

    `type_pairs` holds (head type, tail type), in both orders for symmetric labels.
    `max_distance` is the number of characters that may lie between two mentions. With the scope
    "document" relations join entities; otherwise they join mentions. `outcomes` are the classes
    that a model chooses from. The first is "no relation"; one with two labels stands for both.
    """

    labels: tuple[str, ...]
    entity_types: tuple[str, ...]
    type_pairs: tuple[tuple[str, str], ...]
    symmetric: tuple[str, ...]
    scope: Scope
    max_distance: int
    outcomes: tuple[Outcome, ...]
    sentences: str = "found"
    """It is "given" if the input's own sentences are used; "found" if ours are, whatever the format."""

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Schema:
        """The inverse of `dataclasses.asdict` and a trip through JSON."""
        return cls(**{name: _tuples(value) for name, value in data.items()})

    def __str__(self) -> str:
        labels = [f"{x} (symmetric)" if x in self.symmetric else x for x in self.labels]
        pairs = [
            f"{a}-{b}" if (b, a) in self.type_pairs else f"{a}>{b}"
            for a, b in self.type_pairs
            if a <= b or (b, a) not in self.type_pairs
        ]
        listed = ", ".join(pairs) if len(pairs) <= _MOST_LISTED else f"{len(pairs)}, listed in the model's ddirel.json"
        return (
            f"Labels: {', '.join(labels)}\nEntity types: {', '.join(self.entity_types)}\n"
            f"Type pairs: {listed}\n"
            f"Scope: {self.scope}, mentions at most {self.max_distance:,} characters apart; sentences {self.sentences}"
        )


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


def rank(argument: Mention | Entity) -> tuple[Any, ...]:
    """The key that puts a pair in order: mentions as in the text, entities by type and id."""
    if isinstance(argument, Mention):
        return (argument.spans, argument.id)
    return (argument.type, argument.id)


def outcomes_of(
    relations: Sequence[Relation], symmetric: Sequence[str]
) -> dict[tuple[Mention | Entity, Mention | Entity], Outcome]:
    """Gather relations by their pair of arguments, taken in the order of `rank`."""
    found: dict[tuple[Mention | Entity, Mention | Entity], set[tuple[str, bool]]]
    found = defaultdict(set)
    for relation in relations:
        backwards = rank(relation.tail) < rank(relation.head)
        pair = (relation.tail, relation.head) if backwards else (relation.head, relation.tail)
        found[pair].add((relation.type, backwards and relation.type not in symmetric))
    return {pair: tuple(sorted(labels)) for pair, labels in found.items()}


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
    relations = [r for document in documents for r in document.relations or () if r.anchors]
    labels = sorted({relation.type for relation in relations})
    types = Counter(mention.type for document in documents for mention in document.mentions or ())
    _check_names("label", [*symmetric, *directed], labels)
    _check_names("entity type", [name for pair in type_pairs for name in pair], list(types))
    seemingly = {label for label in labels if _undirected([r for r in relations if r.type == label])}
    symmetric = sorted((seemingly | set(symmetric)) - set(directed))
    if not type_pairs:
        type_pairs = [(r.head.type, r.tail.type) for r in relations]
        type_pairs += [(r.tail.type, r.head.type) for r in relations if r.type in symmetric]
    natural = _scope(documents, relations)
    scope = scope or natural
    if (scope == "document") != (natural == "document"):
        joined, fitting = ("concepts", "document") if natural == "document" else ("mentions", "sentence or window")
        raise SettingError(f"The corpus relates {joined}, so the scope cannot be {scope}. Use {fitting}.")
    outcomes = {
        outcome
        for document in documents
        for outcome in outcomes_of([r for r in document.relations or () if r.anchors], symmetric).values()
    }
    return Schema(
        labels=tuple(labels),
        entity_types=tuple(sorted(types, key=lambda name: (-types[name], name))),
        type_pairs=tuple(sorted(set(type_pairs))),
        symmetric=tuple(symmetric),
        scope=scope,
        max_distance=_reach(relations, scope) if max_distance is None else max_distance,
        outcomes=((), *sorted(outcomes)),
        sentences=sentences or ("found" if _rule_suffices(documents) else "given"),
    )


def _check_names(what: str, given: Sequence[str], known: Sequence[str]) -> None:
    if unknown := sorted(set(given) - set(known)):
        raise SettingError(f"The corpus has no {what} '{unknown[0]}'. It has: {', '.join(known)}.")


def _undirected(relations: Sequence[Relation]) -> bool:
    """Whether neither the types nor the order of the arguments tells a head from a tail."""
    if not {r.head.type for r in relations} & {r.tail.type for r in relations}:
        return False
    if isinstance(relations[0].head, Entity):
        return True
    return sum(rank(r.tail) < rank(r.head) for r in relations) <= 0.02 * len(relations)


def _scope(documents: Sequence[Document], relations: Sequence[Relation]) -> Scope:
    if any(isinstance(relation.head, Entity) for relation in relations):
        return "document"
    return "sentence" if _within_sentences(documents) >= _WITHIN_SENTENCE * len(relations) else "window"


def _within_sentences(documents: Sequence[Document]) -> int:
    return sum(
        document.sentence_at(anchors[0].start) == document.sentence_at(anchors[1].start)
        for document in documents
        for relation in document.relations or ()
        if (anchors := relation.anchors)
    )


def _rule_suffices(documents: Sequence[Document]) -> bool:
    """Whether our sentences part hardly any relation that the corpus's hold, and are not much longer."""
    ours = [resplit(document) for document in documents]
    found, given = (sum(len(document.sentences) for document in edition) for edition in (ours, documents))
    return found >= 0.8 * given and _within_sentences(ours) >= 0.998 * _within_sentences(documents)


def _reach(relations: Sequence[Relation], scope: Scope) -> int:
    gaps = [0, *(gap(*anchors) for relation in relations if (anchors := relation.anchors))]
    if scope == "sentence":
        return max(*gaps, _SHORTEST_SENTENCE_REACH)
    return int(np.quantile(gaps, _WINDOW_QUANTILE, method="higher"))
