"""The knowledge source that is built on ontoembed."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self

import ontoembed
from ddirel.data.document import Mention
from ontoembed import Embedding
from ontoembed.core.arrays import Floats

_LOWEST_SCORES = {"names": 0.7, "learnt": 0.5, "loose": 0.5}
"""For each way of linking. The matcher's rules give a mere likeness of spelling at most 0.65."""


class EmbeddedOntology:
    """An embedding, with a matcher for its names. `Source`, `LabelledSource` and `TypedSource` describe the methods."""

    def __init__(self, embedding: Embedding, fingerprint: str = "", linking: str = "names") -> None:
        self.embedding = embedding
        self.fingerprint = fingerprint
        self.linking = linking
        self._ancestors: dict[str, list[str]] = {}

    @classmethod
    def load(cls, folder: Path) -> Self:
        embedding = ontoembed.load(folder)
        # A model that does not say how it links was trained with loose links.
        return cls(embedding, linking=embedding.info.get("linking", "loose"))

    def save(self, folder: Path) -> None:
        replace(self.embedding, info=self.embedding.info | {"linking": self.linking}).save(folder)

    @property
    def dim(self) -> int:
        return self.embedding.dim

    @property
    def description(self) -> str:
        sources = self.embedding.ontology.info.get("sources", [])
        names = " + ".join(source["name"] for source in sources) or "An ontology"
        method = self.embedding.info.get("method", "imported")
        licences = dict.fromkeys(source["licence"] for source in sources if source.get("licence"))
        terms = f"under these terms: {'; '.join(licences)}" if licences else "under the licence of the ontology"
        return f"{names}: names and {method} vectors of {len(self.embedding):,} concepts, {terms}"

    @cached_property
    def _matcher(self) -> "ontoembed.Matcher":
        return ontoembed.Matcher(self.embedding.ontology, learnt=False)

    @cached_property
    def _linker(self) -> "ontoembed.Matcher":
        return ontoembed.Matcher(self.embedding.ontology) if self.linking == "learnt" else self._matcher

    def link(self, mentions: Sequence[Mention], texts: Sequence[str] = ()) -> list[str | None]:
        given = sorted({concept for mention in mentions for concept in mention.concepts})
        rows = self.embedding.ontology.indices(given)
        current = {concept: self.embedding.ids[row] for concept, row in zip(given, rows, strict=True) if row >= 0}
        links: list[str | None] = []
        for mention in mentions:
            links.append(next((current[concept] for concept in mention.concepts if concept in current), None))

        by_name = [row for row, mention in enumerate(mentions) if not links[row] and mention.text.strip()]
        if by_name:
            names = [mentions[row].text for row in by_name]
            documents = [texts[row] if texts else "" for row in by_name]
            for row, concept in zip(by_name, self._link_names(names, documents), strict=True):
                links[row] = concept
        return links

    def _link_names(self, names: Sequence[str], documents: Sequence[str]) -> list[str | None]:
        lowest = _LOWEST_SCORES[self.linking]
        ranked = self._linker.link(names, documents, count=1)
        return [best[0].id if best and best[0].score >= lowest else None for best in ranked]

    def find(self, texts: Sequence[str]) -> list[list[tuple[int, int, str]]]:
        return [[(match.start, match.end, match.id) for match in matches] for matches in self._matcher.find_all(texts)]

    def vectors(self, concepts: Sequence[str]) -> Floats:
        return self.embedding.rows(self.embedding.ontology.indices(concepts))

    def ancestors(self, concepts: Sequence[str]) -> list[list[str]]:
        ontology = self.embedding.ontology
        new = [concept for concept in dict.fromkeys(concepts) if concept not in self._ancestors]
        for concept, row in zip(new, ontology.indices(new).tolist(), strict=True):
            self._ancestors[concept] = [ontology.ids[above] for above in ontology.ancestor_rows(row)]
        return [self._ancestors[concept] for concept in concepts]

    def labels(self, concepts: Sequence[str]) -> list[str]:
        ontology = self.embedding.ontology
        return list(ontology.column("label").take(ontology.indices(concepts)).to_pylist())

    def lookup(self, name: str) -> str:
        try:
            return self.embedding.select([name]).ids[0]
        except ontoembed.NotFoundError:
            # A plural, a salt or another order of words, unless that too leaves a choice.
            (candidates,) = self._matcher.link([name], count=2)
            sure = [candidate for candidate in candidates if candidate.score >= _LOWEST_SCORES["names"]]
            if len(sure) != 1:
                raise
            return sure[0].id

    def types(self, concepts: Sequence[str]) -> list[frozenset[str]]:
        return [self._types.get(row, frozenset()) for row in self.embedding.ontology.indices(concepts).tolist()]

    @cached_property
    def _types(self) -> dict[int, frozenset[str]]:
        table = self.embedding.ontology.types
        types: dict[int, frozenset[str]] = {}
        for row, name in zip(table["concept"].to_pylist(), table["text"].to_pylist(), strict=True):
            types[row] = types.get(row, frozenset()) | {name}
        return types
