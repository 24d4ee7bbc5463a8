"""One row per pair of concepts and type of relation, over all documents."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, TextIO

from ddirel.document import Document
from ddirel.formats.relations import records, write_table


@dataclass
class Pair:
    """All that was found of one type between two concepts, or names where they were not linked."""

    type: str
    concepts: tuple[list[str], list[str]]
    names: tuple[Counter[str], Counter[str]] = field(default_factory=lambda: (Counter(), Counter()))
    documents: set[str] = field(default_factory=set)
    evidence: list[dict[str, Any]] = field(default_factory=list)
    """The most probable relations, best first."""

    @property
    def probability(self) -> float:
        """Of the best evidence; 1 for an annotation."""
        best = self.evidence[0]["probability"]
        return 1.0 if best is None else float(best)

    def spellings(self, side: int) -> list[str]:
        """The names of the head (0) or the tail (1), commonest first."""
        return [name for name, _ in self.names[side].most_common()]


def summarise(documents: Iterable[Document], evidence: int = 1) -> list[Pair]:
    """The pairs, best attested first, each with at most `evidence` relations."""
    pairs: dict[tuple[object, ...], Pair] = {}
    for record in records(documents):
        sides = [record["head"], record["tail"]]
        if record["symmetric"]:
            sides.sort(key=_identity)
        fresh = Pair(record["type"], (sides[0]["concepts"], sides[1]["concepts"]))
        pair = pairs.setdefault((record["type"], *map(_identity, sides)), fresh)
        for names, side in zip(pair.names, sides, strict=True):
            names[side["text"]] += 1
        pair.documents.add(record["document"])
        pair.evidence = sorted([*pair.evidence, record], key=lambda r: -(r["probability"] or 0))[:evidence]
    return sorted(pairs.values(), key=lambda pair: (-len(pair.documents), -pair.probability))


def _identity(side: dict[str, Any]) -> str:
    return "|".join(side["concepts"]) or " ".join(side["text"].casefold().split())


def write(documents: Iterable[Document], stream: TextIO) -> None:
    sides = ["head", "head_concepts", "tail", "tail_concepts"]
    header = [*sides, "type", "documents", "probability", "best_document", "best_sentence"]
    rows = (
        [
            *(cell for side in (0, 1) for cell in (pair.spellings(side)[0], pair.concepts[side])),
            pair.type,
            len(pair.documents),
            *(pair.evidence[0][key] for key in ("probability", "document", "sentence")),
        ]
        for pair in summarise(documents)
    )
    write_table(header, rows, stream)
