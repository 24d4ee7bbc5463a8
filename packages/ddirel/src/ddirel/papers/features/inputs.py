"""All that a network may read about some pairs. Each part is worked out when it is first asked for."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ddirel.knowledge.combined import Knowledge
from ddirel.papers.features import concepts
from ddirel.papers.features.concepts import Concepts
from ddirel.papers.features.pairs import Pairs
from ddirel.papers.features.parsing import Parse, Parser
from ddirel.papers.features.paths import dependency_paths
from ddirel.papers.features.sequences import Sequences
from ddirel.papers.features.vocabulary import keys
from ddirel.papers.features.wordnet import word_classes
from ontoembed.core.arrays import Ints
from ontoembed.io.tensors import Array


@dataclass(frozen=True, eq=False)
class Inputs:
    pairs: Pairs
    knowledge: Knowledge
    arrays: dict[str, Array] = field(default_factory=dict)
    """What a model keeps beside its weights: vocabularies, word vectors and WordNet."""
    parser: Parser | None = None
    masking: str = "none"
    negations: bool = False

    @cached_property
    def words(self) -> Ints:
        """(2, tokens): the key of each token when it is not one of the pair, and when it is."""
        tokens = self.pairs.tokens
        return np.stack([tokens.masked(x) if self.masking in (x, "all") else tokens.keys for x in ("others", "pair")])

    @cached_property
    def _parse(self) -> Parse:
        assert self.parser
        return self.parser.parse(self.pairs)

    @cached_property
    def tags(self) -> Ints:
        return keys(self._parse.tags)

    @cached_property
    def classes(self) -> Ints:
        """Of WordNet. Mentions have none."""
        tokens = self.pairs.tokens
        words = ["" if type else word for word, type in zip(tokens.normal, tokens.types, strict=True)]
        return word_classes(self.arrays["wordnet"], words, self._parse.tags)

    @cached_property
    def structure(self) -> Ints:
        return keys(self.pairs.tokens.structure())

    @cached_property
    def _paths(self) -> dict[str, Sequences]:
        return dependency_paths(
            self.pairs.places, self._parse.heads, self.pairs.tokens.normal if self.negations else ()
        )

    def channel(self, name: str) -> Sequences:
        """The tokens of a segment, of a path, or of the sentence's `concepts`."""
        if name == "concepts":
            return self._in_sentence[1]
        return self.pairs.segments[name] if name in self.pairs.segments else self._paths[name]

    @cached_property
    def arguments(self) -> list[Concepts]:
        """In each source of knowledge."""
        return [concepts.arguments(source, self.pairs) for source in self.knowledge.sources]

    @cached_property
    def _ancestors(self) -> dict[str, Concepts]:
        return concepts.ancestors(self.knowledge.sources[0], self.pairs)

    @cached_property
    def _in_sentence(self) -> tuple[Concepts, Sequences]:
        return concepts.in_sentence(self.knowledge.sources[-1], self.pairs)

    def concepts(self, name: str) -> Concepts:
        """The `common` or `concatenated` ancestors, the sentence's `concepts`, or the two `arguments`."""
        if name == "arguments":
            return self.arguments[0]
        return self._in_sentence[0] if name == "concepts" else self._ancestors[name]

    def vocabulary(self, name: str) -> Ints:
        """The sorted keys of a feature, as the model has them. A new model takes those of the inputs it learns from."""
        if name not in self.arrays:
            self.arrays[name] = self._count(name)
        return self.arrays[name]

    def _count(self, name: str) -> Ints:
        if name == "words":
            # Words that occur once teach the model its vector for unknown ones.
            known, counts = np.unique(
                np.append(self.words[0], self.words[1][self.pairs.tokens.of_mention]), return_counts=True
            )
            return known[counts > 1]
        return np.unique(getattr(self, name) if name in ("tags", "classes", "structure") else self.concepts(name).keys)
