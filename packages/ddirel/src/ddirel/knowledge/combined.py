"""Any number of knowledge sources, opened from `--ontology` and joined into one."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ddirel.data.document import Mention
from ddirel.knowledge.features import FLAGS, mention_features
from ddirel.knowledge.protocol import LabelledSource, Source, TypedSource
from ddirel.knowledge.specification import Specification, source_kind
from ontoembed.core.arrays import Floats, Ints
from ontoembed.core.errors import NotFoundError
from ontoembed.core.registry import resolve
from ontoembed.io.atomic import StrPath

T = TypeVar("T")


@dataclass(frozen=True)
class Knowledge:
    """The sources of a model, in order, with the registered `kinds` that load them. There may be none.

    Where several sources know a mention or an id, the first one answers.
    """

    kinds: tuple[str, ...] = ()
    sources: tuple[Source, ...] = ()
    _lineages: dict[str, list[str]] = field(default_factory=dict, init=False, repr=False, compare=False)

    @classmethod
    def open(cls, specifications: Iterable[StrPath]) -> Knowledge:
        """Open sources for training.

        Args:
            specifications: For each source, what follows `--ontology`: `[KIND:]ARGUMENT[,OPTION=VALUE]...`.
        """
        parsed = [Specification.parse(str(specification)) for specification in specifications]
        return cls(tuple(one.kind for one in parsed), tuple(one.open() for one in parsed))

    @classmethod
    def load(cls, folder: Path, kinds: Sequence[str]) -> Knowledge:
        """Open the sources of a saved model.

        Args:
            folder: What `save` filled.
            kinds: The `kinds` of the knowledge that was saved.
        """
        sources = [resolve(source_kind(kind).load)(folder / str(number)) for number, kind in enumerate(kinds)]
        return cls(tuple(kinds), tuple(sources))

    def save(self, folder: Path) -> None:
        """Write every source.

        Args:
            folder: A new folder, which gets a numbered one for each source.
        """
        for number, source in enumerate(self.sources):
            (folder / str(number)).mkdir(parents=True)
            source.save(folder / str(number))

    @property
    def dim(self) -> int:
        """The width of `features`."""
        return sum(source.dim + FLAGS for source in self.sources)

    @property
    def flag_columns(self) -> Ints:
        """The columns of `features` that are flags, and not parts of vectors."""
        ends = np.cumsum([source.dim + FLAGS for source in self.sources], dtype=np.int64)
        return (ends[:, None] + np.arange(-FLAGS, 0)).ravel()

    def link(self, mentions: Sequence[Mention], texts: Sequence[str]) -> list[str | None]:
        """The concept of each mention, or None.

        Args:
            mentions: A known id among a mention's `concepts` wins over its name.
            texts: Each mention's document, which may define an abbreviation. May be empty.
        """
        links: list[str | None] = [None] * len(mentions)
        for source in self.sources:
            links = [
                earlier or later or None for earlier, later in zip(links, source.link(mentions, texts), strict=True)
            ]
        return links

    def features(self, documents: Sequence[Sequence[Mention]]) -> list[Floats]:
        """What a model learns from.

        Args:
            documents: The mentions of each document.

        Returns:
            For each document, (mentions, dim). Each source gives a unit vector and three flags: the mention is not
            linked (so that a linear layer learns a vector for "unknown"); the document also has a more general
            concept; it also has a more specific one.
        """
        mentions = [mention for document in documents for mention in document]
        bounds = np.cumsum([0, *map(len, documents)]).tolist()
        columns = [mention_features(source, mentions, bounds) for source in self.sources]
        features = np.hstack([np.zeros((len(mentions), 0), np.float32), *columns])
        return [features[start:stop] for start, stop in itertools.pairwise(bounds)]

    def labels(self, concepts: Sequence[str]) -> list[str]:
        """The preferred name of each concept; empty where no source has one.

        Args:
            concepts: Ids.
        """
        sources = [source for source in self.sources if isinstance(source, LabelledSource)]
        return _ask(sources, concepts, lambda source, ids: source.labels(ids), "")

    def types(self, concepts: Sequence[str]) -> list[frozenset[str]]:
        """The semantic types of each concept; none where no source has them.

        Args:
            concepts: Ids.
        """
        sources = [source for source in self.sources if isinstance(source, TypedSource)]
        return _ask(sources, concepts, lambda source, ids: source.types(ids), frozenset())

    def ancestors(self, concepts: Sequence[str]) -> list[list[str]]:
        """For each concept, the more general ones, nearest first; none for an unknown id.

        Args:
            concepts: Ids.
        """
        return [lineage[1:] for lineage in self._lineages_of(concepts)]

    def is_a(self, concept: str, general: str) -> bool:
        """Whether a concept is the same as another, or lies below it.

        Args:
            concept: An id, such as a drug's.
            general: An id, such as a class's.
        """
        lineage, general_lineage = self._lineages_of([concept, general])
        return general_lineage[0] in lineage

    def lookup(self, name: str) -> str:
        """The id of the concept that a user means.

        Args:
            name: A label, a synonym or an id.

        Raises:
            NotFoundError: No source knows the name, or it fits several concepts.
        """
        refusals = []
        for source in self.sources:
            if isinstance(source, LabelledSource):
                try:
                    return source.lookup(name)
                except NotFoundError as refusal:
                    refusals.append(refusal)
            elif concept := source.link([Mention("", ((0, len(name)),), "", name, (name,))])[0]:
                return concept
        raise refusals[0] if refusals else NotFoundError(f"The model's ontologies have no concept '{name}'.")

    def _lineages_of(self, concepts: Sequence[str]) -> list[list[str]]:
        """Each concept's current id, and then its ancestors."""

        def lineages(source: Source, ids: list[str]) -> list[list[str]]:
            return [[concept, *above] for concept, above in zip(ids, source.ancestors(ids), strict=True)]

        if new := [concept for concept in dict.fromkeys(concepts) if concept not in self._lineages]:
            answers: list[list[str]] = _ask(self.sources, new, lineages, [])
            for concept, lineage in zip(new, answers, strict=True):
                self._lineages[concept] = lineage or [concept]
        return [self._lineages[concept] for concept in concepts]


def _ask(
    sources: Sequence[Any], concepts: Sequence[str], question: Callable[[Any, list[str]], list[T]], unknown: T
) -> list[T]:
    """Put a question about each concept to the first source that knows its id."""
    answers: dict[str, T] = {}
    for source in sources:
        waiting = [concept for concept in dict.fromkeys(concepts) if concept not in answers]
        # A mention without words can be linked only by its id.
        links = source.link([Mention("", ((0, 1),), "", " ", (concept,)) for concept in waiting])
        known = {concept: link for concept, link in zip(waiting, links, strict=True) if link}
        if known:
            answers.update(zip(known, question(source, list(known.values())), strict=True))
    return [answers.get(concept, unknown) for concept in concepts]
