"""One row per pair of concepts and type of relation, over all documents."""

import bisect
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, TextIO

from ddirel.data.document import Document, Span
from ddirel.results.relations import Shown, shown, write_table


class Evidence(NamedTuple):
    probability: float | None
    document: str
    sentence: str
    sentence_start: int
    spans: tuple[tuple[Span, ...], tuple[Span, ...]]


@dataclass(slots=True)
class Pair:
    """All that was found of one type between two concepts, or names where they were not linked."""

    type: str
    concepts: tuple[tuple[str, ...], tuple[str, ...]]
    names: tuple[dict[str, int], dict[str, int]] = field(default_factory=lambda: ({}, {}))
    documents: dict[str, None] = field(default_factory=dict)
    evidence: list[Evidence] = field(default_factory=list)
    """The most probable relations, best first."""

    @property
    def probability(self) -> float:
        """Of the best evidence; 1 for an annotation."""
        return -_rank(self.evidence[0])

    def spellings(self, side: int) -> list[str]:
        """The names of the head (0) or the tail (1), commonest first."""
        return sorted(self.names[side], key=self.names[side].__getitem__, reverse=True)


def summarise(documents: Iterable[Document], evidence: int = 1) -> list[Pair]:
    """The pairs, best attested first, each with at most `evidence` relations."""
    pairs: dict[tuple[str, str, str], Pair] = {}
    for item in shown(documents):
        sides = [("|".join(ids) or m.name, m.text, ids) for m, ids in zip(item.mentions, item.concepts, strict=True)]
        head, tail = sorted(sides, key=lambda side: side[0]) if item.relation.symmetric else sides
        key = (item.relation.type, head[0], tail[0])
        if (pair := pairs.get(key)) is None:
            pair = pairs[key] = Pair(key[0], (head[2], tail[2]))
        for names, (_, text, _) in zip(pair.names, (head, tail), strict=True):
            names[text] = names.get(text, 0) + 1
        pair.documents[item.document] = None
        if len(pair.evidence) < evidence or _rank(item) < _rank(pair.evidence[-1]):
            spans = (item.mentions[0].spans, item.mentions[1].spans)
            found = Evidence(item.probability, item.document, item.sentence, item.sentence_start, spans)
            bisect.insort(pair.evidence, found, key=_rank)
            del pair.evidence[evidence:]
    return sorted(pairs.values(), key=lambda pair: (-len(pair.documents), -pair.probability))


def _rank(item: Shown | Evidence) -> float:
    return -1.0 if item.probability is None else -item.probability


def write(documents: Iterable[Document], stream: TextIO) -> None:
    sides = ["head", "head_concepts", "tail", "tail_concepts"]
    header = [*sides, "type", "documents", "probability", "best_document", "best_sentence"]
    rows = (
        [
            *(cell for side in (0, 1) for cell in (pair.spellings(side)[0], pair.concepts[side])),
            pair.type,
            len(pair.documents),
            *pair.evidence[0][:3],
        ]
        for pair in summarise(documents)
    )
    write_table(header, rows, stream)
