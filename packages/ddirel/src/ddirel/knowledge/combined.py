"""Any number of knowledge sources, opened from `--ontology` and joined into one."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ddirel import hooks
from ddirel.data.document import Mention
from ddirel.knowledge.builtin import DEFAULT_SOURCE
from ddirel.knowledge.protocol import Source
from ontoembed.core.arrays import Floats, Ints
from ontoembed.core.registry import resolve
from ontoembed.io.atomic import StrPath

_FLAGS = 3


@dataclass(frozen=True)
class Knowledge:
    """The sources of a model, in order, with the registered `kinds` that load them. There may be none."""

    kinds: tuple[str, ...] = ()
    sources: tuple[Source, ...] = ()

    @classmethod
    def open(cls, specifications: Iterable[StrPath]) -> Knowledge:
        """Open each `[KIND:]ARGUMENT[,OPTION=VALUE]...`."""
        parsed = [parse_specification(str(specification)) for specification in specifications]
        sources = tuple(resolve(_kind(kind).open)(argument, options) for kind, argument, options in parsed)
        return cls(tuple(kind for kind, _, _ in parsed), sources)

    @classmethod
    def load(cls, folder: Path, kinds: Sequence[str]) -> Knowledge:
        return cls(tuple(kinds), tuple(resolve(_kind(kind).load)(folder / str(n)) for n, kind in enumerate(kinds)))

    def save(self, folder: Path) -> None:
        for number, source in enumerate(self.sources):
            (folder / str(number)).mkdir(parents=True)
            source.save(folder / str(number))

    @property
    def dim(self) -> int:
        """The width of `features`."""
        return sum(source.dim + _FLAGS for source in self.sources)

    @property
    def flag_columns(self) -> Ints:
        """The columns of `features` that are flags, and not parts of vectors."""
        ends = np.cumsum([source.dim + _FLAGS for source in self.sources], dtype=np.int64)
        return (ends[:, None] + np.arange(-_FLAGS, 0)).ravel()

    def link(self, mentions: Sequence[Mention], texts: Sequence[str]) -> list[str | None]:
        """For each mention, its concept in the first source that has one."""
        links = [source.link(mentions, texts) for source in self.sources]
        return [next((own[row] for own in links if own[row]), None) for row in range(len(mentions))]

    def features(self, documents: Sequence[Sequence[Mention]]) -> list[Floats]:
        """For the mentions of each document, (mentions, dim).

        Each source gives a unit vector and three flags: the mention is not linked (so that a linear layer learns a
        vector for "unknown"); the document also has a more general concept; it also has a more specific one.
        """
        mentions = [mention for document in documents for mention in document]
        starts = np.cumsum([0, *map(len, documents)])
        parts = [_features(source, mentions, starts.tolist()) for source in self.sources]
        return np.split(np.hstack([np.zeros((len(mentions), 0), np.float32), *parts]), starts[1:-1])[: len(documents)]


def _features(source: Source, mentions: Sequence[Mention], starts: list[int]) -> Floats:
    links = source.link(mentions)
    concepts = sorted({concept for concept in links if concept})
    table = np.zeros((len(concepts) + 1, source.dim + _FLAGS), np.float32)
    if concepts:
        vectors = source.vectors(concepts)
        table[:-1, :-_FLAGS] = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    table[-1, -3] = 1
    row = {concept: number for number, concept in enumerate(concepts)}
    features = table[[row.get(concept or "", -1) for concept in links]]
    above = dict(zip(concepts, map(set, source.ancestors(concepts)), strict=True))
    for start, stop in itertools.pairwise(starts):
        present = {concept for concept in links[start:stop] if concept}
        general = set().union(*(above[concept] for concept in present))
        features[start:stop, -2] = [bool(concept and above[concept] & present) for concept in links[start:stop]]
        features[start:stop, -1] = [concept in general for concept in links[start:stop]]
    return features


def _kind(name: str) -> hooks.KnowledgeSource:
    kind: hooks.KnowledgeSource = hooks.registry.get("ddirel_knowledge_sources", name, "knowledge source")
    return kind


def parse_specification(text: str) -> tuple[str, str, dict[str, list[str]]]:
    """The kind, the argument and the options of `[KIND:]ARGUMENT[,OPTION=VALUE]...`."""
    if Path(text).exists():
        return DEFAULT_SOURCE, text, {}
    argument, *rest = re.split(r",([A-Za-z][\w-]*)=", text)
    options: dict[str, list[str]] = {}
    for name, value in zip(rest[::2], rest[1::2], strict=True):
        options.setdefault(name.replace("-", "_"), []).append(value)
    # One letter before the colon is a drive, and two slashes after it make a URL.
    if (prefixed := re.fullmatch(r"([\w-]{2,}):(?!//)(.*)", argument)) and not Path(argument).exists():
        return prefixed[1], prefixed[2], options
    return DEFAULT_SOURCE, argument, options
